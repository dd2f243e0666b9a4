"""The slips that writers of English make. Hunspell's own suggestions take 400 ms a word."""

import random
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

from gec_grpc.languages.dictionary import MAX_WORD_LENGTH
from gec_grpc.languages.en.dictionary import DICTIONARY, is_spelled, zipf
from gec_grpc.languages.en.words import FUNCTION_WORDS, listed
from gec_grpc.languages.keyboard import Keyboard
from gec_grpc.languages.language import Typos

_VOWELS = "aeiouy"
_CHECKED = re.compile(rf"[a-z][a-z']{{1,{MAX_WORD_LENGTH}}}")
_KEYBOARD = Keyboard("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = [set(pair) for pair in listed("cs ck sz gj dt bp fv vw mn lr ct st qc")]
# Towards a word's consonants as they sound.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"ph", "f"), (r"[tcs]i(?=[ao])|sh|ch", "s"), (r"c(?=[eiy])|z", "s"), (r"[cq]", "k"),
        (r"x", "ks"), (r"gh|^k(?=n)|^w(?=r)|(?<=.)[hw']", ""), (r"d?g(?=[eiy])", "j"),
        (r"(?<=.)[aeiouy]", ""), (r"^[aeiou]", "a"), (r"(.)\1+", r"\1"),
    )
]  # fmt: skip
_FIRST_LETTERS = ("aeiou", "cks", "fp", "gj", "nk", "rw", "hw")
# A writer may use these, but must not be given one by a guess.
_OFFENSIVE = re.compile(
    r"fuck|shit|cunt|bitch|whore|slut|nigg|fagg|^(?:fag|dick|cock|tit|twat|wank(?:er)?|porn|rape|retard"
    r"|kike|spic|chink|coon|arse|ass(?:hole)?|piss|puss(?:y|ie))(?:s|es|d|ed|ing)?$"
)
_MIN_ZIPF = 1.8
_MIN_NAME_ZIPF = 3.6
# A shorter word has too many others within two slips, unless they sound the same.
_ROOM_FOR_TWO_SLIPS = 5
_AFFIXES = re.compile(
    r"(?:un|re|non|pre|post|anti|co|de|sub|over|under|multi|micro|inter|super|e)(?P<stem>\w{4,})"
    r"|(?P<base>\w{4,}?)(?:s|ers?|y|ish|ness|less|like|able|ify|ed|ing|ists?|ism)"
)
_LOOK_ALIKES = str.maketrans("асеіорхуАВСЕНІКМОРТХ", "aceiopxyABCEHIKMOPTX")


def misspell(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word))
    left, letter, right = word[:at], word[at], word[at + 1 :]
    other = rng.choice(_VOWELS if letter in _VOWELS else ascii_lowercase)
    swapped = right[:1] + letter + right[1:]
    return left + rng.choice(
        (right, other + right, letter + other + right, letter * 2 + right, swapped)
    )


@lru_cache(maxsize=20_000)
def _sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


class _Shelf(NamedTuple):
    """The common words and names that start with one letter, as they are written."""

    words: list[str]
    lengths: NDArray[np.int8]
    letters: NDArray[np.uint32]


def _letter_bits(word: str) -> int:
    return sum({1 << ord(letter) % 32 for letter in word})


@cache
def _shelf(letter: str) -> _Shelf:
    known = DICTIONARY.common_words
    words = dict.fromkeys(word for word in known.keys(letter) if zipf(word) >= _MIN_ZIPF)
    names = (name for name in known.keys(letter.upper()) if name.lower() not in words)
    both = [*words, *(name for name in names if zipf(name.lower()) >= _MIN_NAME_ZIPF)]
    letters = np.array([_letter_bits(word.lower()) for word in both], np.uint32)
    return _Shelf(both, np.array([*map(len, both)], np.int8), letters)


def _within(word: str, letter: str, slips: int) -> list[str]:
    """A sieve: one slip adds at most one letter to a word, and takes at most one away."""
    shelf, own = _shelf(letter), np.uint32(_letter_bits(word))
    gained, lost = np.bitwise_count(shelf.letters & ~own), np.bitwise_count(own & ~shelf.letters)
    # Of the slips, those that change the length cannot both add and take away.
    growth = shelf.lengths - np.int8(len(word))
    least = np.maximum(gained - np.minimum(growth, 0), lost + np.maximum(growth, 0))
    return [*map(shelf.words.__getitem__, np.flatnonzero(least <= slips).tolist())]


