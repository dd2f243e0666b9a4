"""Real text for the measurements, a clock, and their output."""

import random
import re
import time
from pathlib import Path

from ua_gec import Corpus

from gec_grpc.api import DEFAULT_OPTIONS
from gec_grpc.config import read_text


class Sentences:
    """A file's lines, or UA-GEC's sentences as they were written. None is handed out twice."""

    def __init__(self, path=None, lines=()):
        if path:
            lines = read_text(path).splitlines()
        elif not lines:
            written = (s for one in Corpus("train", "gec-only") for s in one.source_sentences)
            lines = (line for line in written if re.search("[а-я]", line))
        self._left = sorted({line.strip() for line in lines} - {""})
        random.Random(0).shuffle(self._left)

    def __len__(self):
        return len(self._left)

    def take(self, count):
        taken, self._left = self._left[:count], self._left[count:]
        assert len(taken) == count
        return taken


def seconds(call, *arguments):
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def stream(client, texts, options=DEFAULT_OPTIONS):
    for _, answer in client.correct_stream(texts, options):
        if isinstance(answer, Exception):
            raise answer
        assert not any("unavailable" in part.reason for part in answer.skipped)


def peak_megabytes(gateway):
    status = Path(f"/proc/{gateway.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def report(name, value, unit):
    print(f"{name:<56}{value:>9.1f} {unit}", flush=True)
