"""The prose of CommonMark, with GitHub's extensions, front matter and mathematics."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from gec_grpc.markup.html import HtmlReader
from gec_grpc.markup.prose import Prose
from gec_grpc.markup.writer import PLACEHOLDER, ProseWriter

_EXTENSIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))
_OBJECTS = frozenset(("Code", "InlineMath", "DisplayMath", "Image", "Link"))
_NOT_PROSE = frozenset(("CodeBlock", "MetadataBlock", "HtmlBlock", "Image"))
# The text of any other link is its target too.
_LABELLED_LINKS = ("Inline", "Reference")
_BREAKS = {"SoftBreak": " ", "HardBreak": "\n"}


def read_markdown(text: str) -> Prose:
    writer = ProseWriter(text)
    html = HtmlReader(writer)
    # The parser takes a lone CR for a line's end in some places only.
    text = re.sub(r"\r(?!\n)", "\n", text)
    for kind, value, start, end in _events(text):
        if kind == "Edge":
            html.end_block()
        elif kind == "HtmlBlock":
            _read_html_block(html, text, start, end)
        elif kind == "InlineHtml":
            html.read(start, end)
        elif html.is_in_prose:
            _write(writer, kind, value, start, end)
    return writer.finish()


def _read_html_block(html: HtmlReader, text: str, start: int, end: int) -> None:
    # In a quotation, its lines hold Markdown's marks too.
    if ">" not in text[text.rfind("\n", 0, start) + 1 : start]:
        html.read(start, end)


def _write(writer: ProseWriter, kind: str, value: Any, start: int, end: int) -> None:
    if kind in _OBJECTS or kind in _BREAKS:
        writer.stand_in(_BREAKS.get(kind, PLACEHOLDER), start, end)
    elif kind == "Text" and writer.original[start:end] != value:
        writer.stand_in(value, start, end)
    elif kind == "Text":
        if writer.original[start - 1 : start] == "\\" and not value[0].isalnum():
            writer.stand_in(value[0], start - 1, start + 1)
            start += 1
        writer.copy(start, end)


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """With offsets in code points. An element that holds no prose is one event, under its tag.
    Of the others, a block's start and end are each an "Edge", and an inline one's are left out."""
    body = text.removeprefix("\ufeff")
    data, byte, position = body.encode(), 0, len(text) - len(body)

    def locate(target: int) -> int:
        nonlocal byte, position
        low, high = sorted((byte, target))
        position += len(data[low:high].decode()) * (1 if target > byte else -1)
        byte = target
        return position

    read_to = 0
    for event, span in pyromark.events_with_range(body, options=_EXTENSIONS):
        kind, value = _named(event)
        if kind in ("Start", "End") and _named(value)[0] not in _INLINE:
            yield "Edge", None, 0, 0
        if kind == "End" or span["start"] < read_to:
            continue
        if kind == "Start":
            kind, details = _named(value)
            is_target = kind == "Link" and details["link_type"] not in _LABELLED_LINKS
            if not (is_target or kind in _NOT_PROSE):
                continue
            read_to = span["end"]
        yield kind, value, locate(span["start"]), locate(span["end"])
