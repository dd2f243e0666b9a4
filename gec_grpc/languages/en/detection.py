"""Tells English from other languages."""

import re

from gec_grpc.languages.en.dictionary import is_spelled
from gec_grpc.languages.en.words import listed
from gec_grpc.languages.identifier import UNDETERMINED, guess_language
from gec_grpc.text.sentences import Passage

_WORD = re.compile(r"\b[A-Za-z][\w']*")
# The dictionaries also hold many short words of other languages.
_MAX_UNKNOWN = 0.15
_MAX_UNKNOWN_WITH_OWN_WORD = 0.5
# Common words that the neighbouring languages lack.
_OWN_WORDS = listed("the and that this with you they have it my")


def claim(text: str) -> float:
    return len(_WORD.findall(text))


def identify(passage: Passage) -> str:
    pairs = zip(passage.tokens, passage.words, strict=True)
    tokens = [token.text for token, word in pairs if word[0].isalpha()]
    # Names have no language. The first word is a name only before another.
    opens = len(tokens) > 1 and tokens[1].islower()
    words = [t for i, t in enumerate(tokens) if not t.istitle() or (opens and not i)] or tokens
    unknown = [w for w in words if not (is_spelled(w.lower()) or is_spelled(w.capitalize()))]
    is_typo = len(unknown) == 1 < len(words) and unknown[0].isascii() and unknown[0].islower()
    most = _MAX_UNKNOWN if _OWN_WORDS.isdisjoint(passage.vocabulary) else _MAX_UNKNOWN_WITH_OWN_WORD
    if is_typo or len(unknown) <= most * len(words):
        return "en"
    guess = guess_language(" ".join(tokens))
    is_mostly_unknown = len(unknown) > _MAX_UNKNOWN_WITH_OWN_WORD * len(words)
    return UNDETERMINED if guess == "en" and is_mostly_unknown else guess
