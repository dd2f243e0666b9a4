"""Real text for the measurements, and their output."""

import random
import re

from ua_gec import Corpus


class Sentences:
    """UA-GEC's sentences as their authors wrote them. None is handed out twice."""

    def __init__(self):
        lines = (s.strip() for one in Corpus("train", "gec-only") for s in one.source_sentences)
        self._left = sorted({line for line in lines if re.search("[а-я]", line)})
        random.Random(0).shuffle(self._left)

    def __len__(self):
        return len(self._left)

    def take(self, count):
        taken, self._left = self._left[:count], self._left[count:]
        assert len(taken) == count
        return taken


def report(name, value, unit):
    print(f"{name:<56}{value:>9.1f} {unit}", flush=True)
