"""Families of word forms, also for words that the dictionaries lack."""

import re

from gec_grpc.languages.uk.dictionary import zipf
from gec_grpc.languages.uk.morphology import lemmas, paradigm, readings

_ENDINGS = """
    а я у ю и і ї о е є ь й ом ем єм ові еві єві ою ею єю ів їв ей ам ям ами ями ах ях ий ій ого ому
    им ім ої их іх ими іми ього ьому ьої ьою ти тися в вся ла лася ло лося ли лися ть ться ш шся мо
    мося те теся еш єш емо ємо ете єте уть ють ить иш имо ите ять ать
""".split()  # noqa: SIM905
_ENDING_SET = frozenset(_ENDINGS)
_LONGEST_ENDING = max(map(len, _ENDINGS))
_MIN_STEM = 3
# Before -і, к, г and х turn into ц, з and с.
_HARD = {"ц": "к", "з": "г", "с": "х"}


def _splits(word: str) -> list[tuple[str, str]]:
    cuts = range(max(len(word) - _LONGEST_ENDING, _MIN_STEM), len(word))
    return [*((word[:i], word[i:]) for i in cuts if word[i:] in _ENDING_SET), (word, "")]


def split_ending(word: str) -> tuple[str, str]:
    return _splits(word)[0]


def word_keys(word: str) -> set[str]:
    """Two lower-case words are forms of one word if their keys meet."""
    if known := lemmas(word):
        return {word, *known}
    keys = set()
    for stem, ending in _splits(word):
        # The vowel of -ок and -ець drops out, and -увати turns into -ую.
        keys |= {stem, re.sub("(?<=...)(?:о(?=к$)|е(?=ц$))", "", stem), stem.removesuffix("ва")}
        if ending == "і" and stem[-1] in _HARD:
            keys.add(stem[:-1] + _HARD[stem[-1]])
    return keys


def _forms(lemma: str, *, marginal: bool) -> list[tuple[str, tuple[str, str, bool]]]:
    own = [reading for reading in readings(lemma) if reading.lemma == lemma][:1]
    return [
        (form, (grammar.pos, grammar.slot, "Impe" in grammar.grammemes))
        for reading in own
        for form, grammar in sorted(
            paradigm(reading, marginal=marginal), key=lambda f: f[1].marginal
        )
    ]


def pair_forms(wrong: str, right: str) -> dict[str, str]:
    targets = _forms(right, marginal=False)
    pairs: dict[str, str] = {}
    for form, cell in _forms(wrong, marginal=True):
        if options := [target for target, target_cell in targets if target_cell == cell]:
            best = max(options, key=lambda option: (not option.endswith("м"), zipf(option)))
            pairs.setdefault(form, form if wrong == right else best)  # "-мо" is the full ending
    return pairs
