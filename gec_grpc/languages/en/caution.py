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
_ONE_OF_MANY = re.compile(
    r"\b(?:one|each|either|neither|none) of(?: (?!who\b|that\b|which\b)[\w'-]+){1,5} $",
    re.IGNORECASE,
)
# A shorter passage with no full stop is a heading or a label, which does without articles.
_MIN_UNFINISHED_TOKENS = 8


def is_safe(passage: Passage, edit: Proposal) -> bool:
    if edit.rule.id == "en.verb.agreement" and _is_singular_already(passage.text, edit):
        return False
    if old := passage.text[edit.start : edit.end]:
        # It may be a name, even at the start. The speller can still mend it.
        return not (old.istitle() and old.isalpha() and not is_spelled(old))
    is_heading = not passage.is_finished and len(passage.tokens) < _MIN_UNFINISHED_TOKENS
    # A placeholder may stand for any words.
    return not is_heading and not touches(passage.protected, edit.start - 1, edit.end + 2)


def _is_singular_already(text: str, edit: Proposal) -> bool:
    """The plural noun in "each of the plans is" draws a model to a plural verb."""
    is_singular = text[edit.start : edit.end].lower().removesuffix("n't").endswith("s")
    return is_singular and bool(_ONE_OF_MANY.search(text, 0, edit.start))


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
