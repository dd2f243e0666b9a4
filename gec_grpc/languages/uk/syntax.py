"""Likely readings of words, and the simple noun phrases that they form."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from gec_grpc.languages.uk.dictionary import zipf
from gec_grpc.languages.uk.morphology import Reading, paradigm, readings, usual_form
from gec_grpc.text.edits import Finding, apply_edits
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import match_case

Cell = tuple[str, str]  # a case, and a gender or "plur"
CONJUNCTIONS = frozenset({"і", "й", "та", "або", "чи", "ні", "ані"})
SUBORDINATORS = frozenset({"що", "щоб", "бо", "коли", "якщо", "якби", "хоча", "оскільки", "поки"})
_DETERMINERS = frozenset(
    {"мій", "твій", "свій", "наш", "ваш", "їхній", "цей", "той", "такий", "кожний", "один"}
)
# These stand alone far more often than before a noun.
_STANDALONE = frozenset(
    {"це", "те", "та", "то", "тому", "тим", "таке", "одне", "є", "було", "можна", "відома"}
    | {"треба"}
)
_PROPER = frozenset({"Name", "Patr"})
# A reading is unlikely where its lemma is this much rarer than the word: "мене" from "мен".
_MAX_ZIPF_GAP = 1.5
_MAX_MODIFIERS = 3


class Word(NamedTuple):
    nouns: tuple[Reading, ...]
    pronouns: tuple[Reading, ...]
    modifiers: tuple[Reading, ...]
    verbs: tuple[Reading, ...]
    # It may also be something else, or a word that never inflects.
    other: bool

    @property
    def is_noun(self) -> bool:
        return bool(self.nouns) and not (self.other or self.verbs)

    @property
    def is_modifier(self) -> bool:
        return bool(self.modifiers) and not (self.other or self.verbs)


def _is_likely(word: str, reading: Reading, capitalised: bool) -> bool:
    grammar = reading.grammar
    if "Surn" in grammar.grammemes or (grammar.grammemes & _PROPER and not capitalised):
        return False
    if "infn" in grammar.grammemes and word.endswith(("ть", "ться")):
        return False  # a spoken infinitive, which looks like the third person: "ходить"
    inflects = grammar.pos in ("NOUN", "ADJF")
    return not inflects or zipf(word) - max(zipf(reading.lemma), 2) < _MAX_ZIPF_GAP


@lru_cache(maxsize=25_000)
def _analyse(word: str, capitalised: bool) -> Word:
    found = readings(word)
    likely = [r for r in found if _is_likely(word, r, capitalised)]
    likely = likely or [r for r in found if "Surn" not in r.grammar.grammemes]
    adjectives = {r.lemma for r in likely if r.grammar.pos == "ADJF"} | _DETERMINERS
    groups: list[list[Reading]] = [[], [], [], []]
    nouns, pronouns, modifiers, verbs = groups
    other = not likely or word in _STANDALONE
    for reading in likely:
        grammar = reading.grammar
        if "Fixd" in grammar.grammemes:
            other = True
        elif reading.lemma in adjectives and grammar.case:
            modifiers.append(reading)
        elif grammar.pos == "NOUN":
            nouns.append(reading)
        elif "pers" in grammar.grammemes:
            pronouns.append(reading)
        elif grammar.pos == "VERB":
            verbs.append(reading)
        else:
            other = True
    if nouns and modifiers:  # "нова" is mostly an adjective, and "права" mostly a noun
        adjective = max(zipf(r.lemma) if r.lemma.endswith("й") else 0 for r in modifiers)
        if adjective > max(zipf(r.lemma) for r in nouns):
            nouns.clear()
        else:
            other |= any(r.lemma.endswith("й") for r in modifiers)
            modifiers.clear()
    return Word(tuple(nouns), tuple(pronouns), tuple(modifiers), tuple(verbs), other)


def may_modify(word: str) -> bool:
    """A quick sieve for `Word.is_modifier`."""
    for reading in readings(word):
        if reading.grammar.pos == "ADJF" or reading.lemma in _DETERMINERS:
            return True
    return False


def word_at(passage: Passage, index: int) -> Word:
    word = passage.word(index)
    return _analyse(word, bool(word) and passage.tokens[index].text[0].isupper())


def cells(found: Iterable[Reading]) -> set[Cell]:
    return {(reading.grammar.case, reading.grammar.gender) for reading in found}


def cases(found: Iterable[Reading]) -> set[str]:
    return {reading.grammar.case for reading in found}


def find_head(passage: Passage, start: int) -> int | None:
    """The noun of the phrase, modifiers and then a noun, that begins at `start`."""
    for index in range(start, start + _MAX_MODIFIERS + 1):
        word = word_at(passage, index)
        if word.is_noun:
            return index
        if not word.is_modifier:
            break
    return None


def inflect(reading: Reading, case: str, gender: str) -> str | None:
    """A noun keeps its own gender; only "plur" matters to it."""
    has_own_gender = reading.grammar.pos == "NOUN" or "pers" in reading.grammar.grammemes
    forms = [
        form
        for form, grammar in paradigm(reading)
        if grammar.case == case
        and (
            (grammar.gender == "plur") == (gender == "plur")
            if has_own_gender
            else grammar.gender == gender
        )
    ]
    return usual_form(forms, case) if forms else None


def agree(modifier: Reading, noun: Reading, case: str, gender: str) -> str | None:
    if case == "accs" and gender in ("masc", "plur"):
        case = "gent" if "anim" in noun.grammar.grammemes else "nomn"
    return inflect(modifier, "nomn" if case == "voct" else case, gender)


def inflect_phrase(
    passage: Passage, start: int, head: int, noun: Reading, case: str, gender: str
) -> dict[int, str | None]:
    """The forms, by token, that put the phrase `start` to `head` in a case."""
    forms = {
        index: agree(word_at(passage, index).modifiers[0], noun, case, gender)
        for index in range(start, head)
    }
    fits = (case, gender) in cells(word_at(passage, head).nouns)
    return forms | {head: passage.words[head] if fits else inflect(noun, case, gender)}


def rewrite(
    passage: Passage, forms: Mapping[int, str | None], first: int, last: int
) -> list[Finding]:
    """One finding that gives tokens new forms, in the light of the tokens `first` to `last`."""
    tokens = passage.tokens
    changed = [(tokens[i], form) for i, form in sorted(forms.items()) if form != passage.words[i]]
    if not changed or None in forms.values():
        return []
    start, end = changed[0][0].start, changed[-1][0].end
    edits = [(t.start - start, t.end - start, match_case(str(f), t.text)) for t, f in changed]
    scope = tokens[first].start, tokens[last].end
    return [Finding(start, end, apply_edits(passage.text[start:end], edits), scope)]