def _neighbours(word: str) -> Iterator[tuple[str, int]]:
    """Listed words within three slips. One that starts unlike the word is within one."""
    alike = {word[0]}.union(*(group for group in _FIRST_LETTERS if word[0] in group))
    for letter in sorted(alike):
        most = 1 + (letter == word[0]) + (len(word) > 3)
        written = _within(word, letter, most)
        choices = [*map(str.lower, written)]
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=most, limit=40)
        yield from ((written[index], int(distance)) for _, distance, index in near)
    starts = [letter + rest for letter in ascii_lowercase for rest in (word, word[1:])]
    starts += (word[1:], word[1] + word[0] + word[2:])
    listed = filter(DICTIONARY.common_words.__contains__, starts)
    yield from ((text, 1) for text in listed if len(text) > 1)


def _letter_kind(word: str, at: int) -> str:
    letter = word[at]
    if letter in (word[at - 1 : at], word[at + 1 : at + 2]):
        return "double"
    return "apostrophe" if letter == "'" else "vowel" if letter in _VOWELS else "letter"


def _slips(word: str, meant: str, distance: int) -> Iterator[str]:
    if sorted(word) == sorted(meant):
        yield "swapped" if distance == 1 else "shuffled"
        return
    for step in Levenshtein.editops(word, meant):
        action, here, there = step.tag, step.src_pos, step.dest_pos
        if action == "insert":
            yield f"missing_{_letter_kind(meant, there)}"
        elif action == "delete":
            yield f"extra_{_letter_kind(word, here)}"
        elif (pair := {word[here], meant[there]}) <= set(_VOWELS):
            yield "vowel"
        elif pair in _SOUND_ALIKE:
            yield "consonant"
        else:
            yield "next_key" if _KEYBOARD.are_neighbours(*pair) else "other_letter"


def _candidates(word: str) -> Iterator[tuple[str, str]]:
    if is_spelled(word.capitalize()):
        yield word.capitalize(), "capital"
    sound = _sound(word)
    for text, distance in _neighbours(word):
        sounds_alike = _sound(meant := text.lower()) == sound
        is_far = not sounds_alike and distance > 1 + (len(word) >= _ROOM_FOR_TWO_SLIPS)
        if is_far or _OFFENSIVE.search(meant):
            continue
        slips = list(_slips(word, meant, distance))
        signs = {
            f"distance_{distance}{'_short' if len(word) < 7 else ''}": True,
            "same_sound": sounds_alike,
            "first": meant[0] != word[0],
            "last": meant[-1] != word[-1],
            "name": text != meant,
        }
        twice = [f"again_{slip}" for slip in set(slips) if slips.count(slip) > 1]
        yield text, " ".join((*slips, *twice, *(name for name, holds in signs.items() if holds)))
    for cut in range(1, len(word)):
        parts = word[:cut], word[cut:]
        if all(
            p in FUNCTION_WORDS or (len(p) > 2 and zipf(p) > 3 and is_spelled(p)) for p in parts
        ):
            yield " ".join(parts), "split" if FUNCTION_WORDS.intersection(parts) else "split_words"


def _signs_of_real_word(word: str) -> dict[str, float]:
    derived = _AFFIXES.fullmatch(word)
    return {
        "derived": float(bool(derived and is_spelled(derived["stem"] or derived["base"]))),
        "acronym": float(is_spelled(word.upper())),
        "apostrophe": float("'" in word),
        "vowelless": float(set(word).isdisjoint(_VOWELS)),
        # People inflect a new word, so its other number is in use too.
        "siblings": zipf(word[:-1] if word.endswith("s") else f"{word}s")
        * (not is_spelled(word.removesuffix("s")) and not is_spelled(f"{word}s")),
    }


def _is_checked(word: str) -> bool:
    """Everyday acronyms are often written small: "ok", "tv"."""
    if not _CHECKED.fullmatch(word):
        return False
    return word in DICTIONARY.common_words or not (
        zipf(word) > 4.4 and is_spelled(word.upper()) and not is_spelled(word.capitalize())
    )


def _unmix(word: str) -> str:
    if word.isascii() or not re.search("[A-Za-z]", word):
        return word
    unmixed = word.translate(_LOOK_ALIKES)
    return unmixed if unmixed.isascii() else word


TYPOS = Typos(
    common_words=lambda: DICTIONARY.common_words,
    is_checked=_is_checked,
    candidates=_candidates,
    signs_of_real_word=_signs_of_real_word,
    unmix=_unmix,
    zipf=zipf,
)
