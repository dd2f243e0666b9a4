"""Swaps words for others of the same grammar, so that a student meets today's vocabulary."""

import random
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate

from wordfreq import get_frequency_dict

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging.vocabulary import feature_sets
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.tokens import match_case, tokenize

# Commoner words carry the sentence's structure.
_MAX_FREQUENCY = 1e-4
# Flattens the frequencies, for the sake of the rarer words.
_FLATTENING = 0.6
_MIN_FREQUENCY = 4e-7


def common_words(language: str, lexicon: Lexicon) -> dict[str, float]:
    """Well-spelt words, each with its share of today's text."""
    frequencies = get_frequency_dict(language).items()
    return {w: f for w, f in frequencies if f >= _MIN_FREQUENCY and lexicon.is_spelled(w)}


class Variation:
    def __init__(self, frequencies: Mapping[str, float], lexicon: Lexicon) -> None:
        groups: defaultdict[str, list[str]] = defaultdict(list)
        for word, frequency in frequencies.items():
            if frequency < _MAX_FREQUENCY and lexicon.inflections(word):
                groups[feature_sets(word, False, lexicon)[0]].append(word)
        self._peers: dict[str, tuple[list[str], list[float]]] = {}
        for words in groups.values():
            weights = list(accumulate(frequencies[word] ** _FLATTENING for word in words))
            self._peers |= dict.fromkeys(words, (words, weights))

    def vary(self, sentence: str, share: float, rng: random.Random) -> str:
        swaps = []
        for text, start, end in tokenize(sentence):
            if rng.random() < share and (peers := self._peers.get(text.lower())):
                (word,) = rng.choices(peers[0], cum_weights=peers[1])
                swaps.append((start, end, match_case(word, text)))
        return apply_edits(sentence, swaps)
