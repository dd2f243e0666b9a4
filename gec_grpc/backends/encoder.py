"""The interface of a tagger backend, and its CTranslate2 form."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import ctranslate2
import numpy as np
from numpy.typing import NDArray

ENCODER_FOLDER = "encoder"
HEADS_FILE = "heads.npz"


class Encoded(NamedTuple):
    ids: list[int]
    types: list[int]
    # The position of the begin symbol, of each token's first piece, and of the end symbol.
    anchors: list[int]


class TaggerBackend(Protocol):
    def forward(self, batch: Sequence[Encoded]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Word and gap logits, a row for each token and for the end of each input, in order."""
        ...


class CTranslate2Tagger:
    """The encoder runs in int8. CTranslate2 returns hidden states, so the heads run in NumPy."""

    def __init__(self, folder: Path, threads: int) -> None:
        _prefer_avx512()
        # Several one-thread replicas are a third faster than one replica on all the cores.
        self._encoder = ctranslate2.Encoder(
            str(folder / ENCODER_FOLDER),
            compute_type="int8",
            inter_threads=threads,
            intra_threads=1,
        )
        with np.load(folder / HEADS_FILE) as stored:
            self._heads = {name: stored[name].astype(np.float32) for name in stored.files}

    def forward(self, batch: Sequence[Encoded]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        output = self._encoder.forward_batch(
            [item.ids for item in batch], token_type_ids=[item.types for item in batch]
        )
        states = np.asarray(output.last_hidden_state)
        width = states.shape[1]
        pairs = [
            (row * width + left, row * width + right)
            for row, item in enumerate(batch)
            for left, right in zip(item.anchors, item.anchors[1:], strict=False)
        ]
        neighbours = states.reshape(-1, states.shape[2])[np.array(pairs)].reshape(len(pairs), -1)
        hidden = np.maximum(self._linear("trunk", neighbours), 0)
        return self._linear("word_head", hidden), self._linear("gap_head", hidden)

    def _linear(self, name: str, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        result: NDArray[np.float32] = rows @ self._heads[f"{name}.weight"]
        result += self._heads[f"{name}.bias"]
        return result


def _prefer_avx512() -> None:
    """CTranslate2 stops at AVX2 unless it is told, which makes a lone sentence a tenth slower."""
    if "X86_V4" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
