"""Writes a replacement with the writer's own characters."""

import re

from rapidfuzz.distance import Indel

from gec_grpc.text.view import APOSTROPHES, View

_APOSTROPHE = re.compile(rf"(?<=[^\W\d_])[{APOSTROPHES[:3]}](?=[^\W\d_])")


def writers_apostrophe(original: str) -> str:
    found = _APOSTROPHE.search(original)
    return found[0] if found else "'"


def restore(original: str, view: View, start: int, end: int, new: str, apostrophe: str) -> str:
    """`new` for a span of the view, keeping stress marks, soft hyphens and special spaces."""
    old = view.text[start:end]
    first, last = view.to_original(start, end)
    if original[first:last] == old and "\n" not in old and "'" not in old:
        return new.replace("'", apostrophe)
    pieces = []
    for step in Indel.opcodes(old.replace("\n", " "), new):
        if step.tag == "equal":
            first, last = view.to_original(start + step.src_start, start + step.src_end)
            pieces.append(original[first:last])
        else:
            pieces.append(new[step.dest_start : step.dest_end].replace("'", apostrophe))
    return "".join(pieces)
