"""The slips that Ukrainian writers make. Hunspell's own suggestions take 400 ms a word."""

import re
from collections.abc import Iterator
from functools import lru_cache

from gec_grpc.languages.dictionary import MAX_WORD_LENGTH
from gec_grpc.languages.keyboard import Keyboard
from gec_grpc.languages.language import Typos
from gec_grpc.languages.uk.dictionary import DICTIONARY, forms, is_spelled, zipf
from gec_grpc.languages.uk.features import VOWELS
from gec_grpc.languages.uk.morphology import known_words
from gec_grpc.languages.uk.stems import split_ending

_LETTERS = "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя"
_CHECKED = re.compile(rf"[а-яёієїґ][а-яёієїґ'-]{{1,{MAX_WORD_LENGTH}}}")
_KEYBOARD = Keyboard("йцукенгшщзхї", "фівапролджє", "ячсмитьбю")
_SOUND_ALIKE = {
    "vowel": ("иі", "еи", "еє", "ії", "еі", "ао", "оі", "ая", "ую", "ий", "ій", "оу", "ео"),
    "consonant": ("зс", "гґ", "гх", "дт", "бп", "шщ", "жш", "чщ", "чш", "ву", "вф"),
    "russian": ("ыи", "ыі", "эе", "эє", "ъї"),
}
_CONFUSED = {frozenset(pair): kind for kind, pairs in _SOUND_ALIKE.items() for pair in pairs}
# Spellings by ear, which are more than one keystroke from the word.
_BY_EAR = (
    ("ця", "ться"), ("цця", "ться"), ("тця", "ться"), ("сся", "шся"), ("шч", "щ"), ("сч", "щ"),
    ("ь", "'"), ("ъ", "'"), ("ё", "ьо"), ("ё", "йо"), ("йе", "є"), ("йі", "ї"), ("йа", "я"),
    ("ьа", "я"), ("хв", "ф"), ("ф", "хв"), ("цьк", "тськ"), ("ск", "ськ"), ("цк", "цьк"),
)  # fmt: skip
_SPELLING_SLIPS = ("double", "apostrophe", "soft_sign")
_CLITICS = {
    "не": "split_negation",
    **dict.fromkeys(("на", "до", "за", "по", "від", "без", "при", "про", "для", "під"), "split"),
    **dict.fromkeys(("в", "у", "з", "і", "а", "я", "що", "як", "це", "так", "все"), "split"),
}
_LOOK_ALIKES = str.maketrans("aceiïopxyABCEHIÏKMOPTX", "асеіїорхуАВСЕНІЇКМОРТХ")
_CYRILLIC = re.compile("[а-яієїґ]", re.IGNORECASE)
_LATIN = re.compile("[A-Za-zïÏ]")
_COMMON_ENDINGS = ("", "а", "у", "и", "і", "ів", "ом", "ою", "ах", "ами", "ий", "ого", "ти", "в")


def _substitution_kind(old: str, new: str) -> str:
    if kind := _CONFUSED.get(frozenset((old, new))):
        return kind
    if _KEYBOARD.are_neighbours(old, new):
        return "next_key"
    return "other_vowel" if old in VOWELS and new in VOWELS else "other_letter"


def _letter_kind(letter: str, left: str, right: str) -> str:
    if letter in (left[-1:], right[:1]):
        return "double"
    return {"'": "apostrophe", "ь": "soft_sign", "-": "hyphen"}.get(letter, "letter")


def _listed(texts: list[str]) -> list[str]:
    """The spelling dictionary also has words too rare for anyone to have meant."""
    common, known = DICTIONARY.common_words, known_words()
    spelled = filter(forms().__contains__, texts)
    return [text for text in spelled if text in common or text in known]


@lru_cache(maxsize=10_000)
def _next_letters(start: str) -> str:
    """What follows `start` in some word."""
    goes_on = forms().has_keys_with_prefix
    return "".join([letter for letter in _LETTERS + "'-" if goes_on(start + letter)])


def _candidates(word: str) -> Iterator[tuple[str, str]]:
    if is_spelled(word.title()):
        yield word.title(), "capital"
    for text in _listed([word.replace(old, new) for old, new in _BY_EAR if old in word]):
        yield text, "by_ear"
    for i in range(len(word) + 1):
        left, right = word[:i], word[i:]
        for text, kind in _slips(left, right):
            # A stray key at either end is more often another word than a typo.
            edge = " first" if not left else " last" if len(right) < 2 else ""
            if not text.startswith("пів'"):  # listed, but spelt apart since 2019
                yield text, kind if kind.endswith(_SPELLING_SLIPS) else kind + edge
        if left and len(right) > 1 and zipf(right) > 2 and is_spelled(right):
            if left in _CLITICS:
                yield f"{left} {right}", _CLITICS[left]
            elif min(len(left), len(right)) > 2 and zipf(left) > 3 and is_spelled(left):
                yield f"{left} {right}", "split_words"
        if right[:1] not in _next_letters(left):
            break  # no later slip can make a word of this start


def _slips(left: str, right: str) -> Iterator[tuple[str, str]]:
    """The listed words that differ by one keystroke between `left` and `right`."""
    letters = _next_letters(left)
    for text in _listed([left + letter + right for letter in letters]):
        if text[0] not in "'-" and text[-1] != "-":
            yield text, f"missing_{_letter_kind(text[len(left)], left, right)}"
    if not right:
        return
    old, rest = right[0], right[1:]
    for text in _listed([left + rest]):
        yield text, f"extra_{_letter_kind(old, left, rest)}"
    for text in _listed([left + rest[0] + old + rest[1:]] if rest else []):
        yield text, "swapped"
    for text in _listed([left + letter + rest for letter in letters.rstrip("'-")]):
        yield text, _substitution_kind(old, text[len(left)])


def _signs_of_real_word(word: str) -> dict[str, float]:
    # People inflect a new word, so its other forms are in use too, and as unlisted as it is.
    stem = split_ending(word)[0]
    siblings = {stem + ending for ending in _COMMON_ENDINGS} - {word}
    in_use = sum(form in DICTIONARY.frequencies and not is_spelled(form) for form in siblings)
    return {
        "siblings": min(in_use, 4) / 4,
        "in_morphology": float(word in known_words()),
        "hyphenated": float("-" in word),
        "foreign_letter": float(bool(re.search("[ыэъё]", word))),
    }


def _unmix(word: str) -> str:
    if not _LATIN.search(word):
        return word
    # One part of a compound may be all Latin, as in "IT-фахівець".
    parts = word.split("-")
    return "-".join(p.translate(_LOOK_ALIKES) if _CYRILLIC.search(p) else p for p in parts)


TYPOS = Typos(
    common_words=lambda: DICTIONARY.common_words,
    is_checked=lambda word: bool(_CHECKED.fullmatch(word)),
    candidates=_candidates,
    signs_of_real_word=_signs_of_real_word,
    unmix=_unmix,
    zipf=zipf,
)
