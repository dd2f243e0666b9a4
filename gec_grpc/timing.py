"""Times the stages, for the metrics and for the trace of the request in hand."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def timed_stage(name: str) -> Iterator[None]:
    start = time.monotonic()
    try:
        yield
    finally:
        end = time.monotonic()
        metrics.STAGE_SECONDS.labels(name).observe(end - start)
        if (timeline := TIMELINE.get()) is not None:
            timeline.append(Step(name, start, end))
