"""The mistakes that learners make, for training where no corpus may be used.

The chances are estimates, for each place where a mistake is possible. docs/training.md has more.
"""

import random
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gec_grpc.languages.en import words
from gec_grpc.languages.en.dictionary import is_spelled, zipf
from gec_grpc.languages.en.morphology import (
    ADJECTIVE,
    NOUN,
    VERB,
    Paradigm,
    inflections,
    is_mass,
    likeliest,
    regular_form,
    slots_of,
)
from gec_grpc.languages.en.typos import misspell
from gec_grpc.languages.language import Mistake
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import is_word, match_case

# What is written in place of a word, and how often.
Options = Iterator[tuple[str, float]]
# A comma this early mostly ends an introductory phrase.
_OPENING_WORDS = 7
_COMMON_ZIPF = 4.3
_OBJECT_OPENERS = words.OBJECTS | words.DETERMINERS - {"that"}


class _Place(NamedTuple):
    position: int
    word: str
    previous: str
    following: str
    paradigm: Paradigm | None
    # The paradigm of the word before.
    before: Paradigm | None

    @property
    def part(self) -> str:
        return self.paradigm.part if self.paradigm else ""

    @property
    def follows_verb(self) -> bool:
        return bool(self.before and self.before.part == VERB)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("mistakes.toml").read_text(encoding="utf-8"))


def _listed(section: str, key: str) -> Options:
    yield from _table()[section].get(key, {}).items()


def mistakes(passage: Passage, rng: random.Random) -> Iterator[Mistake]:
    tokens, before = passage.tokens, None
    for index, (text, start, end) in enumerate(tokens):
        word, previous, following = (passage.word(index + step) for step in (0, -1, 1))
        paradigm = likeliest(word, previous) if text.islower() or not index else None
        place = _Place(index, word, previous, following, paradigm, before)
        before = paradigm
        gap = tokens[index - 1].end if index else start
        if not is_word(text):
            yield from (Mistake(gap, end, new, chance) for new, chance in _marks(place))
            continue
        if text.islower() or not index:
            for new, chance in (*_other_words(place), *_forms(place), *_spellings(place, rng)):
                if new:
                    yield Mistake(start, end, match_case(new, text), chance)
                elif index:
                    yield Mistake(gap, end, "", chance)
        if text.istitle() and not (index and is_spelled(word)):
            yield Mistake(start, end, word, 0.015)
        if index and is_word(previous) and passage.text[gap:start] == " ":
            for new, chance in _strays(place):
                yield Mistake(gap, start, ", " if new == "," else f" {new} ", chance)
            if index > 1 and (text + tokens[index - 1].text).islower():
                yield Mistake(tokens[index - 1].start, end, f"{word} {previous}", _swap(place))


def _marks(place: _Place) -> Options:
    if place.word == ",":
        yield "", 0.25 if place.position <= _OPENING_WORDS else 0.13
    elif place.word == ";":
        yield ",", 0.2


def _other_words(place: _Place) -> Options:
    word, paradigm = place.word, place.paradigm
    ahead = likeliest(place.following, word)
    is_infinitive = word == "to" and ahead and "VB" in slots_of(place.following, ahead)
    for new, chance in _listed("words", "to + verb" if is_infinitive else word):
        yield words.article_for(place.following) if (word, new) == ("the", "a") else new, chance
    if paradigm and paradigm.part == VERB and word not in words.BE:
        slot = slots_of(word, paradigm)[0]
        for other, chance in _listed("verbs", paradigm.lemma):
            yield inflections(other).get(slot, other), chance
    if word.endswith("'s") and word[:-2] not in words.PRONOUNS | {"that", "let", "here"}:
        yield from ((f"{word[:-2]}s", 0.08), (word[:-2], 0.06))


def _forms(place: _Place) -> Options:
    word, paradigm = place.word, place.paradigm
    if not paradigm:
        return
    slots = slots_of(word, paradigm)
    if "VB" in slots and "VBP" in slots:
        is_bare = place.previous in words.MODALS | words.DO | {"to", "not"}
        slots = ["VB" if is_bare else "VBP"]
    elif "VBN" in slots and "VBD" in slots:
        slots = ["VBN" if place.previous in words.BE | words.HAVE else "VBD"]
    slot = "mass" if slots[0] == "NN" and is_mass(paradigm) else slots[0]
    if word not in words.BE:
        for wrong, chance in _listed("forms", slot):
            if (form := paradigm.forms.get(wrong, word)) != word:
                yield form, chance
    if slot in ("NNS", "VBD", "VBN", "mass") and word not in words.AUXILIARIES:
        regular = regular_form(paradigm.lemma, "ed" if paradigm.part == VERB else "s")
        if regular != word and not is_spelled(regular):
            yield regular, 0.02
    if slot == "VBG" and place.follows_verb and place.previous not in words.BE:
        yield f"to {paradigm.lemma}", 0.06


def _spellings(place: _Place, rng: random.Random) -> Options:
    word = place.word
    if len(word) > 2 and word.isalpha():
        yield misspell(word, rng), 0.0012 * min(len(word), 10)
        cut = rng.randrange(len(word))
        if 2 <= cut <= len(word) - 3 and min(zipf(word[:cut]), zipf(word[cut:])) > _COMMON_ZIPF:
            yield f"{word[:cut]} {word[cut:]}", 0.08


def _strays(place: _Place) -> Options:
    """Words and commas that do not belong before this word."""
    word, previous, paradigm = place.word, place.previous, place.paradigm
    slots = set(slots_of(word, paradigm)) if paradigm else set()
    opens_phrase = place.follows_verb or previous in words.PREPOSITIONS | words.CONJUNCTIONS
    if opens_phrase or previous == "that":
        if place.part in (NOUN, ADJECTIVE) and "RB" not in slots:
            yield from (("the", 0.045), (words.article_for(word), 0.014))
        elif word not in words.FUNCTION_WORDS and not paradigm:
            yield "the", 0.008
    is_object = word in _OBJECT_OPENERS or place.part in (NOUN, ADJECTIVE) or "VBG" in slots
    if place.follows_verb and previous not in words.AUXILIARIES and is_object:
        yield from _listed("strays", "after a verb")
    if "VB" in slots and previous not in words.SUBJECTS | {"to"}:
        yield "to", 0.012 if previous in words.MODALS | words.OBJECTS else 0.002
    if slots & {"VBP", "VBZ", "VBD"} and word not in words.AUXILIARIES:
        yield ",", 0.003
        is_plural = "VBP" in slots or previous in ("we", "you", "they")
        yield "am" if previous == "i" else "are" if is_plural else "is", 0.012
    if "JJR" in slots:
        yield "more", 0.04
    if word not in words.PREPOSITIONS and previous not in words.PREPOSITIONS | words.ARTICLES:
        yield from _listed("strays", word)
    if word not in words.PREPOSITIONS:
        yield from _listed("strays", f"after {previous}")
    yield from ((",", 0.001), (previous, 0.0003))


def _swap(place: _Place) -> float:
    """The chance that this word comes before the last one."""
    adverbs = words.ADVERBS - {"not"}
    if place.previous in adverbs and place.part == VERB:
        return 0.03
    if place.word in adverbs and place.previous in words.AUXILIARIES:
        return 0.04
    if place.word in words.AUXILIARIES and place.previous in words.SUBJECTS:
        return 0.004
    return 0.004 if place.part == NOUN and place.before and place.before.part == ADJECTIVE else 0
