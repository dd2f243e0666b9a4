"""The one tokeniser, used by training, serving and evaluation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

Span = tuple[int, int]

# Marks that take no space before them.
CLOSING_MARKS = frozenset(",.:;!?…)")
DASHES = frozenset({"—", "–", "-", "--"})
# Those that a model may add, drop or change.
MARKS = CLOSING_MARKS - {")"} | DASHES
_START, _END = attrgetter("start"), attrgetter("end")
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|\w+(?:['-]\w+)*|\.{2,}|-{2,}|\S")


class Token(NamedTuple):
    text: str
    start: int
    end: int


# It skips the Python frame of a named tuple's own constructor.
_new = tuple.__new__


def count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def tokenize(text: str, atoms: Sequence[Span] = ()) -> list[Token]:
    """Split normalised text. Each of the sorted, disjoint `atoms` stays one token."""
    tokens: list[Token] = []
    position = 0
    for start, end in (*atoms, (len(text), len(text))):
        tokens += [_new(Token, (m[0], *m.span())) for m in _TOKEN.finditer(text, position, start)]
        if start < end:
            tokens.append(Token(text[start:end], start, end))
        position = end
    return tokens


def token_range(tokens: Sequence[Token], start: int, end: int) -> Span:
    """The tokens that a range of characters touches."""
    first = bisect_right(tokens, start, key=_END)
    return first, bisect_left(tokens, end, key=_START)


def spaced(tokens: Iterable[str]) -> str:
    """Tokens as text, each with the space that it takes before it."""
    return "".join(token if token in CLOSING_MARKS else f" {token}" for token in tokens)


def pairs_at(tokens: Sequence[Token], index: int) -> list[tuple[Token, Token]]:
    """A token with the one before it, and with the one after it, where there are such."""
    return list(pairwise(tokens[max(index - 1, 0) : index + 2]))


def is_word(token: str) -> bool:
    return token[0].isalnum()


def capitalize(word: str) -> str:
    return word[:1].upper() + word[1:]


def match_case(replacement: str, original: str) -> str:
    """Give `replacement` the writer's capitals."""
    if len(original) > 1 and original.isupper():
        return replacement.upper()
    return capitalize(replacement) if original[:1].isupper() else replacement
