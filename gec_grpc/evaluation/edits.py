"""Edits in a form that does not depend on anyone's tokeniser or spacing."""

from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

from gec_grpc.text.alignment import Change, align, with_swaps
from gec_grpc.text.tokens import is_word, tokenize
from gec_grpc.text.view import normalize

_SIMILAR = 0.75


class EditKey(NamedTuple):
    """The characters that change. `offset` counts the characters before them, except spaces."""

    offset: int
    old: str
    new: str


class Wording(NamedTuple):
    """The whole words that an edit takes and gives, and the tokens on either side."""

    old: str
    new: str
    before: str = ""
    after: str = ""


def words_of(text: str) -> list[str]:
    return [token.text for token in tokenize(normalize(text).text)]


def visible_offsets(text: str) -> list[int]:
    """The index of each character that is not a space."""
    return [index for index, char in enumerate(text) if not char.isspace()]


def edit_key(offset: int, old: str, new: str) -> EditKey | None:
    old, new = (" ".join(token.text for token in tokenize(text)) for text in (old, new))
    if old == new:
        return None
    head = Prefix.similarity(old, new)
    offset += len(old[:head].replace(" ", ""))
    old, new = old[head:], new[head:]
    tail = Postfix.similarity(old, new)
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    return EditKey(offset, old.strip() or old, new.strip() or new)


def merged_changes(source: list[str], target: list[str]) -> list[Change]:
    """Token changes, with neighbours merged much as ERRANT merges them."""
    merged: list[Change] = []
    for change in with_swaps(align(source, target), source):
        last = merged[-1] if merged else None
        if last and last.end == change.start and _belong_together(last, change, source):
            merged[-1] = Change(last.start, change.end, last.tokens + change.tokens)
        else:
            merged.append(change)
    return merged


def _belong_together(first: Change, second: Change, source: list[str]) -> bool:
    pairs = [(" ".join(source[c.start : c.end]), " ".join(c.tokens)) for c in (first, second)]
    (old1, new1), (old2, new2) = pairs
    if not (old1 or old2) or not (new1 or new2):
        return True
    if old2.lower() == new2.lower() and not is_word(old1 or new1):
        return True  # ", the" to ". The"
    if (old1 and new1 and old2 and new2) or not any(is_word(old or new) for old, new in pairs):
        return False
    return all(Indel.normalized_similarity(old, new) <= _SIMILAR for old, new in pairs)


def extract_edits(source: str, corrected: str) -> dict[EditKey, Wording]:
    tokens, fixed = ([token.text for token in tokenize(text)] for text in (source, corrected))
    offsets = list(accumulate(map(len, tokens), initial=0))
    edits = {}
    for start, end, new in merged_changes(tokens, fixed):
        words = " ".join(tokens[start:end]), " ".join(new)
        if key := edit_key(offsets[start], *words):
            edits[key] = Wording(
                *words, "".join(tokens[start - 1 : start]), "".join(tokens[end : end + 1])
            )
    return edits
