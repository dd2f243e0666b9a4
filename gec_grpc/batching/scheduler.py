"""Chooses what goes into the next batch. No threads, no I/O and no clock of its own."""

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import cycle

from gec_grpc.api import Priority

_SMALL, _LARGE, _BULK = range(3)
# Whose turn it is to start a batch. A lane with no work passes.
_TURNS = (_SMALL, _LARGE, _SMALL, _LARGE, _SMALL, _LARGE, _SMALL, _BULK)
_LOOK_AHEAD = 96


class Job[Item, Result]:
    """The sentences of one request."""

    def __init__(
        self,
        items: Sequence[Item],
        lengths: Sequence[int],
        priority: Priority = Priority.INTERACTIVE,
        deadline: float = math.inf,
    ) -> None:
        self.items = items
        self.lengths = lengths
        self.priority = priority
        self.deadline = deadline
        self.waiting = sorted(range(len(items)), key=lengths.__getitem__)
        self.results: dict[int, Result] = {}
        self.future: Future[list[Result]] = Future()
        self.queued_at: float | None = None

    @property
    def next_length(self) -> int:
        return self.lengths[self.waiting[-1]]


class Scheduler[Item, Result]:
    def __init__(self, batch_tokens: int) -> None:
        self._budget = batch_tokens
        self._lanes: tuple[deque[Job[Item, Result]], ...] = (deque(), deque(), deque())
        self._turns = cycle(_TURNS)
        self.waiting = 0
        # Expired and cancelled jobs, for the caller to collect.
        self.dropped: list[Job[Item, Result]] = []

    def add(self, job: Job[Item, Result]) -> None:
        interactive = _SMALL if sum(job.lengths) <= self._budget else _LARGE
        self._lanes[_BULK if job.priority == Priority.BULK else interactive].append(job)
        self.waiting += len(job.waiting)

    def next_batch(self, now: float) -> list[tuple[Job[Item, Result], int]]:
        """Start from the job whose turn it is, and fill up with sentences of like length."""
        if not self.waiting:
            return []
        lane = next(self._lanes[turn] for turn in self._turns if self._lanes[turn])
        jobs = [lane.popleft() for _ in range(min(len(lane), _LOOK_AHEAD))]
        live = self._keep_live(jobs, now)
        if not live:
            return []
        first = live[0]
        length = first.next_length
        batch: list[tuple[Job[Item, Result], int]] = []
        longest = 0
        for job in sorted(live, key=lambda job: abs(math.log(job.next_length / length))):
            while job.waiting:
                padded = max(longest, job.next_length)
                if batch and padded * (len(batch) + 1) > self._budget:
                    break
                batch.append((job, job.waiting.pop()))
                longest = padded
        self.waiting -= len(batch)
        lane.extendleft(job for job in reversed(live[1:]) if job.waiting)
        if first.waiting:
            lane.append(first)
        return batch

    def _keep_live(self, jobs: list[Job[Item, Result]], now: float) -> list[Job[Item, Result]]:
        live = []
        for job in jobs:
            if job.future.done() or job.deadline <= now:
                self.waiting -= len(job.waiting)
                self.dropped.append(job)
            else:
                live.append(job)
        return live
