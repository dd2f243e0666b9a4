"""Aligns what a decoder wrote into edits, and leaves out those that it cannot be trusted with."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Indel

from gec_grpc.correctors.reader import visible_tokens
from gec_grpc.correctors.realisation import realize_tag
from gec_grpc.decoding.spans import is_editable, rewrites
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.text.alignment import Change
from gec_grpc.text.edits import Replacement
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import CLOSING_MARKS, Span, capitalize, is_word, spaced, tokenize
from gec_grpc.text.view import normalize

# Past this, a rewrite loses or invents content.
_MAX_WORDS_GAINED_OR_LOST = 2
# A long output that shares less than this with its input is no correction of it.
_MIN_LIKENESS = 0.5
_LONG_CHARACTERS = 40


def find_edits(
    passage: Passage, span: Span, output: str, can_spell: Callable[[str], bool], lexicon: Lexicon
) -> list[Replacement]:
    """`output` stands for this range of tokens. `can_spell` tells what the decoder could write."""
    first, last = span
    old = [token.text for token in passage.tokens[first:last]]
    new = [token.text for token in tokenize(normalize(output).text)]
    before, after = " ".join(old), " ".join(new)
    is_long = max(len(before), len(after)) > _LONG_CHARACTERS
    if is_long and Indel.normalized_similarity(before.lower(), after.lower()) < _MIN_LIKENESS:
        return []
    changes = [Change(c.start + first, c.end + first, c.tokens) for c in rewrites(old, new)]
    edits = [
        _realize(passage, change, lexicon)
        if all(can_spell(token.text) for token in passage.tokens[change.start : change.end])
        else None
        for change in changes
    ]
    # A change beside a refused one is part of it, like the comma before a lost clause.
    refused = [change for change, edit in zip(changes, edits, strict=True) if not edit]
    return [
        edit
        for change, edit in zip(changes, edits, strict=True)
        if edit and not any(c.start <= change.end and change.start <= c.end for c in refused)
    ]


def _realize(passage: Passage, change: Change, lexicon: Lexicon) -> Replacement | None:
    start, end, new = change
    old = [token.text for token in passage.tokens[start:end]]
    if not all(map(is_editable, (*old, *new))):
        return None
    old_words, new_words = ([*filter(is_word, tokens)] for tokens in (old, new))
    gained = len(new_words) - len(old_words)
    if abs(gained) > _MAX_WORDS_GAINED_OR_LOST:
        return None
    kept = {word.lower() for word in old_words}
    if not all(word.lower() in kept or lexicon.is_spelled(word) for word in new_words):
        return None
    # Words lost or gained at the very end are a truncation, or the completion of a fragment.
    is_last = not any(is_word(token.text) for token in passage.tokens[end:])
    is_respaced = _letters(old) == _letters(new)
    if is_last and not is_respaced and (gained > 0 or len(new_words) < min(len(old_words), 1)):
        return None
    if is_last and gained < 0 and old_words[: len(new_words)] == new_words:
        return None
    if (tag := _as_tag(old, new)) is None:
        return _reword(passage, change) if old_words else None
    seen = visible_tokens(passage)
    offset = passage.tokens[start].start if passage.tokens[start:] else len(passage.text)
    index = bisect_left(seen, offset, key=lambda token: token.start)
    return realize_tag(tag, not old, passage, seen, index, lexicon)


def _letters(tokens: Sequence[str]) -> str:
    return "".join(filter(str.isalnum, "".join(tokens))).lower()


def _as_tag(old: Sequence[str], new: Sequence[str]) -> str | None:
    """Insertions, marks and capitals take the tagger's way, which has their spacing and limits."""
    if not old:
        return " ".join(new)
    if len(old) > 1 or len(new) > 1:
        return None
    if not is_word(old[0]):
        return f"replace:{new[0]}" if new else tags.DELETE
    if new and old[0].lower() == new[0].lower():
        return "capitalize" if new[0] == capitalize(old[0]) else "lower"
    return None


def _reword(passage: Passage, change: Change) -> Replacement | None:
    text, tokens, (first, last, new) = passage.text, passage.tokens, change
    start, end = tokens[first].start, tokens[last - 1].end
    if text[end : end + 1].isalnum():
        return None
    if text[start].isalnum() and new and new[0] not in CLOSING_MARKS:
        loses_capital = text[start].isupper() and new[0].islower()
        return None if loses_capital else (start, end, spaced(new).lstrip())
    # The space before it goes or comes with it.
    if first and is_word(tokens[first - 1].text):
        return tokens[first - 1].end, end, spaced(new)
    return (start - 1, end, "") if not new and text[start - 2 : start] == ", " else None
