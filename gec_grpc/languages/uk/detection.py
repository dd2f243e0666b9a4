"""Tells Ukrainian from other languages. Only strong evidence makes a passage foreign."""

import re

from gec_grpc.languages.identifier import UNDETERMINED, guess_language
from gec_grpc.languages.uk.dictionary import is_spelled, zipf
from gec_grpc.languages.uk.typos import TYPOS
from gec_grpc.text.sentences import Passage

_CYRILLIC = re.compile(r"[\u0400-\u04ff]")
_CYRILLIC_WORD = re.compile(r"^\W*[А-ЯЄІЇҐ]\w*|\b(?:[a-z]*[а-ґ]|[А-ЯЄІЇҐ]{2})[\w']*")
_OWN_LETTERS = re.compile(r"[іїєґ]")
_OTHER_LETTER = re.compile(r"[^\W\dа-щьюяіїєґ]")
_FOREIGN_LETTERS = re.compile(r"[ыэъёўђјљњћџѓќѕәғқңөұүһ]")
# Common words that the neighbouring languages lack, for sentences with no telling letter.
_OWN_WORDS = frozenset(
    """це цей ця цю цього цьому що щоб якщо який яка яке як але або чи вже дуже також коли був була
    було були буде вона вони воно з й""".split()  # noqa: SIM905
)
# Beyond this, other scripts are more than a few names in a Ukrainian sentence.
_MAX_OTHER_SCRIPT_RATIO = 5
_MIN_UNKNOWN_SHARE = 0.25


def claim(text: str) -> float:
    """A capitalised word after the first may be a name in a sentence of any language."""
    return _MAX_OTHER_SCRIPT_RATIO * len(_CYRILLIC_WORD.findall(text))


def identify(passage: Passage) -> str:
    prose = " ".join(passage.words)
    if not _OTHER_LETTER.search(prose) and _OWN_LETTERS.search(prose):
        return "uk"  # the usual case, and what the rest would come to
    pairs = zip(passage.tokens, passage.words, strict=True)
    words = [TYPOS.unmix(token.text).lower() for token, word in pairs if word[0].isalpha()]
    cyrillic = [word for word in words if _CYRILLIC.search(word)]
    if len(words) - len(cyrillic) > _MAX_OTHER_SCRIPT_RATIO * len(cyrillic):
        guess = guess_language(" ".join(word for word in words if word not in cyrillic))
        return guess if guess != "uk" and re.search("[a-z]", "".join(words)) else UNDETERMINED
    text = " ".join(cyrillic)
    own, foreign = len(_OWN_LETTERS.findall(text)), len(_FOREIGN_LETTERS.findall(text))
    if own > foreign or (not foreign and not _OWN_WORDS.isdisjoint(cyrillic)):
        return "uk"
    return guess_language(text) if foreign or _has_foreign_words(cyrillic) else "uk"


def _has_foreign_words(words: list[str]) -> bool:
    unknown = [word for word in words if not is_spelled(word) and not is_spelled(word.title())]
    # Common Russian words turn up in Ukrainian text, and so have a frequency. A typo has none.
    is_typo = len(unknown) == 1 and not zipf(unknown[0])
    return len(words) > 2 and len(unknown) >= _MIN_UNKNOWN_SHARE * len(words) and not is_typo
