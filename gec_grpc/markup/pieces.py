"""Where each piece of some prose came from. A large document has millions, so they are packed."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_LAYOUT = struct.Struct("<iii?")


class Piece(NamedTuple):
    """It runs in the prose from `offset` to the next piece, and stands for `start:end`."""

    offset: int
    start: int
    end: int
    # Only a copy may be edited. The others stand in for an entity, a line break or code.
    is_copy: bool

    def packed(self) -> bytes:
        return _LAYOUT.pack(*self)


class Pieces:
    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __len__(self) -> int:
        return len(self._packed) // _LAYOUT.size

    def __getitem__(self, index: int) -> Piece:
        return Piece._make(_LAYOUT.unpack_from(self._packed, index * _LAYOUT.size))

    def __iter__(self) -> Iterator[Piece]:
        return map(Piece._make, _LAYOUT.iter_unpack(self._packed))
