"""A tagger backend on CTranslate2, in this process."""

import json
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from gec_grpc.backends.hardware import Hardware, in_batches
from gec_grpc.backends.interface import TAG_HEADS, Encoded, Floats, ParseScores

ENCODER_FOLDER = "encoder"
HEADS_FILE = "heads.npz"


class CTranslate2Tagger:
    """CTranslate2 returns hidden states, so the heads run in NumPy."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._encoder = open_encoder(folder, hardware)
        self._budget = hardware.batch_pieces
        with np.load(folder / HEADS_FILE) as stored:
            self._heads = {name: stored[name].astype(np.float32) for name in stored.files}
        entries = json.loads((folder / ENCODER_FOLDER / "vocabulary.json").read_bytes())
        # How many entries it can read, and how many classes each head chooses among.
        self.sizes = {"entries": len(entries)} | {
            name.removesuffix("_head.bias"): len(bias)
            for name, bias in self._heads.items()
            if name.endswith("_head.bias")
        }

    def tag(self, batch: Sequence[Encoded]) -> dict[str, Floats]:
        neighbours = np.concatenate([np.hstack((s[:-1], s[1:])) for s in self._states(batch)])
        hidden = np.maximum(self._linear("trunk", neighbours), 0)
        heads = (name for name in TAG_HEADS if f"{name}_head.bias" in self._heads)
        return {name: self._linear(f"{name}_head", hidden) for name in heads}

    def parse(self, batch: Sequence[Encoded]) -> list[ParseScores]:
        parses = []
        for states in self._states(batch):
            dependents = self._linear("dependent", states[1:-1])
            arcs = dependents @ self._linear("governor", states[:-1]).T / dependents.shape[1] ** 0.5
            parses.append(ParseScores(arcs, self._linear("relation_head", states[1:-1])))
        return parses

    def _states(self, batch: Sequence[Encoded]) -> list[Floats]:
        """Each input's hidden states at its anchors."""
        return in_batches(self._encode, batch, [len(item.ids) for item in batch], self._budget)

    def _encode(self, batch: Sequence[Encoded]) -> list[Floats]:
        output = self._encoder.forward_batch(
            [item.ids for item in batch], token_type_ids=[item.types for item in batch]
        )
        stored = output.last_hidden_state
        if stored.device == "cuda":
            stored = stored.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        states = np.asarray(stored)
        return [rows[item.anchors] for rows, item in zip(states, batch, strict=True)]

    def _linear(self, name: str, rows: Floats) -> Floats:
        result: Floats = rows @ self._heads[f"{name}.weight"]
        result += self._heads[f"{name}.bias"]
        return result


def open_encoder(folder: Path, hardware: Hardware) -> ctranslate2.Encoder:
    model = folder / ENCODER_FOLDER
    return ctranslate2.Encoder(str(model), **hardware.options(model))
