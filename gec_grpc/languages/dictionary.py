"""A language's spelling and word frequencies, as hatch_build.py leaves them."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

from dawg import CompletionDAWG, IntDAWG

# No real word comes close.
MAX_WORD_LENGTH = 48


class Dictionary:
    """`look_up` knows the words that are not common. Each file loads when it is needed."""

    def __init__(self, folder: Path, look_up: Callable[[str], bool]) -> None:
        self._folder = folder
        self._look_up = lru_cache(maxsize=20_000)(look_up)

    @cached_property
    def frequencies(self) -> IntDAWG:
        """A hundred times the Zipf frequency of lower-case words, misspelt ones included."""
        return IntDAWG().load(str(self._folder / "frequencies.dawg"))

    @cached_property
    def common_words(self) -> CompletionDAWG:
        """The words with a frequency that are spelled right, in small letters or with a capital."""
        return CompletionDAWG().load(str(self._folder / "accepted.dawg"))

    def is_spelled(self, word: str) -> bool:
        return word in self.common_words or (len(word) <= MAX_WORD_LENGTH and self._look_up(word))

    def zipf(self, word: str) -> float:
        """The base-10 logarithm of a lower-case word's uses per billion words, or 0 if unseen."""
        hundredths: int = self.frequencies.get(word, 0)
        return hundredths / 100
