"""Writes a corpus for `gec-grpc train speller`: real misspellings, and unlisted real words.

Usage: python scripts/english_typos.py CODESPELL_DICTIONARY SOURCE TARGET < SENTENCES
"""

import random
import re
import sys
from pathlib import Path

from rapidfuzz.distance import OSA

from gec_grpc.config import read_text
from gec_grpc.languages.en.dictionary import is_spelled, zipf

TYPOS = 10_000
# The list comes from programmers' typing. Learners go further astray, and in commoner words.
FAR_WEIGHT = 3


def main():
    listing, *paths = sys.argv[1:]
    pairs = re.findall(r"^([a-z]+)->([a-z' ]+)(?:,|$)", read_text(listing), re.MULTILINE)
    pairs = [pair for pair in pairs if not is_spelled(pair[0]) and zipf(pair[1].split()[0]) > 2]
    # A misspelling that people write often is drawn often.
    weights = [
        10 ** (zipf(right.split()[0]) / 4 + zipf(wrong) / 4)
        * (FAR_WEIGHT if OSA.distance(wrong, right) > 1 else 1)
        for wrong, right in pairs
    ]
    drawn = random.Random(0).choices(pairs, weights, k=TYPOS)
    wrong = {word for word, _ in pairs}
    real = {
        w
        for w in re.findall(r"(?<![\w'-])[a-z]{2,}(?![\w'-])", sys.stdin.read())
        if not is_spelled(w)
    }
    drawn += [(word, word) for word in sorted(real - wrong)]
    for path, words in zip(paths, zip(*drawn, strict=True), strict=True):
        Path(path).write_text("".join(f"{word}\n" for word in words), encoding="utf-8")


if __name__ == "__main__":
    main()
