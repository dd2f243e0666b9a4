"""Everything that the pipeline needs from a language."""

import random
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.text.edits import Finding, Proposal
from gec_grpc.text.sentences import Passage
from gec_grpc.text.trees import Tree

Check = Callable[[Passage], Iterable[Finding]]
TreeCheck = Callable[[Passage, Tree], Iterable[Finding]]


class Mistake(NamedTuple):
    """What a writer might put in place of a range of correct text."""

    start: int
    end: int
    text: str
    chance: float


Mistakes = Callable[[Passage, random.Random], Iterable[Mistake]]


@dataclass(frozen=True)
class Typos:
    """How words get misspelt. All words are in lower case, except for `unmix`."""

    # Words, as they are written, that need no further look.
    common_words: Callable[[], Container[str]]
    # Whether a token is a word that the dictionary ought to know.
    is_checked: Callable[[str], bool]
    # What the writer may have meant, each with the kind of slip.
    candidates: Callable[[str], Iterable[tuple[str, str]]]
    # Signs that an unlisted word is a real one, by name.
    signs_of_real_word: Callable[[str], dict[str, float]]
    # The word with its look-alike letters of another alphabet replaced.
    unmix: Callable[[str], str]
    zipf: Callable[[str], float]


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    code: str
    # In English, by the tags that a client may choose from.
    names: Mapping[str, str]
    lexicon: Lexicon
    typos: Typos
    # None where a corpus shows how people go wrong.
    mistakes: Mistakes | None = None
    # The name of its SRX rule set.
    sentence_rules: str
    rule_files: tuple[Path, ...]
    checks: Mapping[str, Check] = field(default_factory=dict)
    tree_checks: Mapping[str, TreeCheck] = field(default_factory=dict)
    # Rules that apply only when a request names their region, by its lower-case subtag.
    regional_rules: Mapping[str, str] = field(default_factory=dict)
    # Each form of one lemma, with the same form of another.
    pair_forms: Callable[[str, str], Mapping[str, str]] = lambda old, new: {old: new}
    # The id of the rule that a model's edit falls under, given the old text, the new, and what
    # comes before and after them.
    classify: Callable[[str, str, str, str], str]
    # What the field calls the errors of those rules, where it has names for them.
    error_types: Mapping[str, str] = field(default_factory=dict)
    # Whether a model may be trusted with an edit of this kind in this place.
    is_safe: Callable[[Passage, Proposal], bool] = lambda passage, edit: True
    # What an edit of whole words would change, given whether they are a name: a "number", the
    # "name", "polarity", a verb's "person", or the "word" itself. None if the meaning stays.
    meaning_change: Callable[[str, str, bool], str | None]
    # Keys that the inflected forms of a word share, even where no dictionary has the word.
    word_keys: Callable[[str], set[str]] = lambda word: {word}
    # How much of a text looks like this language, in words. A sentence goes to the highest claim.
    claim: Callable[[str], float]
    # The code of the language that a passage is in.
    identify: Callable[[Passage], str]
