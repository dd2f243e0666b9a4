"""Ranks what an unlisted word may stand for, against the chance that it is a real word."""

import json
import math
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from gec_grpc.languages.language import Typos

WEIGHTS_FILE = "weights.json"
Features = dict[str, float]


def describe_options(word: str, typos: Typos) -> list[tuple[str, Features]]:
    """The features of leaving a lower-case word alone, and then of each candidate."""
    own = typos.zipf(word)
    shortness = 4 / max(len(word), 2)
    alone = {"alone": 1.0, "own_zipf": own, "unseen": float(not own), "shortness": shortness}
    options = [(word, alone | typos.signs_of_real_word(word))]
    for text, kind in dict(reversed(list(typos.candidates(word)))).items():
        zipf = min(map(typos.zipf, text.lower().split()))
        # A typo is rarer than the word that it stands for.
        rarer = float(" " not in text and zipf < own)
        options.append((text, {"zipf": zipf, "rarer": rarer} | dict.fromkeys(kind.split(), 1.0)))
    return options


class Suggester:
    """A conditional logit model, which `gec-grpc train speller` fits."""

    def __init__(self, folder: Path, typos: Typos) -> None:
        self._weights: Mapping[str, float] = json.loads((folder / WEIGHTS_FILE).read_bytes())
        self._typos = typos
        self.suggest = lru_cache(maxsize=5_000)(self._suggest)

    def _suggest(self, word: str) -> tuple[tuple[str, float], ...]:
        """Up to five candidates with their probabilities, best first."""
        odds = {
            text: math.exp(sum(self._weights.get(name, 0) * x for name, x in features.items()))
            for text, features in describe_options(word, self._typos)
        }
        total = sum(odds.values())
        del odds[word]
        return tuple(
            (text, odds[text] / total) for text in sorted(odds, key=lambda t: -odds[t])[:5]
        )
