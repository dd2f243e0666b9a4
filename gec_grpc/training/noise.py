"""Synthetic errors of the kinds that the tagger can mend."""

import random

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.text.tokens import is_word, match_case, tokenize

# Writers differ: some drop no commas, some drop them all.
_COMMA_LOSS_RATES = (0.0, 0.2, 0.4, 0.6, 1.0)
_EXTRA_COMMA = 0.012
_EXTRA_COMMA_AT_SHORT_WORD = 0.04
_EXTRA_DASH = 0.002
_DASH_LOSS = 0.3
_DASH_AS_HYPHEN = 0.35
_WRONG_FORM = 0.035
_WRONG_CAPITAL = 0.003
_LOST_CAPITAL = 0.03
_LOST_HYPHEN = 0.15
_ALTERNATION = 0.15


def corrupt(sentence: str, lexicon: Lexicon, rng: random.Random, *, euphony: bool) -> str:
    """Add errors. `euphony` is for text whose own euphony can be trusted."""
    comma_loss = rng.choice(_COMMA_LOSS_RATES)
    pieces: list[str] = []
    position, previous = 0, ""
    for text, start, end in tokenize(sentence):
        gap, new = sentence[position:start], text
        if text == "," and rng.random() < comma_loss:
            new = ""
        elif text == "—":
            chance = rng.random()
            if chance < _DASH_LOSS and previous:
                gap = new = ""
            elif chance > 1 - _DASH_AS_HYPHEN:
                new = rng.choice("---–")
        elif text[0].isalpha():
            if gap and previous and is_word(previous):
                gap = _stray_mark(previous, text, rng) + gap
            new = _corrupt_word(text, lexicon, rng, euphony)
        pieces += (gap, new)
        position, previous = end, text
    return "".join(pieces)


def _stray_mark(previous: str, word: str, rng: random.Random) -> str:
    # Stray commas gather around conjunctions and particles, which are short.
    short = 1 < len(word) <= 3 or word == "і" or 3 < len(previous) <= 5
    chance = rng.random()
    if chance < (_EXTRA_COMMA_AT_SHORT_WORD if short else _EXTRA_COMMA) / 2:
        return ","
    return " -" if chance > 1 - _EXTRA_DASH else ""


def _corrupt_word(word: str, lexicon: Lexicon, rng: random.Random, euphony: bool) -> str:
    lower = word.lower()
    if euphony and len(word) == 1 and rng.random() < _ALTERNATION:
        return match_case(dict(lexicon.alternations).get(lower, lower), word)
    if len(word) > 2 and rng.random() < _WRONG_FORM:
        return match_case(_neighbouring_form(lower, lexicon, rng), word)
    if "-" in word and rng.random() < _LOST_HYPHEN:
        return word.replace("-", " ")
    if word.istitle() and rng.random() < _LOST_CAPITAL:
        return lower
    return word.capitalize() if rng.random() < _WRONG_CAPITAL else word


def _neighbouring_form(word: str, lexicon: Lexicon, rng: random.Random) -> str:
    """A form that differs in one respect only, as real slips do."""
    forms = lexicon.inflections(word)
    own = [slot.split(".") for slot, form in forms.items() if form == word]
    if not own:
        return word
    parts = rng.choice(own)
    neighbours = [
        form
        for slot, form in forms.items()
        if form != word and _is_slip(parts, slot.split("."), "nomn.sing" in forms)
    ]
    return rng.choice(neighbours) if neighbours else word


def _is_slip(right: list[str], wrong: list[str], is_noun: bool) -> bool:
    if len(right) != len(wrong) or wrong[0] == "voct":
        return False
    if right[0] == "voct":
        return wrong == ["nomn", right[1]]
    differing = [i for i, part in enumerate(right) if part != wrong[i]]
    # Another tense, or another number of a noun, mostly makes another correct sentence.
    if len(right) == 3 or right[0] == "past":
        return len(differing) == 1 and differing != [0]
    return differing == [0] if is_noun else len(differing) == 1
