"""The prose of CommonMark, with GitHub's extensions, front matter and mathematics."""

from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from gec_grpc.markup.html import HtmlReader
from gec_grpc.markup.prose import PLACEHOLDER, Prose, ProseWriter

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
_CODE = frozenset(("Code", "InlineMath", "DisplayMath"))
_NOT_PROSE = frozenset(("CodeBlock", "MetadataBlock", "HtmlBlock"))
# The text of any other link is its target too.
_LABELLED_LINKS = ("Inline", "Reference")
_BREAKS = {"SoftBreak": " ", "HardBreak": "\n"}


def read_markdown(text: str) -> Prose:
    writer = ProseWriter(text)
    html, skip_to = HtmlReader(writer), 0
    for kind, value, start, end in _events(text):
        if start < skip_to:
            continue
        if kind in ("Start", "End"):
            tag, details = _named(value)
            if tag not in _INLINE:
                html.end_block()
            if kind == "End":
                continue
            is_object = tag == "Image" or (
                tag == "Link" and details["link_type"] not in _LABELLED_LINKS
            )
            if tag == "HtmlBlock":
                _read_html_block(html, text, start, end)
            elif is_object and html.is_in_prose:
                writer.stand_in(PLACEHOLDER, start, end)
            if is_object or tag in _NOT_PROSE:
                skip_to = end
        elif kind == "InlineHtml":
            html.read(start, end)
        elif html.is_in_prose:
            _write(writer, kind, value, start, end)
    return writer.finish()


def _read_html_block(html: HtmlReader, text: str, start: int, end: int) -> None:
    # In a quotation, its lines hold Markdown's marks too.
    if ">" not in text[text.rfind("\n", 0, start) + 1 : start]:
        html.read(start, end)
    html.end_block()


def _write(writer: ProseWriter, kind: str, value: Any, start: int, end: int) -> None:
    if kind in _CODE or kind in _BREAKS:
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
    """With offsets in code points. An element's end is an empty range at its last offset, and
    the start of a container has no end."""
    body = text.removeprefix("\ufeff")
    data, byte, position = body.encode(), 0, len(text) - len(body)

    def locate(target: int) -> int:
        nonlocal byte, position
        low, high = sorted((byte, target))
        position += len(data[low:high].decode()) * (1 if target > byte else -1)
        byte = target
        return position

    for event, span in pyromark.events_with_range(body, options=_EXTENSIONS):
        kind, value = _named(event)
        start = locate(span["end" if kind == "End" else "start"])
        # Measuring each of many nested containers would take quadratic time.
        is_container = kind == "Start" and _named(value)[0] not in _NOT_PROSE | {"Link", "Image"}
        yield kind, value, start, start if is_container else locate(span["end"])
