"""Opens each model once, in this process or on Triton, and refuses one that does not fit."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from gec_grpc.backends import rows
from gec_grpc.backends.decoder import DECODER_FOLDER, CTranslate2Decoder
from gec_grpc.backends.encoder import CTranslate2Tagger
from gec_grpc.backends.fingerprint import vocabulary_digest
from gec_grpc.backends.hardware import choose_hardware
from gec_grpc.backends.interface import DecoderBackend, TaggerBackend
from gec_grpc.batching.batcher import SPARE_WORKERS
from gec_grpc.config import Settings, read_text
from gec_grpc.decoding.codec import Codec
from gec_grpc.decoding.manifest import DecoderManifest, read_decoder_manifest
from gec_grpc.decoding.spans import PHRASES_FILE
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Language
from gec_grpc.tagging.manifest import Manifest, read_manifest
from gec_grpc.tagging.vocabulary import Vocabulary
lazy from gec_grpc.backends import triton
lazy from gec_grpc.tls import Tls


class OpenModel(NamedTuple):
    kind: str
    version: str
    is_remote: bool
    # Runs the model on a tiny input, past the queue. It raises or hangs if the model is dead.
    probe: Callable[[], object]


class Models:
    """`name` is the model's entry in Triton's repository. It defaults to the folder's name."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.hardware = choose_hardware(settings.device, settings.thread_count + SPARE_WORKERS)
        if self.hardware.device == "cuda":
            logging.getLogger("gec_grpc").info("models in this process run on the GPU")
        self._remote: list[triton.TritonModel] = []
        self.opened: list[OpenModel] = []
        self.tagger = cache(self._open_tagger)
        self.decoder = cache(self._open_decoder)

    def close(self) -> None:
        for model in self._remote:
            model.close()

    def local_decoder(self, folder: Path) -> DecoderBackend:
        if not (folder / DECODER_FOLDER).exists():
            raise ValueError("it has no CTranslate2 weights, so it cannot be served")
        return CTranslate2Decoder(folder, self.hardware)

    def _open_tagger(
        self, folder: Path, name: str, language: Language
    ) -> tuple[Vocabulary, TaggerBackend]:
        manifest = read_manifest(folder)
        with _loading(folder):
            vocabulary = Vocabulary(folder, language.lexicon)
            digest = _checked_digest(folder, manifest)
            vocabulary.check_tags()
            if remote := self._on_triton(name or folder.name, manifest, digest):
                return vocabulary, triton.TritonTagger(remote)
            backend = CTranslate2Tagger(folder, self.hardware)
            vocabulary.check_sizes(backend.sizes)
        self._watch(manifest, partial(rows.answer_tagger, backend, [rows.WARM_UP]))
        return vocabulary, backend

    def _open_decoder(
        self, folder: Path, name: str
    ) -> tuple[Codec, frozenset[str], DecoderBackend]:
        manifest, listed = read_decoder_manifest(folder), folder / PHRASES_FILE
        phrases = frozenset(read_text(listed).splitlines() if listed.exists() else ())
        with _loading(folder):
            digest = _checked_digest(folder, manifest)
            codec = Codec(folder, manifest.framing)
            if remote := self._on_triton(name or folder.name, manifest, digest):
                return codec, phrases, triton.TritonDecoder(remote)
            backend = self.local_decoder(folder)
        self._watch(manifest, partial(rows.answer_decoder, backend, [rows.WARM_UP]))
        return codec, phrases, backend

    def _on_triton(
        self, name: str, manifest: Manifest | DecoderManifest, digest: str
    ) -> triton.TritonModel | None:
        settings = self._settings
        if not settings.triton or settings.triton_models not in ("all", f"{manifest.kind}s"):
            return None
        tls = Tls(
            ca=settings.triton_tls_ca,
            certificate=settings.triton_tls_certificate,
            key=settings.triton_tls_key,
        )
        model = triton.TritonModel(
            settings.triton,
            name,
            {rows.EXPECTED: manifest.version, rows.EXPECTED_VOCABULARY: digest},
            settings.triton_timeout_seconds,
            None if tls == Tls() else tls,
        )
        self._remote.append(model)
        self._watch(manifest, model.probe, is_remote=True)
        return model

    def _watch(
        self,
        manifest: Manifest | DecoderManifest,
        probe: Callable[[], object],
        *,
        is_remote: bool = False,
    ) -> None:
        self.opened.append(OpenModel(manifest.kind, manifest.version, is_remote, probe))


def _checked_digest(folder: Path, manifest: Manifest | DecoderManifest) -> str:
    digest = vocabulary_digest(folder)
    if manifest.vocabulary not in ("", digest):
        raise ValueError(f"its tokeniser or tags are not those that {manifest.version} learned")
    return digest


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, ValueError) as error:
        raise ConfigError(f"cannot load the model in {folder}: {error}") from None
