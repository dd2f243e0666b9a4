"""Chooses what goes into the next batch. No threads, no I/O and no clock of its own."""

import math
from bisect import insort
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import cycle

from gec_grpc.batching.lanes import Lane
from gec_grpc.timing import TIMELINE

# Whose turn it is to start a batch. A lane with no work passes.
_TURNS = [
    turn for other in (*(Lane.LARGE, Lane.BACKLOG) * 3, Lane.BULK) for turn in (Lane.SMALL, other)
]
# A batch is picked from the first jobs of a lane: enough to fill this many batches.
_LOOK_AHEAD = 8
# A small request shares the cores with running batches, so those shrink for a while after one.
_COURTESY_SECONDS = 2.0
_COURTESY_SHARE = 0.125
_SWEEP_SECONDS = 1.0


class Job[Item, Result]:
    """The sentences of one request."""

    def __init__(
        self,
        items: Sequence[Item],
        lengths: Sequence[int],
        lane: Lane = Lane.SMALL,
        deadline: float = math.inf,
    ) -> None:
        self.items = items
        self.lengths = lengths
        self.lane = lane
        self.deadline = deadline
        self.waiting = sorted(range(len(items)), key=lengths.__getitem__)
        self.waiting_tokens = sum(lengths)
        self.results: dict[int, Result] = {}
        self.future: Future[list[Result]] = Future()
        self.queued_at: float | None = None
        self.timeline = TIMELINE.get()
        # Its lane's progress at which it would end, if all jobs there ran at once.
        self.due = 0.0

    @property
    def next_length(self) -> int:
        return self.lengths[self.waiting[-1]]


class Scheduler[Item, Result]:
    """Each lane is a fair queue: like jobs end in order, and a short one passes a long one.
    Sharing the workers among all jobs instead would make them all late together."""

    def __init__(self, batch_tokens: int) -> None:
        self._budget = batch_tokens
        self._lanes: dict[Lane, list[Job[Item, Result]]] = {lane: [] for lane in Lane}
        self._progress = dict.fromkeys(Lane, 0.0)
        self._turns = cycle(_TURNS)
        self._courteous_until = self._next_sweep = -math.inf
        self.waiting = 0
        # Expired and cancelled jobs, for the caller to collect.
        self.dropped: list[Job[Item, Result]] = []

    def add(self, job: Job[Item, Result], now: float) -> None:
        if job.lane == Lane.SMALL and any(self._lanes[one] for one in Lane if one != job.lane):
            self._courteous_until = now + _COURTESY_SECONDS
        job.due = self._progress[job.lane] + job.waiting_tokens
        insort(self._lanes[job.lane], job, key=lambda one: one.due)
        self.waiting += len(job.waiting)

    @property
    def has_small_jobs(self) -> bool:
        return bool(self._lanes[Lane.SMALL])

    def next_batch(
        self, now: float, *, only_small: bool = False
    ) -> list[tuple[Job[Item, Result], int]]:
        """Start from the job whose turn it is, and fill up with sentences of like length."""
        if now >= self._next_sweep:
            self._next_sweep = now + _SWEEP_SECONDS
            for jobs in self._lanes.values():
                jobs[:] = [job for job in jobs if self._keeps(job, now)]
        if not self.waiting:
            return []
        lane = Lane.SMALL if only_small else next(turn for turn in self._turns if self._lanes[turn])
        budget: float = self._budget
        if lane != Lane.SMALL and now < self._courteous_until:
            budget *= _COURTESY_SHARE
        queue, sharers = self._lanes[lane], len(self._lanes[lane])
        front: list[Job[Item, Result]] = []
        tokens = 0
        while queue and tokens < _LOOK_AHEAD * self._budget:
            if self._keeps(job := queue.pop(0), now):
                front.append(job)
                tokens += job.waiting_tokens
        batch = _fill(front, budget) if front else []
        self.waiting -= len(batch)
        self._progress[lane] += sum(job.lengths[i] for job, i in batch) / sharers
        queue[:0] = (job for job in front if job.waiting)
        return batch

    def _keeps(self, job: Job[Item, Result], now: float) -> bool:
        if job.future.done() or job.deadline <= now:
            self.waiting -= len(job.waiting)
            self.dropped.append(job)
            return False
        return True


def _fill[Item, Result](
    jobs: Sequence[Job[Item, Result]], budget: float
) -> list[tuple[Job[Item, Result], int]]:
    length = jobs[0].next_length
    batch: list[tuple[Job[Item, Result], int]] = []
    longest = 0
    for job in sorted(jobs, key=lambda job: abs(math.log(job.next_length / length))):
        while job.waiting:
            padded = max(longest, job.next_length)
            if batch and padded * (len(batch) + 1) > budget:
                break
            job.waiting_tokens -= job.next_length
            batch.append((job, job.waiting.pop()))
            longest = padded
    return batch
