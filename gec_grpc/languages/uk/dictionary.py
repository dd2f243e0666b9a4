"""The Ukrainian Hunspell dictionary, and word frequencies."""

from functools import cache, lru_cache
from pathlib import Path

from dawg import DAWG, IntDAWG
from hunspell import Hunspell

_FOLDER = Path(__file__).parent / "lexicons"
# Hunspell refuses longer words, and no Ukrainian word comes close.
MAX_WORD_LENGTH = 48


@cache
def _hunspell() -> Hunspell:
    return Hunspell("uk_UA", hunspell_data_dir=str(_FOLDER))


@cache
def frequencies() -> IntDAWG:
    """A hundred times the Zipf frequency of lower-case words, misspelt ones included."""
    return IntDAWG().load(str(_FOLDER / "frequencies.dawg"))


@cache
def _common_words() -> DAWG:
    """Words that Hunspell accepted when the package was built; asking it now is slower."""
    return DAWG().load(str(_FOLDER / "accepted.dawg"))


@lru_cache(maxsize=20_000)
def _lookup(word: str) -> bool:
    return bool(_hunspell().spell(word))


def is_spelled(word: str) -> bool:
    return word in _common_words() or (len(word) <= MAX_WORD_LENGTH and _lookup(word))


def zipf(word: str) -> float:
    """The base-10 logarithm of a lower-case word's uses per billion words, or 0 if unseen."""
    return int(frequencies().get(word, 0)) / 100
