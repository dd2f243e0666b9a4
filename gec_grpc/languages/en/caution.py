"""Where a model is not trusted, and what no edit may change."""

import re

from gec_grpc.languages.en.dictionary import is_spelled
from gec_grpc.text.edits import Proposal, touches
from gec_grpc.text.sentences import Passage

_WORD = re.compile(r"\w+(?:'\w+)?")
_NEGATION = re.compile(r"\b(?:no|not|never|nor|neither|none|nothing|nobody|cannot)\b|n't\b")
_NUMERAL = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|[mb]illion|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)(?:teen|ty))\b"
)
# A shorter passage with no full stop is a heading or a label, which does without articles.
_MIN_UNFINISHED_TOKENS = 8


def is_safe(passage: Passage, edit: Proposal) -> bool:
    if old := passage.text[edit.start : edit.end]:
        # It may be a name, even at the start. The speller can still mend it.
        return not (old.istitle() and old.isalpha() and not is_spelled(old))
    is_heading = not passage.is_finished and len(passage.tokens) < _MIN_UNFINISHED_TOKENS
    # A placeholder may stand for any words.
    return not is_heading and not touches(passage.protected, edit.start - 1, edit.end + 2)


def meaning_change(old: str, new: str, is_name: bool) -> str | None:
    names = [word.lower() for word in _WORD.findall(old) if is_name and word.istitle()]
    old, new = old.lower(), new.lower()
    if re.sub(r"[\s'-]", "", old) == re.sub(r"[\s'-]", "", new):
        return None
    # A misspelt word has no meaning to keep.
    if not names and old.isalpha() and not is_spelled(old):
        return None
    if len(_NEGATION.findall(old)) != len(_NEGATION.findall(new)):
        return "polarity"
    if _NUMERAL.findall(old) != _NUMERAL.findall(new):
        return "number"
    return None if set(names) <= set(_WORD.findall(new)) else "name"
