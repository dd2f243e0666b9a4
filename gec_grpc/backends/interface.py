"""What a backend takes and gives, wherever the model runs."""

import math
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
# The heads that read a token together with the one before it.
TAG_HEADS = ("word", "gap", "inflection", "detection")
# When nobody will want the batch in hand any more, by `time.monotonic`.
DEADLINE = ContextVar("deadline", default=math.inf)


class Encoded(NamedTuple):
    ids: list[int]
    types: list[int]
    # The position of the begin symbol, of each token's first piece, and of the end symbol.
    anchors: list[int]


class ParseScores(NamedTuple):
    """Logits with a row for each token. Column 0 of `arcs` is the root."""

    arcs: Floats
    relations: Floats


class TaggerBackend(Protocol):
    def tag(self, batch: Sequence[Encoded]) -> Mapping[str, Floats]:
        """Each tag head's logits, a row for each token and for the end of each input, in order."""
        ...

    def parse(self, batch: Sequence[Encoded]) -> list[ParseScores]: ...


class Prompt(NamedTuple):
    source: list[str]
    # The pieces that the output must start with, such as a language code.
    start: list[str]
    beam: int
    # The most pieces to write after `start`.
    limit: int
    # A guess at those pieces.
    draft: list[str] | None = None


class Decoded(NamedTuple):
    # Without the prompt's start, and without the end symbol.
    pieces: list[str]
    log_probability: float


class DecoderBackend(Protocol):
    def decode(self, batch: Sequence[Prompt]) -> list[list[Decoded]]:
        """The outputs for each prompt, best first. One that hit the limit is left out."""
        ...
