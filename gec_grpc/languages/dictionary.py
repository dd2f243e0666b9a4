"""A language's Hunspell dictionaries and word frequencies, as hatch_build.py leaves them."""

from functools import cached_property, lru_cache
from pathlib import Path

from dawg import CompletionDAWG, IntDAWG
from hunspell import Hunspell

# Hunspell refuses longer words, and no real word comes close.
MAX_WORD_LENGTH = 48


class Dictionary:
    """A word is spelled right if any of the named dictionaries has it. Each loads when needed."""

    def __init__(self, folder: Path, *names: str) -> None:
        self._folder = folder
        self._names = names
        self._lookup = lru_cache(maxsize=20_000)(self._ask_hunspell)

    @cached_property
    def frequencies(self) -> IntDAWG:
        """A hundred times the Zipf frequency of lower-case words, misspelt ones included."""
        return IntDAWG().load(str(self._folder / "frequencies.dawg"))

    @cached_property
    def common_words(self) -> CompletionDAWG:
        """Words that Hunspell accepted when the package was built; asking it now is slower."""
        return CompletionDAWG().load(str(self._folder / "accepted.dawg"))

    def is_spelled(self, word: str) -> bool:
        return word in self.common_words or (len(word) <= MAX_WORD_LENGTH and self._lookup(word))

    def zipf(self, word: str) -> float:
        """The base-10 logarithm of a lower-case word's uses per billion words, or 0 if unseen."""
        hundredths: int = self.frequencies.get(word, 0)
        return hundredths / 100

    @cached_property
    def _hunspells(self) -> list[Hunspell]:
        return [Hunspell(name, hunspell_data_dir=str(self._folder)) for name in self._names]

    def _ask_hunspell(self, word: str) -> bool:
        # It was asked about both of these forms of every word that has a frequency.
        if (lower := word.lower()) in self.frequencies and word in (lower, lower.capitalize()):
            return False
        return any(hunspell.spell(word) for hunspell in self._hunspells)
