"""Sentences with their references, from M2 files or parallel text."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from gec_grpc.config import read_text
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.edits import EditKey, edit_key, extract_edits, visible_offsets
from gec_grpc.text.edits import apply_edits

_ANNOTATION = re.compile(r"A (-?\d{1,9}) (-?\d{1,9})\|\|\|(.*?)\|\|\|(.*?)\|\|\|.*\|\|\|(\d+)\s*")
_LOOSE_SPACE = re.compile(r" (?=[,.:;!?…)»])|(?<=[(«]) | (?=(?:n't|'(?:s|re|ve|ll|d|m))\b)")
_LOOSE_QUOTES = re.compile(r'(?<!\S)" ([^"]*) "(?!\S)')


class Reference(NamedTuple):
    text: str
    # Each edit with the corpus's own name for its type, if it has one.
    edits: dict[EditKey, str]


class Item(NamedTuple):
    source: str
    references: Sequence[Reference]
    document: str = ""


def detokenize(text: str) -> str:
    return _LOOSE_SPACE.sub("", _LOOSE_QUOTES.sub(r'"\1"', " ".join(text.split())))


def read_lines(path: str, count: int | None = None) -> list[str]:
    """A sentence a line. Empty lines are dropped unless they are needed to make `count`."""
    lines = read_text(path).removesuffix("\n").split("\n")
    if count is not None and len(lines) != count:
        lines = [line for line in lines if line.strip()]
        if len(lines) != count:
            raise ConfigError(f"{path} has {len(lines)} sentences, but {count} were expected")
    return lines


def read_parallel(source: str, references: Sequence[str]) -> list[Item]:
    sources = read_text(source).rstrip().split("\n")
    if not all(line.strip() for line in sources):
        raise ConfigError(f"{source} is empty or has an empty line; it needs a sentence a line")
    columns = [read_lines(path, len(sources)) for path in references]
    return [
        Item(text, [Reference(t, dict.fromkeys(extract_edits(text, t), "")) for t in targets])
        for text, *targets in zip(sources, *columns, strict=True)
    ]


def read_m2(path: str, source: str | None = None) -> list[Item]:
    """`source` has the sentences as they were written; without it, they are detokenised."""
    blocks: list[tuple[list[str], list[re.Match[str]]]] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        annotation = _ANNOTATION.fullmatch(line)
        if line.startswith("S ") or line == "S":
            blocks.append((line[2:].split(), []))
        elif (
            annotation and blocks and int(annotation[1]) <= int(annotation[2]) <= len(blocks[-1][0])
        ):
            blocks[-1][1].append(annotation)
        elif line.strip():
            raise ConfigError(f"{path}, line {number}: not an M2 sentence or an edit of one")
    if not blocks:
        raise ConfigError(f"{path} has no sentences")
    texts = [detokenize(" ".join(tokens)) for tokens, _ in blocks]
    if source:
        written = read_lines(source, len(blocks))
        same = [
            "".join(a.split()) == "".join(b.split()) for a, b in zip(written, texts, strict=True)
        ]
        if sum(same) < len(same) / 2:
            raise ConfigError(f"{source} does not hold the sentences of {path}")
        texts = [a if fits else b for a, b, fits in zip(written, texts, same, strict=True)]
    return [_m2_item(text, *block) for text, block in zip(texts, blocks, strict=True)]


def _m2_item(text: str, tokens: list[str], annotations: list[re.Match[str]]) -> Item:
    offsets = list(accumulate(map(len, tokens), initial=0))
    positions = [*visible_offsets(text), len(text)]
    references = []
    for annotator in sorted({annotation[5] for annotation in annotations} or {"0"}):
        edits, replacements = {}, []
        for annotation in annotations:
            start, end, kind = int(annotation[1]), int(annotation[2]), annotation[3]
            if annotation[5] != annotator or start < 0 or kind == "UNK":
                continue
            new = "" if annotation[4] == "-NONE-" else annotation[4]
            if key := edit_key(offsets[start], " ".join(tokens[start:end]), new):
                edits[key] = kind
                replacements.append(
                    (positions[offsets[start]], positions[offsets[end]], f" {new} ")
                )
        references.append(Reference(apply_edits(text, sorted(replacements)), edits))
    return Item(text, references)
