"""Turns a tag at a token or a gap into an edit of the text, with the right spaces."""

from collections.abc import Sequence

import regex

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.text.edits import Replacement
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import CLOSING_MARKS, DASHES, MARKS, Token, is_word, pairs_at, spaced

# Emoji, bullets and markup are noise to the model.
_PUNCTUATION = frozenset(".,:;!?…—–-()[]\"'«»“”„’/%№")
# A leading hyphen marks a list item, unless the author's words follow (a full stop after a short
# word may be an abbreviation's), or a whole sentence follows with no space.
_DIALOGUE = regex.compile(
    r".*(?:[,!?…]|\.\.|\p{L}{4}\.) ?[-–—]{1,2} ?\p{L}|\p{Lu}\p{Ll}*,? .*[.!?…]$"
)


def is_prose(word: str) -> bool:
    return word[0].isalnum() or word[0] in _PUNCTUATION or word == " "


def realize_tag(
    tag: str, is_gap: bool, passage: Passage, tokens: Sequence[Token], index: int, lexicon: Lexicon
) -> Replacement | None:
    """`tokens` are those of the passage that the model saw."""
    text = passage.text
    # An emoji that the model did not see may stand for a full stop or a comma.
    unseen = 0 < index < len(tokens) and text[tokens[index - 1].end : tokens[index].start].strip()
    if is_gap:
        return None if unseen else _realize_gap(tag, tokens, index)
    if (tag == "lower" and unseen) or (tag == "capitalize" and not (index or passage.is_finished)):
        return None
    edit = _realize_word(tag, text, tokens, index, lexicon)
    # Symbols that the model did not see must not vanish with a neighbour.
    if edit and all(c.isalnum() or c in _PUNCTUATION or c == " " for c in text[edit[0] : edit[1]]):
        return edit
    return None


def _realize_gap(tag: str, tokens: Sequence[Token], index: int) -> Replacement | None:
    """Insert before token `index`. Nothing is added at either end: text may be a fragment."""
    if tag == tags.UNFIXABLE or not 0 < index < len(tokens):
        return None
    left, right = tokens[index - 1], tokens[index]
    parts = tag.split()
    if not all(part in MARKS - {"-"} or part.islower() for part in parts):
        return None
    is_glued = left.end == right.start
    if left.text == parts[0] or right.text == parts[-1] or (is_glued and right.text[0].isalnum()):
        return None
    if is_glued and parts[-1] not in CLOSING_MARKS:
        return None
    return left.end, left.end, spaced(parts)


def _realize_word(
    tag: str, text: str, tokens: Sequence[Token], index: int, lexicon: Lexicon
) -> Replacement | None:
    token = tokens[index]
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    new = tags.realize(tag, token.text, following.text if following else "", lexicon)
    if new is None:
        return None
    if not is_word(token.text):
        return _change_mark(new, text, tokens, index)
    if not new:
        is_inner = index > 0 and following and text[token.start - 1] == text[token.end] == " "
        may_go = is_inner and token.text in lexicon.droppable
        return _drop_doubled(tokens, index) or (
            (token.start - 1, token.end, "") if may_go else None
        )
    # List items, and the author's words after direct speech, keep their small letter.
    after_dash = index > 0 and tokens[index - 1].text in DASHES
    if tag == "capitalize" and after_dash and lexicon.is_spelled(token.text):
        return None
    if new.lower() != token.text.lower() and not all(map(lexicon.is_spelled, new.split())):
        return None
    # The spelling dictionary passes any two words with a hyphen between them.
    if tag == "hyphenate" and not lexicon.lemmas(new.lower()):
        return None
    if tag == "lower" and (not token.text.istitle() or not lexicon.is_spelled(new)):
        return None
    return token.start, following.end if following and tag in tags.PAIR_TAGS else token.end, new


def _drop_doubled(tokens: Sequence[Token], index: int) -> Replacement | None:
    """The second goes, so a capital stays."""
    for left, right in pairs_at(tokens, index):
        if left.text.lower() == right.text.lower():
            return left.end, right.end, ""
    return None


def _change_mark(new: str, text: str, tokens: Sequence[Token], index: int) -> Replacement | None:
    old, start, end = tokens[index]
    if old not in MARKS or (new and new not in MARKS):
        return None
    spaced_before, spaced_after = text[start - 1 : start] == " ", text[end : end + 1] == " "
    if index == 0:
        dash = new if spaced_after else f"{new} "
        return (start, end, dash) if new == "—" and _DIALOGUE.match(text, end) else None
    if index == len(tokens) - 1:
        return (start, end, new) if new in ("?", ".") and old in ".?" else None
    if old in DASHES and not spaced_before and is_word(tokens[index - 1].text):
        is_hanging = len(tokens[index + 1].text) <= 3 and tokens[index - 1].text[-1] in "оі"
        if not spaced_after or is_hanging:
            return None  # a range, a compound, or the first half of one: "аудіо- та відео"
    if new not in DASHES and spaced_before:
        start = tokens[index - 1].end
    before = " " if new in DASHES and not spaced_before else ""
    after = (
        " "
        if not spaced_after and tokens[index + 1].text[0] not in CLOSING_MARKS | set('»"”')
        else ""
    )
    return start, end, before + new + after
