"""The form of a noun after a numeral."""

import re
from collections.abc import Iterator

from gec_grpc.languages.uk.morphology import Reading, lemmas, readings
from gec_grpc.languages.uk.syntax import cases, cells, find_head, inflect_phrase, rewrite, word_at
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

_FEMININE = {"два": "дві", "обидва": "обидві"}
_MASCULINE = {feminine: masculine for masculine, feminine in _FEMININE.items()}
_FEW = frozenset({*_FEMININE, *_MASCULINE, "три", "чотири"})
_MANY = re.compile(
    r"п'ять|шість|сім|вісім|дев'ять|десять|\w[\w']*дцять|\w[\w']*десят|сорок|дев'яносто|сто"
    r"|двісті|триста|чотириста|\w[\w']{2,5}сот|кілька|декілька"
)
_ENDS_OF_MANY = ("ть", "ім", "ят", "сорок", "сто", "сті", "ста", "сот", "кілька")
# A numeral after one of these may number it: "пункт два статті".
_LABELS = frozenset({"пункт", "підпункт", "абзац", "параграф", "розділ", "номер", "додаток"})
_ABOUT = ("з", "зо", "зі", "із")
_DIGITS = re.compile(r"[1-9]\d{0,2}")


def numeral_noun(passage: Passage) -> Iterator[Finding]:
    for index, word in enumerate(passage.words):
        if not ((in_digits := word.isdigit()) or word in _FEW or word.endswith(_ENDS_OF_MANY)):
            continue
        if in_digits and _is_count(passage, index):
            is_few = word[-1] in "234" and word[-2:-1] != "1"
            is_many = not is_few and (word[-1] != "1" or word[-2:] == "11")
        else:
            is_few, is_many = word in _FEW, bool(_MANY.fullmatch(word))
        if not (is_few or is_many) or (head := find_head(passage, index + 1)) is None:
            continue
        if _LABELS.intersection(lemmas(passage.word(index - 1))):
            continue
        # A singular modifier ends an ordinal: "двадцять п'ятого числа".
        modifiers = word_at(passage, index + 1).modifiers
        if modifiers and all(r.grammar.gender != "plur" for r in modifiers):
            continue
        nouns = word_at(passage, head).nouns
        # Digits may be an ordinal, and then the noun is singular: "до 5 години".
        if in_digits and any(r.grammar.gender != "plur" for r in nouns):
            continue
        if "gent" in cases(nouns) and _follows_its_noun(passage, index):
            continue
        yield from (_after_few if is_few else _after_many)(passage, index, head, nouns)


def _is_count(passage: Passage, index: int) -> bool:
    """Unlike a label, a year, or the end of a range or of a longer number."""
    before = passage.word(index - 1)
    is_label = before.isascii() or word_at(passage, index - 1).is_noun
    return bool(_DIGITS.fullmatch(passage.words[index])) and before.isalpha() and not is_label


def _follows_its_noun(passage: Passage, index: int) -> bool:
    """A rough count comes after its unit, and before what is measured: "літрів зо п'ять води"."""
    unit = index - 2 if passage.word(index - 1) in _ABOUT else index - 1
    return ("gent", "plur") in cells(word_at(passage, unit).nouns)


def _after_many(
    passage: Passage, index: int, head: int, nouns: tuple[Reading, ...]
) -> list[Finding]:
    plural = [r for r in nouns if (r.grammar.case, r.grammar.gender) == ("nomn", "plur")]
    if not plural or ("gent", "plur") in cells(nouns):
        return []
    forms = inflect_phrase(passage, index + 1, head, plural[0], "gent", "plur")
    return rewrite(passage, forms, index, head)


def _after_few(
    passage: Passage, index: int, head: int, nouns: tuple[Reading, ...]
) -> list[Finding]:
    numeral = passage.words[index]
    forms: dict[int, str | None] = {}
    if ("nomn", "plur") not in cells(nouns):
        noun = nouns[0]
        # Digits stand for any case, and some nouns keep the singular: "два громадянина".
        keeps_singular = noun.lemma.endswith("ин") or noun.grammar.gender == "neut"
        if numeral.isdigit() or keeps_singular or "gent" not in cases(nouns):
            return []
        forms = inflect_phrase(passage, head, head, noun, "nomn", "plur")
    genders = {r.grammar.gender for noun in nouns for r in _singular(noun)}
    if genders == {"femn"}:
        forms[index] = _FEMININE.get(numeral, numeral)
    elif genders and "femn" not in genders:
        forms[index] = _MASCULINE.get(numeral, numeral)
    return rewrite(passage, forms, index, head)


def _singular(noun: Reading) -> list[Reading]:
    return [r for r in readings(noun.lemma) if r.lemma == noun.lemma and r.grammar.gender != "plur"]
