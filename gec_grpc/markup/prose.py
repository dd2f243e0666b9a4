"""A document's prose, and where each piece of it came from."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from msgspec import Struct
from rapidfuzz.distance import Postfix, Prefix

from gec_grpc.markup.pieces import Piece, Pieces
from gec_grpc.text.edits import Replacement
from gec_grpc.text.tokens import Span

_SYNTAX = frozenset("<>&*_`[]\\|~#$")
_OFFSET, _START, _END = map(attrgetter, ("offset", "start", "end"))


class Prose(Struct, frozen=True):
    """A waiting job stores these, so the fields are part of the database's format."""

    original: str
    text: str
    packed_pieces: bytes

    @property
    def pieces(self) -> Pieces:
        return Pieces(self.packed_pieces)

    def to_original(self, start: int, end: int) -> Span:
        first, last = self._piece_at(start), self._piece_at(max(end - 1, start))
        return (
            first.start + start - first.offset if first.is_copy else first.start,
            last.start + end - last.offset if last.is_copy else last.end,
        )

    def from_original(self, start: int, end: int) -> Span:
        """The prose that a span of the original touches."""
        low = bisect_right(self.pieces, start, key=_END)
        high = bisect_left(self.pieces, end, key=_START) - 1
        if low > high or start == end:
            return 0, 0
        first, last = self.pieces[low], self.pieces[high]
        return (
            first.offset + max(start - first.start, 0) * first.is_copy,
            self._end_of(high) - max(last.end - end, 0) * last.is_copy,
        )

    def is_editable(self, start: int, end: int) -> bool:
        """Whether a span of the original is prose and nothing else."""
        index = bisect_right(self.pieces, start, key=_START) - 1
        return index >= 0 and self.pieces[index].is_copy and end <= self.pieces[index].end

    def place(self, start: int, end: int, new: str) -> Replacement | None:
        """An edit of the prose as one of the original, unless it would disturb the markup."""
        if not _SYNTAX.isdisjoint(set(new).difference(self.text[start:end])):
            return None
        if placed := self._place_whole(start, end, new):
            return placed
        old = self.text[start:end]
        head = Prefix.similarity(old, new)
        tail = Postfix.similarity(old[head:], new[head:])
        return self._place_whole(start + head, end - tail, new[head : len(new) - tail])

    def cut(self, start: int, end: int) -> Prose:
        """A range of the prose, with the original up to where the rest of the prose starts."""
        first = self.to_original(start, start)[0] if start else 0
        last = self.to_original(end, end)[0] if end < len(self.text) else len(self.original)
        packed = bytearray()
        for index in range(self._index_at(start), self._index_at(end - 1) + 1):
            offset, left, right, is_copy = self.pieces[index]
            left += max(start - offset, 0) * is_copy
            left, right = min(left, last) - first, min(right, last) - first
            packed += Piece(max(offset - start, 0), left, right, is_copy).packed()
        return Prose(self.original[first:last], self.text[start:end], bytes(packed))

    def _place_whole(self, start: int, end: int, new: str) -> Replacement | None:
        index = self._index_at(start)
        if start == end == self.pieces[index].offset and self._leans_left(start):
            index -= 1
        piece, stop = self.pieces[index], self._end_of(index)
        if end > stop or not (piece.is_copy or (start == end and start in (piece.offset, stop))):
            return None
        # Markdown's emphasis depends on what stands beside its marks.
        before, after = (
            self.text[max(start - 1, piece.offset) : start],
            self.text[end : min(end + 1, stop)],
        )
        edited, written = before + new + after, before + self.text[start:end] + after
        if not edited or _differ(edited[0], written[0]) or _differ(edited[-1], written[-1]):
            return None
        position = piece.end if start == stop else piece.start + start - piece.offset
        return position, position + end - start, new

    def _leans_left(self, offset: int) -> bool:
        """An insertion goes on the side of the space, and so outside a link or an emphasis."""
        return offset > 0 and self.text[offset - 1] != "\n" and not self.text[offset].isspace()

    def _index_at(self, offset: int) -> int:
        return bisect_right(self.pieces, offset, key=_OFFSET) - 1

    def _piece_at(self, offset: int) -> Piece:
        return self.pieces[self._index_at(offset)]

    def _end_of(self, index: int) -> int:
        return self.pieces[index + 1].offset if index + 1 < len(self.pieces) else len(self.text)


def _differ(first: str, second: str) -> bool:
    return (first.isspace() and second.isalnum()) or (first.isalnum() and second.isspace())


# A text to check: plain, or with its prose already found.
Source = str | Prose


def original_of(source: Source) -> str:
    return source if isinstance(source, str) else source.original


def text_of(source: Source) -> str:
    return source if isinstance(source, str) else source.text
