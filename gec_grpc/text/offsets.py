"""Offsets in code points, UTF-16 units or UTF-8 bytes."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from gec_grpc.api import OffsetUnit


def offset_table(text: str, unit: OffsetUnit) -> Sequence[int]:
    """The offset in `unit` of each code point, and of the end."""
    if unit == OffsetUnit.CODE_POINT:
        return range(len(text) + 1)
    if unit == OffsetUnit.UTF16:
        return list(accumulate((1 + (char > "\uffff") for char in text), initial=0))
    return list(accumulate(map(len, map(str.encode, text)), initial=0))


def length_in(text: str, unit: OffsetUnit) -> int:
    if unit == OffsetUnit.CODE_POINT:
        return len(text)
    return len(text.encode("utf-16-le")) // 2 if unit == OffsetUnit.UTF16 else len(text.encode())


def to_code_point(table: Sequence[int], offset: int) -> int | None:
    """None if the offset is outside the text or inside a character."""
    index = bisect_left(table, offset)
    return index if index < len(table) and table[index] == offset else None
