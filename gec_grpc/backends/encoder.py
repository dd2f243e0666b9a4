"""A tagger backend on CTranslate2, in this process."""

import os
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from gec_grpc.backends.interface import TAG_HEADS, Encoded, Floats, ParseScores

ENCODER_FOLDER = "encoder"
HEADS_FILE = "heads.npz"


class CTranslate2Tagger:
    """The encoder runs in int8. CTranslate2 returns hidden states, so the heads run in NumPy."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = open_encoder(folder, threads)
        with np.load(folder / HEADS_FILE) as stored:
            self._heads = {name: stored[name].astype(np.float32) for name in stored.files}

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
        output = self._encoder.forward_batch(
            [item.ids for item in batch], token_type_ids=[item.types for item in batch]
        )
        states = np.asarray(output.last_hidden_state)
        return [rows[item.anchors] for rows, item in zip(states, batch, strict=True)]

    def _linear(self, name: str, rows: Floats) -> Floats:
        result: Floats = rows @ self._heads[f"{name}.weight"]
        result += self._heads[f"{name}.bias"]
        return result


def open_encoder(folder: Path, threads: int) -> ctranslate2.Encoder:
    _prefer_avx512()
    # Several one-thread replicas are a third faster than one replica on all the cores.
    return ctranslate2.Encoder(
        str(folder / ENCODER_FOLDER), compute_type="int8", inter_threads=threads, intra_threads=1
    )


def _prefer_avx512() -> None:
    """CTranslate2 stops at AVX2 unless it is told, which makes a lone sentence a tenth slower."""
    if "X86_V4" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
