"""American and British spelling, and word frequencies."""

from functools import cache
from pathlib import Path

from hunspell import Hunspell

from gec_grpc.languages.dictionary import Dictionary

LEXICONS = Path(__file__).with_name("lexicons")


@cache
def hunspells() -> list[Hunspell]:
    return [Hunspell(name, hunspell_data_dir=str(LEXICONS)) for name in ("en_US", "en_GB")]


def _look_up(word: str) -> bool:
    # Both of these forms of a word with a frequency would be among the common words.
    if (lower := word.lower()) in DICTIONARY.frequencies and word in (lower, lower.capitalize()):
        return False
    return any(hunspell.spell(word) for hunspell in hunspells())


DICTIONARY: Dictionary = Dictionary(LEXICONS, _look_up)
zipf = DICTIONARY.zipf


def is_spelled(word: str) -> bool:
    # The American dictionary raises on a letter outside its encoding.
    return word.isascii() and DICTIONARY.is_spelled(word)
