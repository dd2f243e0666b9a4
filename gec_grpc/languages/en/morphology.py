"""Paradigms from LemmInflect, as hatch_build.py leaves them. Slots have Penn Treebank names."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from dawg import IntDAWG

from gec_grpc.languages.en import words
from gec_grpc.languages.en.dictionary import LEXICONS, is_spelled, zipf

NOUN, VERB, ADJECTIVE = "N", "V", "J"
# A noun whose plural is so much rarer, in Zipf units, is seldom counted.
_MASS_GAP = 1.6
# A form so much rarer than the right one is a mistake, though the British dictionary has "womans".
_MISTAKE_GAP = 2.2
# Rarer words are left to the speller.
_COMMON_ZIPF = 4
_REGULAR = re.compile(r"([a-z]{2,}?)(ed|e?s)")
_BEFORE_A_VERB = words.SUBJECTS | words.AUXILIARIES | {"to", "not", "also", "never", "people"}
_BEFORE_A_NOUN = (words.DETERMINERS | words.PREPOSITIONS | words.NUMERALS) - {"to", "that"}


class Paradigm(NamedTuple):
    part: str
    lemma: str
    forms: dict[str, str]


@cache
def _stored() -> tuple[IntDAWG, list[str]]:
    lines = (LEXICONS / "paradigms.txt").read_text(encoding="utf-8").split("\n")
    return IntDAWG().load(str(LEXICONS / "paradigms.dawg")), lines


@lru_cache(maxsize=10_000)
def paradigms(word: str) -> tuple[Paradigm, ...]:
    """Those that hold a lower-case word, the likeliest first."""
    (index, lines), found = _stored(), []
    for text in lines[index[word]].split("|") if word in index else ():
        forms = dict(cell.split("=") for cell in text.split())
        found.append(Paradigm(text[0], next(iter(forms.values())), forms))
    return tuple(found)


def lemmas(word: str) -> tuple[str, ...]:
    own = paradigms(word) or paradigms(word.removesuffix("'s"))
    return tuple(dict.fromkeys(paradigm.lemma for paradigm in own))


def inflections(word: str) -> dict[str, str]:
    return {slot: form for one in reversed(paradigms(word)) for slot, form in one.forms.items()}


def slots_of(word: str, paradigm: Paradigm) -> list[str]:
    return [slot for slot, form in paradigm.forms.items() if form == word]


def is_mass(paradigm: Paradigm) -> bool:
    plural = paradigm.forms.get("NNS", "")
    return paradigm.part == NOUN and zipf(plural) < zipf(paradigm.lemma) - _MASS_GAP


def regular_form(lemma: str, ending: str) -> str:
    """A plural or a past, as if the word were regular."""
    return lemma + ending.removeprefix("e" if lemma.endswith("e") else "")


@lru_cache(maxsize=10_000)
def irregular_forms(word: str) -> tuple[str, ...]:
    """For a regular form that English lacks, such as "childs" or "writed": the right plural, or
    the right past and participle."""
    if word.endswith("s") and word[:-1] in words.UNCOUNTABLE:
        return (word[:-1],)
    if not (match := _REGULAR.fullmatch(word)):
        return ()
    stem, ending = match.groups()
    for lemma in (stem + "e" * ending.startswith("e"), stem, re.sub(r"(.)\1$", r"\1", stem)):
        forms = inflections(lemma) if zipf(lemma) > _COMMON_ZIPF else {}
        if ending.endswith("d"):
            past = forms.get("VBD", "ed"), forms.get("VBN", "ed")
            if forms.get("VB") == lemma and not (past[0].endswith("ed") or is_spelled(word)):
                return past
        elif forms.get("NN") == lemma and word == f"{lemma}s":
            plural = forms.get("NNS", word)
            # "companys" may as well be "company's".
            is_irregular = not plural.startswith(lemma.removesuffix("y")) or plural.endswith("en")
            if is_irregular and zipf(word) < zipf(plural) - _MISTAKE_GAP:
                return (plural,)
    return ()


def likeliest(word: str, previous: str) -> Paradigm | None:
    """A guess from the word before, which is right often enough to name an error or to make one."""
    own = paradigms(word)
    before = paradigms(previous)
    if previous in _BEFORE_A_VERB and previous not in words.BE | words.HAVE:
        wanted = VERB
    elif previous in _BEFORE_A_NOUN or (before and slots_of(previous, before[0]) == ["JJ"]):
        wanted = NOUN + ADJECTIVE
    else:
        wanted = ""
    return next((one for one in own if one.part in wanted), own[0] if own else None)


def describe(word: str) -> tuple[list[str], list[str]]:
    """The coarse and the fine features of a word. Changing them needs a new model."""
    lower = word.lower()
    if not (lower.isascii() and lower[0].isalnum()):
        return [], []
    own = paradigms(lower)
    coarse = [words.article_for(lower), *(f"mostly:{one.part}" for one in own[:1])]
    if not is_spelled(word):
        coarse.append("unlisted")
    if lower.endswith("'s"):
        coarse.append("possessive")
    fine = {slot for paradigm in own for slot in slots_of(lower, paradigm)}
    return coarse, sorted(fine | {"mass" for paradigm in own if is_mass(paradigm)})
