"""The prose of HTML, as a browser would lay it out."""

import html
import re
from html.parser import HTMLParser
from itertools import accumulate

from gec_grpc.markup.prose import Prose
from gec_grpc.markup.writer import PLACEHOLDER, ProseWriter

_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li
    main menu nav ol optgroup option p pre section select summary table tbody td tfoot th thead
    title tr ul xmp""".split()  # noqa: SIM905
)
# These take the place of a word.
_CODE = frozenset(("code", "kbd", "math", "samp", "svg", "textarea", "tt", "var"))
_OBJECTS = frozenset(("embed", "img", "input"))
# These are no part of the sentence around them.
_ASIDES = frozenset(
    ("iframe", "noembed", "noframes", "pre", "script", "style", "sub", "sup", "xmp")
)
_LONGEST_ENTITY = 32
_COLLAPSED = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")


class HtmlReader(HTMLParser):
    """Reads ranges of a document, since Markdown holds HTML in fragments."""

    def __init__(self, writer: ProseWriter) -> None:
        super().__init__(convert_charrefs=False)
        self._writer = writer
        self._line_starts: list[int] = []
        # The outermost open element that holds no prose.
        self._hidden_tag, self._hidden_from, self._depth = "", 0, 0

    @property
    def is_in_prose(self) -> bool:
        return not self._depth

    def read(self, start: int, end: int) -> None:
        source = self._writer.original[start:end]
        self._line_starts = [*accumulate((len(x) + 1 for x in source.split("\n")), initial=start)]
        self.reset()
        self.feed(source)
        self.close()

    def end_block(self) -> None:
        """Inline code that was left open ends with its paragraph."""
        self._writer.end_block()
        if self._hidden_tag in _CODE:
            self._depth = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self._depth:
            self._depth += tag == self._hidden_tag
        elif tag in _CODE or tag in _ASIDES:
            self._hidden_tag, self._hidden_from, self._depth = tag, self._position(), 1
        else:
            self.handle_startendtag(tag, attrs)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        if self._depth:
            return
        start = self._position()
        if tag in _BLOCKS:
            self._writer.end_block()
        elif tag == "br" or tag in _OBJECTS:
            end = start + len(self.get_starttag_text() or "")
            self._writer.stand_in("\n" if tag == "br" else PLACEHOLDER, start, end)

    def handle_endtag(self, tag: str) -> None:
        if self._depth and tag == self._hidden_tag:
            self._depth -= 1
            if not self._depth and tag in _CODE:
                end = self._writer.original.index(">", self._position()) + 1
                self._writer.stand_in(PLACEHOLDER, self._hidden_from, end)
        if not self._depth and tag in _BLOCKS:
            self._writer.end_block()

    def handle_data(self, data: str) -> None:
        writer, start = self._writer, self._position()
        if self._depth or not writer.original.startswith(data, start):
            return
        end = start + len(data)
        if writer.is_after_space:
            start = end - len(data.lstrip(" \t\r\n\f"))
        for space in _COLLAPSED.finditer(writer.original, start, end):
            writer.copy(start, space.start())
            writer.stand_in(" ", *space.span())
            start = space.end()
        writer.copy(start, end)

    def handle_entityref(self, name: str) -> None:
        if self._depth or len(name) > _LONGEST_ENTITY:
            return
        original, start = self._writer.original, self._position()
        end = start + len(name) + 1
        end += original.startswith(";", end)
        self._writer.stand_in(html.unescape(original[start:end]), start, end)

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name}")

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column


def read_html(text: str) -> Prose:
    writer = ProseWriter(text)
    HtmlReader(writer).read(text.startswith("\ufeff"), len(text))
    return writer.finish()
