"""What the tagger needs to know about a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Lexicon:
    lemmas: Callable[[str], tuple[str, ...]]
    inflections: Callable[[str], Mapping[str, str]]
    describe: Callable[[str], tuple[list[str], list[str]]]
    is_spelled: Callable[[str], bool]
    # Pairs of word beginnings that alternate for the sake of sound.
    alternations: tuple[tuple[str, str], ...] = ()
    # Words that a model may drop. Dropping any other risks the meaning, unless it is doubled.
    droppable: frozenset[str] = frozenset()
