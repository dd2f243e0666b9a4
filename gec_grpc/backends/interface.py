"""What a tagger backend takes and gives, wherever the model runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
# The heads that read a token together with the one before it.
TAG_HEADS = ("word", "gap", "inflection", "detection")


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
