"""The normalised view that all matching runs on, and the way back to the original."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from gec_grpc.text.tokens import Span

APOSTROPHES = "'’ʼ‘`´′ʹ"
_HYPHENS = "\u2010\u2011"
_LINE_BREAKS = "\r\v\f\x85\u2028\u2029"
_UNSEEN = {"Cf", "Mn", "Mc", "Me"}
_STRESS_MARKS = "\u0300\u0301"
_SPECIAL = regex.compile(
    rf"\r\n|[^\S \n\t]|[^\p{{M}}\s]?\p{{M}}+|\p{{Cf}}|[{_HYPHENS}ʼ]"
    rf"|(?<=\p{{L}}[\p{{M}}\p{{Cf}}]*)[{APOSTROPHES[1:]}](?=\p{{Cf}}*\p{{L}})"
)
# Most text has nothing else, and this is far quicker to search for.
_MAY_BE_SPECIAL = re.compile(r"[^\n\t -_a-~\u0400-\u045fҐґ«»“”„–—…№]")


@dataclass(frozen=True, slots=True)
class View:
    """Text in NFC with one apostrophe, hyphen and line break, and nothing invisible."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def from_original(self, start: int, end: int) -> Span:
        """The part of the view that a span of the original touches."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def to_original(self, start: int, end: int) -> Span:
        if start < end:
            return self.starts[start], self.ends[end - 1]
        position = self.ends[start - 1] if start else self.starts[0]
        return position, position


def normalize(original: str) -> View:
    size = len(original)
    if not _MAY_BE_SPECIAL.search(original):
        return View(original, range(size), range(1, size + 1))
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    position = 0
    for match in _SPECIAL.finditer(original, concurrent=False):
        start, end = match.span()
        plain = _plain(match[0])
        pieces += (original[position:start], plain)
        starts += (*range(position, start), *[start] * len(plain))
        ends += (*range(position + 1, start + 1), *[end] * len(plain))
        position = end
    starts += range(position, size)
    ends += range(position + 1, size + 1)
    return View("".join(pieces) + original[position:], starts, ends)


def _plain(cluster: str) -> str:
    base = cluster[0]
    if base.isspace():
        return "\n" if base in _LINE_BREAKS else " "
    if base in APOSTROPHES:
        return "'"
    if base in _HYPHENS:
        return "-"
    # Only a few marks can compose, and NFC is quadratic in their number.
    unstressed = "".join(mark for mark in cluster[:4] if mark not in _STRESS_MARKS)
    composed = unicodedata.normalize("NFC", unstressed)[:1]
    return "" if not composed or unicodedata.category(composed) in _UNSEEN else composed
