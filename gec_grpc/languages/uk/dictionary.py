"""Ukrainian spelling, and word frequencies. Hunspell takes over a second to load this dictionary,
so its forms are spelled out as the package is built."""

import re
from functools import cache
from pathlib import Path

from dawg import CompletionDAWG

from gec_grpc.languages.dictionary import Dictionary

_LEXICONS = Path(__file__).with_name("lexicons")
# Numbers and Latin words are not the dictionary's to judge.
_FOREIGN = re.compile(r"[0-9A-Za-zéôïüçñßëäö]+(?:[.,-][0-9A-Za-zéôïüçñßëäö]+)*")


@cache
def forms() -> CompletionDAWG:
    return CompletionDAWG().load(str(_LEXICONS / "forms.dawg"))


def _look_up(word: str) -> bool:
    """A compound is right if what stands on each side of its first or second hyphen is."""
    word = word.rstrip(".")
    if not word or _is_listed(word) or _FOREIGN.fullmatch(word):
        return True
    parts = word.split("-", 2)
    halves = (("-".join(parts[:cut]), "-".join(parts[cut:])) for cut in range(1, len(parts)))
    return any(all(pair) and all(map(is_spelled, pair)) for pair in halves)


def _is_listed(word: str) -> bool:
    """A capital never makes a word wrong."""
    if word in (known := forms()):
        return True
    if word.isupper():
        return word.lower() in known or word.capitalize() in known
    return word[0].isupper() and word[1:].islower() and word.lower() in known


DICTIONARY = Dictionary(_LEXICONS, _look_up)
is_spelled, zipf = DICTIONARY.is_spelled, DICTIONARY.zipf
