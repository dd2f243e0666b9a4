"""Readings and inflected forms of Ukrainian words, from pymorphy3's dictionary."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from dawg import RecordDAWG
from pymorphy3 import MorphAnalyzer
from pymorphy3.units import DictionaryAnalyzer

from gec_grpc.languages.uk.dictionary import zipf

CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct", "voct")
GENDERS = ("masc", "femn", "neut")
PERSONS = ("1per", "2per", "3per")
_MARGINAL = frozenset({"Infr", "Arch", "Dist", "Slng", "alt"})
_PARTS_OF_SPEECH = ("NOUN", "ADJF", "VERB", "NPRO", "NUMR", "GRND", "ADVB", "CONJ", "PRCL", "PREP")
# Their feminine homonyms are rare terms, and writers take the feminine from Russian.
_MASCULINE = frozenset({"біль", "пил", "дріб", "кір", "ступінь", "полин", "тюль", "степінь"})
_MOODS = ("past", "pres", "futr", "impr")


class Grammar(NamedTuple):
    """One dictionary tag. Empty strings stand for what does not apply."""

    pos: str
    case: str
    gender: str  # "plur" in the plural, where Ukrainian has no gender
    person: str
    grammemes: frozenset[str]
    slot: str  # the cell of the paradigm, such as "gent.femn" or "pres.3per.sing"
    marginal: bool


class Reading(NamedTuple):
    lemma: str
    grammar: Grammar
    stem: str
    paradigm_id: int


@cache
def _dictionary() -> Any:
    # The analyser's own parses are slow to build, and an unknown word must stay unknown.
    return MorphAnalyzer(lang="uk", units=[DictionaryAnalyzer()], char_substitutes={}).dictionary


@cache
def _grammar(tag: Any) -> Grammar:
    grammemes = frozenset(tag.grammemes)

    def first(choices: tuple[str, ...]) -> str:
        return next((choice for choice in choices if choice in grammemes), "")

    pos, case, person = first(_PARTS_OF_SPEECH), first(CASES), first(PERSONS)
    gender = first(("plur", *GENDERS))
    number = "plur" if gender == "plur" else "sing"
    if pos in ("NOUN", "ADJF") and not case:
        case = "nomn"  # the dictionary leaves it off words with homonyms
    if case:
        slot = f"{case}.{number if pos == 'NOUN' else gender or number}"
    elif mood := first(_MOODS):
        slot = f"{mood}.{person}.{number}" if person else f"{mood}.{gender}"
    else:
        slot = ""
    return Grammar(pos, case, gender, person, grammemes, slot, bool(grammemes & _MARGINAL))


@lru_cache(maxsize=2_000)
def _cells(paradigm_id: int) -> list[tuple[str, str, Grammar]]:
    """The prefix, the ending and the grammar of each form."""
    forms = _dictionary().build_paradigm_info(paradigm_id)
    return [(prefix, ending, _grammar(tag)) for prefix, tag, ending in forms]


@lru_cache(maxsize=25_000)
def readings(word: str) -> tuple[Reading, ...]:
    """Every reading of a word, standard ones first."""
    word = word.lower()
    standard: list[Reading] = []
    marginal: list[Reading] = []
    for paradigm_id, index in known_words().get(word, ()):
        cells = _cells(paradigm_id)
        prefix, ending, grammar = cells[index]
        stem = word[len(prefix) : len(word) - len(ending)]
        lemma = cells[0][0] + stem + cells[0][1]
        if lemma not in _MASCULINE or grammar.gender != "femn":
            group = marginal if grammar.marginal else standard
            group.append(Reading(lemma, grammar, stem, paradigm_id))
    return (*standard, *marginal)


def paradigm(reading: Reading, *, marginal: bool = False) -> list[tuple[str, Grammar]]:
    """The standard forms of a reading's word, or all its forms."""
    return [
        (prefix + reading.stem + ending, grammar)
        for prefix, ending, grammar in _cells(reading.paradigm_id)
        if marginal or not grammar.marginal
    ]


@lru_cache(maxsize=1_000)
def inflections(word: str) -> dict[str, str]:
    """The form that a lower-case word takes in each slot."""
    forms: dict[str, str] = {}
    lexemes: dict[tuple[str, str], Reading] = {}
    for reading in readings(word):
        lexemes.setdefault((reading.lemma, reading.grammar.pos), reading)
    is_reflexive = word.endswith(("ся", "сь"))
    for reading in lexemes.values():
        variants: dict[str, list[str]] = {}
        for form, grammar in paradigm(reading):
            if grammar.slot and form.endswith(("ся", "сь")) == is_reflexive:
                variants.setdefault(grammar.slot, []).append(form)
        for slot, own in variants.items():
            # Both reflexive suffixes are right, so keep the writer's.
            alike = [form for form in own if is_reflexive and form[-1] == word[-1]]
            forms.setdefault(slot, usual_form(alike or own, slot.partition(".")[0]))
    return forms


def usual_form(variants: Sequence[str], case: str) -> str:
    """Of a slot's variants, the one that people write most."""
    if len(variants) == 1:
        return variants[0]
    # The locative in -у looks commoner than it is, for it is also the dative.
    in_i = [form for form in variants if case == "loct" and form[-1] in "ії" and form[-2] != "в"]
    return variants[0] if case == "voct" else max(in_i or variants, key=lambda f: (zipf(f), len(f)))


def lemmas(word: str) -> tuple[str, ...]:
    return tuple({reading.lemma: None for reading in readings(word)})


def known_words() -> RecordDAWG:
    return _dictionary().words
