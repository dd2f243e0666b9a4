"""Finds a document's prose, by its format."""

from gec_grpc.api import Format
from gec_grpc.markup.prose import Source
lazy from gec_grpc.markup.html import read_html
lazy from gec_grpc.markup.markdown import read_markdown


def read_source(text: str, format: Format) -> Source:
    if format == Format.PLAIN:
        return text
    return read_markdown(text) if format == Format.MARKDOWN else read_html(text)
