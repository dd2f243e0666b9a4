"""Runs a method's model as a decoder stage, so that it meets the same guards and thresholds."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import torch

from gec_grpc.backends.interface import Decoded, DecoderBackend, Prompt
from gec_grpc.config import Settings
from gec_grpc.pipeline.models import Models
from gec_grpc.training.loop import flushed_denormals
from gec_grpc.training.methods.model import SHAPE_FILE, Model
from gec_grpc.training.methods.search import beam_search
from gec_grpc.training.methods.writer import padded


class TorchDecoder:
    """`rerank` is the weight of the discriminator's log-odds, beside the log-probability."""

    def __init__(self, folder: Path, rerank: float = 0) -> None:
        self._model, self._rerank = Model.load(folder), rerank
        # Fitting a chooser asks about the same sentences a dozen times.
        self._known: dict[tuple[int, tuple[str, ...]], list[Decoded]] = {}

    @torch.inference_mode()
    @flushed_denormals()
    def decode(self, batch: Sequence[Prompt]) -> list[list[Decoded]]:
        # The engine has a worker for each core.
        torch.set_num_threads(1)
        keys = [(prompt.beam, tuple(prompt.source)) for prompt in batch]
        new = [(key, one) for key, one in zip(keys, batch, strict=True) if key not in self._known]
        for beam, group in groupby(new, lambda entry: entry[1].beam):
            own, prompts = zip(*group, strict=True)
            sources = [self._model.ids(prompt.source) for prompt in prompts]
            limit = max(prompt.limit for prompt in prompts)
            found = beam_search(self._model.writer, *padded(sources), beam, limit)
            for key, source, outputs in zip(own, sources, found, strict=True):
                self._known[key] = self._decoded(source, outputs)
        return [self._known[key] for key in keys]

    def _decoded(self, source: list[int], found: list[tuple[list[int], float]]) -> list[Decoded]:
        model = self._model
        targets = [model.writer.target(source, symbols) for symbols, _ in found]
        scores = torch.tensor([score for _, score in found])
        if self._rerank and model.discriminator and found:
            verdicts = model.discriminator([source] * len(found), targets)
            # The list keeps its total probability, from which confidences come.
            scores = (scores + self._rerank * verdicts).log_softmax(0) + scores.logsumexp(0)
        outputs = map(Decoded, map(model.pieces, targets), scores.tolist(), strict=True)
        return sorted(outputs, key=lambda output: -output.log_probability)


class TrialModels(Models):
    """Opens the methods' models as well as those that can be served."""

    def __init__(self, settings: Settings, rerank: float = 0) -> None:
        super().__init__(settings)
        self._rerank = rerank

    def local_decoder(self, folder: Path) -> DecoderBackend:
        if (folder / SHAPE_FILE).exists():
            return TorchDecoder(folder, self._rerank)
        return super().local_decoder(folder)
