"""Writes a checkpoint as a decoder's folder, and checks the result against Transformers."""

import copy
import hashlib
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import torch
from ctranslate2.converters import transformers as converters

from gec_grpc.backends.decoder import DECODER_FOLDER
from gec_grpc.backends.fingerprint import vocabulary_digest
from gec_grpc.decoding.codec import TOKENIZER_FILE, Codec
from gec_grpc.decoding.manifest import DecoderManifest
from gec_grpc.errors import ConfigError
from gec_grpc.tagging.manifest import write_manifest
from gec_grpc.training.export import digest_of, save_spec
from gec_grpc.training.seq2seq.checkpoints import Checkpoint
from gec_grpc.training.seq2seq.roberta_spec import roberta_spec

_LOADERS = {
    "t5": converters.T5Loader,
    "mt5": converters.MT5Loader,
    "m2m_100": converters.M2M100Loader,
    "mbart": converters.MBartLoader,
    "bart": converters.BartLoader,
}
SAMPLES = {
    "uk": ("Я думаю що він прийде завтра.", "Вона живе в Львові вже п'ять років, і не шкодує!"),
    "en": ("She go to school every days.", "I think that he will come tomorrow, don't you?"),
}


class Gaps(NamedTuple):
    """How far a piece's log-probability is from that in Transformers."""

    float32_largest: float
    # As a share of the log-probability, where that is below -1.
    int8_mean: float

    def __str__(self) -> str:
        return f"at most {self[0]:.1e} off in float32, and {self[1]:.3f} on average in int8"


_ALLOWED = Gaps(0.02, 0.25)


@torch.no_grad()
def convert(
    checkpoint: Checkpoint, folder: Path, language: str, base: str, data: Sequence[str] = ()
) -> Gaps:
    """The manifest comes last, so a conversion that fails leaves nothing to serve."""
    checkpoint.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    codec = Codec(folder, checkpoint.framing)
    start = [*checkpoint.framing.target_start]
    pairs = [(codec.sentence(s, "minimal"), start + codec.pieces(s)) for s in SAMPLES[language]]
    expected = np.concatenate([_log_probabilities(checkpoint, *pair) for pair in pairs])

    def gaps(model: Path, quantization: str) -> Any:
        save_spec(_spec(checkpoint), model, quantization)
        translator = ctranslate2.Translator(str(model), compute_type=quantization)
        scored = translator.score_batch(*map(list, zip(*pairs, strict=True)))
        return abs(np.concatenate([one.log_probs for one in scored]) - expected)

    with TemporaryDirectory(dir=folder) as scratch:
        exact = gaps(Path(scratch), "float32")
    # Rounding moves an unlikely piece furthest, where it matters least.
    rounded = gaps(folder / DECODER_FOLDER, "int8") / np.maximum(-expected, 1)
    found = Gaps(float(exact.max()), float(rounded.mean()))
    if not all(gap <= allowed for gap, allowed in zip(found, _ALLOWED, strict=True)):
        raise ConfigError(f"the converted model does not match {base}: {found}")
    identity = f"{digest_of(folder / DECODER_FOLDER)} {checkpoint.framing}"
    manifest = DecoderManifest(
        language=language,
        version=f"{language}-decoder-{hashlib.sha256(identity.encode()).hexdigest()[:8]}",
        vocabulary=vocabulary_digest(folder),
        family=checkpoint.family,
        framing=checkpoint.framing,
        base_model=base,
        data=(*data,),
    )
    write_manifest(folder, manifest)
    return found


def _log_probabilities(checkpoint: Checkpoint, source: list[str], target: list[str]) -> Any:
    ids, framing = checkpoint.ids, checkpoint.framing
    inputs, outputs = (
        torch.tensor([[ids.get(piece, ids[framing.unknown]) for piece in pieces]])
        for pieces in (source, (checkpoint.start, *target, framing.end))
    )
    logits = checkpoint.network(inputs, decoder_input_ids=outputs[:, :-1]).logits
    return logits.log_softmax(dim=-1).gather(2, outputs[:, 1:, None]).flatten().numpy()


def _spec(checkpoint: Checkpoint) -> Any:
    """CTranslate2's own converter wants the original tokeniser, which may have gained markers."""
    network = copy.deepcopy(checkpoint.network)
    kind = network.config.model_type
    if kind == "encoder-decoder":
        spec = roberta_spec(network)
    else:
        network.config.normalize_before = kind != "bart"
        spec = _LOADERS[kind]().get_model_spec(network)
    spec.register_source_vocabulary(checkpoint.pieces)
    spec.register_target_vocabulary(checkpoint.pieces)
    spec.config.bos_token = spec.config.decoder_start_token = checkpoint.start
    spec.config.eos_token = checkpoint.framing.end
    spec.config.unk_token = checkpoint.framing.unknown
    if checkpoint.family == "t5":
        spec.config.add_attribute("requires_float32_activations", True)
    return spec
