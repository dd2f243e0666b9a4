"""Texts that are nothing like prose, of any length, for the tests and the benchmark."""

import random

LETTERS = "абвгдеєжзиіїйклмнопрстуфхцчшщьюя"
WORDS = "я знаю що наш новий сусід каже коли дощ іде у місті а ми читаємо книгу про те як"


def _drawn(pieces, separator=""):
    return lambda rng, size: separator.join(rng.choices(pieces, k=size))


def _unknown_words(rng, size):
    return " ".join("".join(rng.choices(LETTERS, k=rng.randint(4, 12))) for _ in range(size // 4))


KINDS = {
    "one endless word": _drawn(LETTERS),
    "no sentence ends": _drawn(WORDS.split(), " "),
    "only punctuation": _drawn(".,!?;:—-()«»\"'…"),
    "only combining marks": _drawn("\u0300\u0301\u0306\u0308\u0327\u0334"),
    "only unknown words": _unknown_words,
    "one endless Latin word": _drawn("abcdefghijklmnopqrstuvwxyz"),
    "one word of hyphens": _drawn(LETTERS, "-"),
    "one endless number": _drawn("0123456789", "."),
    "only full stops": _drawn("."),
    "only spaces": _drawn(" \t\u00a0"),
    "only emoji": _drawn("🎉😀👍\u200d"),
    "a letter a line": _drawn(LETTERS, "\n"),
    "tiny sentences": _drawn(
        [f"{a.upper()}{b}{c}!" for a in LETTERS for b in "аоі" for c in "хй"], " "
    ),
}


def awkward_text(kind, size, seed=0):
    return KINDS[kind](random.Random(seed), size)[:size]
