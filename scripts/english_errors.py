"""Puts simple errors into English sentences, to try a decoder's recipe where no corpus is at hand.

Usage: python scripts/english_errors.py SOURCE TARGET < CLEAN_SENTENCES
"""

import random
import sys
from pathlib import Path

CONFUSED = "a an the|is are|was were|has have|does do|this these|in on at|to for|than then"
GROUPS = {word: group.split() for group in CONFUSED.split("|") for word in group.split()}
# About half of the sentences get an error.
RATE = 0.035


def with_error(word, rng):
    if word in GROUPS:
        return rng.choice([other for other in GROUPS[word] if other != word])
    if len(word) > 4 and word.endswith((",", "s")):
        return word[:-1]
    if len(word) > 4 and word.isalpha() and word.islower():
        at = rng.randrange(1, len(word) - 1)
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return f"{word} {word}" if word.isalpha() and word.islower() else word


def main():
    rng = random.Random(0)
    targets = [line.strip() for line in sys.stdin if line.strip()]
    sources = [
        " ".join(with_error(w, rng) if rng.random() < RATE else w for w in text.split())
        for text in targets
    ]
    for path, lines in zip(sys.argv[1:], (sources, targets), strict=True):
        Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
