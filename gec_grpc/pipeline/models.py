"""Opens each model once, in this process or on Triton."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from gec_grpc.backends.decoder import CTranslate2Decoder
from gec_grpc.backends.encoder import CTranslate2Tagger
from gec_grpc.backends.hardware import choose_hardware
from gec_grpc.backends.interface import DecoderBackend, TaggerBackend
from gec_grpc.config import Settings, read_text
from gec_grpc.decoding.codec import Codec
from gec_grpc.decoding.manifest import read_decoder_manifest
from gec_grpc.decoding.spans import PHRASES_FILE
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Language
from gec_grpc.tagging.manifest import read_manifest
from gec_grpc.tagging.vocabulary import Vocabulary
lazy from gec_grpc.backends import triton


class Models:
    """`name` is the model's entry in Triton's repository. It defaults to the folder's name."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.hardware = choose_hardware(settings.device, settings.thread_count)
        if self.hardware.device == "cuda":
            logging.getLogger("gec_grpc").info("models in this process run on the GPU")
        self._remote: list[triton.TritonModel] = []
        self.tagger = cache(self._open_tagger)
        self.decoder = cache(self._open_decoder)

    def close(self) -> None:
        for model in self._remote:
            model.close()

    def _open_tagger(
        self, folder: Path, name: str, language: Language
    ) -> tuple[Vocabulary, TaggerBackend]:
        manifest = read_manifest(folder)
        if manifest.language != language.code:
            raise ConfigError(f"{folder} is a model for {manifest.language!r}")
        with _loading(folder):
            vocabulary = Vocabulary(folder, language.lexicon)
            if remote := self._on_triton("tagger", name or folder.name, manifest.version):
                return vocabulary, triton.TritonTagger(remote)
            return vocabulary, CTranslate2Tagger(folder, self.hardware)

    def _open_decoder(
        self, folder: Path, name: str
    ) -> tuple[Codec, frozenset[str], DecoderBackend]:
        manifest, listed = read_decoder_manifest(folder), folder / PHRASES_FILE
        phrases = frozenset(read_text(listed).splitlines() if listed.exists() else ())
        with _loading(folder):
            codec = Codec(folder, manifest.framing)
            if remote := self._on_triton("decoder", name or folder.name, manifest.version):
                return codec, phrases, triton.TritonDecoder(remote)
            return codec, phrases, CTranslate2Decoder(folder, self.hardware)

    def _on_triton(self, kind: str, name: str, version: str) -> triton.TritonModel | None:
        settings = self._settings
        if not settings.triton or settings.triton_models not in ("all", f"{kind}s"):
            return None
        model = triton.TritonModel(settings.triton, name, version, settings.triton_timeout_seconds)
        self._remote.append(model)
        return model


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, ValueError) as error:
        raise ConfigError(f"cannot load the model in {folder}: {error}") from None
