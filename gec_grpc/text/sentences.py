"""Splits normalised text into sentences, and holds one for the stages to read."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

lazy from choppa import DEFAULT_SRX_RULESET, SrxDocument, SrxTextIterator

from gec_grpc.text.edits import touches
from gec_grpc.text.tokens import Span, tokenize

_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_ITEM = re.compile(r"\s*(?:[-–—*+•·▪>|]\s|#{1,6}\s|\d{1,3}[.)]\s|\w\)\s)")
_INNER_STOP = re.compile(r"[.!?…].")
_OPEN_ENDED = re.compile(r"(?:[,(«–—]|\s-|\b[а-яієї]{1,2})$")
# The author's words belong to the speech before them.
_ATTRIBUTION = re.compile(r" ?(?:--?|[–—]) [а-яієїґa-z]")
_FINISHED = re.compile(r"[.!?…][\"'»”)]*$")
# Text is wrapped at a width in this range; other lines end where the writer ended them.
_WRAP_WIDTHS = range(40, 161)
# Words are the keys of caches, and a longer token is no word.
_LONGEST_WORD = 100


class Passage:
    """A sentence, or a window of one, on one line.

    A protected span is a single token, whose entry in `words` is a space.
    """

    __slots__ = ("protected", "text", "tokens", "vocabulary", "words")

    def __init__(self, text: str, protected: Sequence[Span] = ()) -> None:
        self.text = text
        self.protected = protected
        self.tokens = tokenize(text, protected)
        self.words = [
            " " if protected and touches(protected, start, end) else token[:_LONGEST_WORD].lower()
            for token, start, end in self.tokens
        ]
        self.vocabulary = frozenset(self.words)

    def word(self, index: int) -> str:
        """A token in lower case, or an empty string past either end."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    @property
    def is_finished(self) -> bool:
        """Whether it ends as a sentence does, unlike a heading or a fragment."""
        return bool(_FINISHED.search(self.text[-6:]))


@cache
def _rules() -> SrxDocument:
    return SrxDocument(ruleset=DEFAULT_SRX_RULESET)


def split_sentences(
    text: str, protected: Sequence[Span], rule_set: Callable[[int, int], str]
) -> list[Span]:
    """Sentence spans without the space around them. No protected span is cut at a full stop.
    `rule_set` names the rules for a range of the text."""
    spans = []
    for start, end in _blocks(text):
        block = text[start:end].replace("\n", " ")
        pieces = (
            SrxTextIterator(_rules(), rule_set(start, end), block)
            if _INNER_STOP.search(block)
            else [block]
        )
        position = start
        for piece in pieces:
            position += len(piece)
            is_held = touches(protected, position, position) or _ATTRIBUTION.match(text, position)
            if position == end or not is_held:
                sentence = text[start:position]
                if size := len(sentence.strip()):
                    start += len(sentence) - len(sentence.lstrip())
                    spans.append((start, start + size))
                start = position
    return spans


def _blocks(text: str) -> Iterator[Span]:
    """Runs of lines that are joined by hard wraps."""
    for paragraph in _PARAGRAPH.finditer(text):
        lines = paragraph[0].split("\n")
        width = max(map(len, lines))
        start = position = paragraph.start()
        for line, following in pairwise(lines):
            position += len(line) + 1
            if not _is_wrapped(line.rstrip(), following, width):
                yield start, position
                start = position
        yield start, paragraph.end()


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if _ITEM.match(following) or line.startswith("#"):
        return False
    first_word = following.split(maxsplit=1)[0]
    if first_word[0].islower() or _OPEN_ENDED.search(line[-4:]):
        return True
    return width in _WRAP_WIDTHS and len(line) + len(first_word) >= width
