"""Worker threads that run whatever is waiting, with no timer."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import InvalidStateError
from contextlib import suppress

from gec_grpc import metrics
from gec_grpc.batching.lanes import Lane
from gec_grpc.batching.scheduler import Job, Scheduler
from gec_grpc.errors import DeadlineExceededError, UnavailableError
from gec_grpc.timing import TIMELINE, Step

# So that a small request need not wait for the batches of the other lanes to end.
SPARE_WORKERS = 1
_GIVE_WAY_SECONDS = 0.2


class Batcher[Item, Result]:
    def __init__(
        self, process: Callable[[list[Item], float], list[Result]], workers: int, batch_tokens: int
    ) -> None:
        """`process` takes a batch, and the last of its deadlines."""
        self._process = process
        self._scheduler: Scheduler[Item, Result] = Scheduler(batch_tokens)
        self._changed = threading.Condition()
        self._closed = False
        self._limit = workers
        # The lane of each batch that is running.
        self._running: list[Lane] = []
        self._others_started_at = -math.inf
        self._workers = [
            threading.Thread(target=self._work, name=f"gec-worker-{i}", daemon=True)
            for i in range(workers + SPARE_WORKERS)
        ]
        for worker in self._workers:
            worker.start()

    def submit(self, job: Job[Item, Result]) -> None:
        """Queue a job. Cancelling its future drops what has not started."""
        with self._changed:
            if self._closed:
                raise UnavailableError("the engine is closed")
            if not job.items:
                job.future.set_result([])
                return
            job.queued_at = time.monotonic()
            self._scheduler.add(job, job.queued_at)
            metrics.QUEUE_SENTENCES.set(self._scheduler.waiting)
            if self._can_start():
                self._changed.notify()

    def close(self) -> None:
        """Finish what is queued, and stop."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def _is_open_to_all(self) -> bool:
        """A small batch counts twice, since it runs slower on busy cores, but not for long."""
        load = len(self._running)
        if time.monotonic() < self._others_started_at + _GIVE_WAY_SECONDS:
            load += self._running.count(Lane.SMALL)
        return load < self._limit

    def _can_start(self) -> bool:
        if self._is_open_to_all():
            return self._scheduler.waiting > 0
        has_room = len(self._running) < self._limit or Lane.SMALL not in self._running
        return has_room and self._scheduler.has_small_jobs

    def _is_finished(self) -> bool:
        return self._closed and not self._scheduler.waiting

    def _work(self) -> None:
        lane = None
        while True:
            with self._changed:
                if lane:
                    self._running.remove(lane)
                self._changed.wait_for(lambda: self._can_start() or self._is_finished())
                if self._is_finished():
                    self._changed.notify_all()
                    return
                now = time.monotonic()
                batch = self._scheduler.next_batch(now, only_small=not self._is_open_to_all())
                if lane := batch[0][0].lane if batch else None:
                    self._running.append(lane)
                    if lane != Lane.SMALL:
                        self._others_started_at = now
                dropped, self._scheduler.dropped = self._scheduler.dropped, []
                metrics.QUEUE_SENTENCES.set(self._scheduler.waiting)
                if self._can_start():
                    self._changed.notify()
            for job in dropped:
                expired = job.deadline <= time.monotonic()
                metrics.QUEUE_DROPPED.labels("expired" if expired else "cancelled").inc(
                    len(job.waiting)
                )
                _fail(job, DeadlineExceededError("the deadline passed in the queue"))
            if batch:
                self._run(batch)

    def _run(self, batch: list[tuple[Job[Item, Result], int]]) -> None:
        lengths = [job.lengths[index] for job, index in batch]
        padded, now = len(batch) * max(lengths), time.monotonic()
        metrics.BATCH_SENTENCES.observe(len(batch))
        metrics.BATCH_TOKENS.observe(padded)
        metrics.BATCH_PADDING.observe(1 - sum(lengths) / padded)
        for job, _ in batch:
            if (queued_at := job.queued_at) is not None:
                job.queued_at = None
                metrics.series(metrics.QUEUE_WAIT, job.lane).observe(now - queued_at)
                if job.timeline is not None:
                    job.timeline.append(Step("queue", queued_at, now))
        self._deliver(batch)

    def _deliver(self, batch: list[tuple[Job[Item, Result], int]]) -> None:
        jobs = {job for job, _ in batch}
        steps: list[Step] = []
        try:
            items = [job.items[index] for job, index in batch]
            with TIMELINE.set(steps):
                results = self._process(items, max(job.deadline for job in jobs))
        except Exception as error:
            if len(batch) == 1:
                _fail(batch[0][0], error)
            else:
                # One bad item must not fail the requests that shared its batch.
                for entry in batch:
                    self._deliver([entry])
            return
        for job in jobs:
            if job.timeline is not None:
                job.timeline += steps
        for (job, index), result in zip(batch, results, strict=True):
            job.results[index] = result
            if len(job.results) == len(job.items):
                with suppress(InvalidStateError):  # the caller has gone
                    job.future.set_result([job.results[i] for i in range(len(job.items))])


def _fail[Item, Result](job: Job[Item, Result], error: Exception) -> None:
    with suppress(InvalidStateError):
        job.future.set_exception(error)
