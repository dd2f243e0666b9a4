"""Collects a document's prose from a parser."""

from io import StringIO

from gec_grpc.markup.pieces import Piece
from gec_grpc.markup.prose import Prose

# It stands for code or a picture. The pipeline protects it, as it does any placeholder.
PLACEHOLDER = "{}"
_BLOCK_BREAK = "\n\n"


class ProseWriter:
    """Takes a document's pieces in their order. What it is not given is markup."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._prose = StringIO(newline="")
        self._packed = bytearray()
        # The last piece may still grow, so it is packed when the next one comes.
        self._last: Piece | None = None
        self._last_text = _BLOCK_BREAK

    @property
    def is_after_space(self) -> bool:
        return self._last_text[-1] in " \n"

    def copy(self, start: int, end: int) -> None:
        self._add(self.original[start:end], start, end, True)

    def stand_in(self, text: str, start: int, end: int) -> None:
        self._add(text, start, end, False)

    def end_block(self) -> None:
        if self._last and self._last_text != _BLOCK_BREAK:
            self.stand_in(_BLOCK_BREAK, self._last.end, self._last.end)

    def finish(self) -> Prose:
        packed = self._packed + self._last.packed() if self._last else b""
        return Prose(self.original, self._prose.getvalue(), bytes(packed))

    def _add(self, text: str, start: int, end: int, is_copy: bool) -> None:
        last = self._last
        # A parser may repeat a range, or go back to one.
        if not text or (last and start < last.end):
            return
        if is_copy and last and last.is_copy and last.end == start:
            self._last = last._replace(end=end)
        else:
            self._packed += last.packed() if last else b""
            self._last = Piece(self._prose.tell(), start, end, is_copy)
        self._prose.write(text)
        self._last_text = text
