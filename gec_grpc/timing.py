"""Times the stages, for the metrics and for the trace of the request in hand."""

import time
from contextvars import ContextVar
from typing import NamedTuple

from gec_grpc import metrics


class Step(NamedTuple):
    name: str
    # By `time.monotonic`.
    start: float
    end: float


# Where the steps are collected, if anyone wants them.
TIMELINE: ContextVar[list[Step] | None] = ContextVar("timeline", default=None)


class timed_stage:
    """A class, since a generator's context manager costs more."""

    __slots__ = ("_name", "_start")

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        self._start = time.monotonic()

    def __exit__(self, *_: object) -> None:
        end = time.monotonic()
        metrics.series(metrics.STAGE_SECONDS, self._name).observe(end - self._start)
        if (timeline := TIMELINE.get()) is not None:
            timeline.append(Step(self._name, self._start, end))
