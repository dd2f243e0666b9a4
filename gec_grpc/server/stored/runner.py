"""Works through the jobs in the database, beside any other gateways."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from gec_grpc import metrics, wire
from gec_grpc.api import Correction
from gec_grpc.batching.lanes import Lane
from gec_grpc.config import Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import GecError, NotFoundError, log_failure
from gec_grpc.markup.parts import shifted
from gec_grpc.markup.prose import text_of
from gec_grpc.pipeline.checker import UNAVAILABLE
from gec_grpc.server.checking import Checking
from gec_grpc.server.stored.link import Link
from gec_grpc.text.edits import merge_spans, spans_within
from gec_grpc.v1 import gec_pb2 as pb
lazy from gec_grpc.store import jobs, queue

# One is checked while another is read or stored.
_PARTS_IN_HAND = 3
# The parts of a gateway that died are free after this long.
_LEASE_SECONDS = 9
_POLL_SECONDS = 1
_SWEEP_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 60


class JobRunner:
    def __init__(self, link: Link, engine: Engine, checking: Checking, settings: Settings) -> None:
        self._link = link
        self._engine = engine
        self._checking = checking
        self.lifetime = settings.job_hours * 3_600
        self._attempts = settings.job_attempts
        self._woken = asyncio.Event()
        self._next_sweep = 0.0

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        in_hand: set[asyncio.Task[None]] = set()
        async with asyncio.TaskGroup() as tasks:
            while True:
                self._woken.clear()
                with _carrying_on():
                    while len(in_hand) < _PARTS_IN_HAND and (claim := await self._claim()):
                        in_hand.add(task := tasks.create_task(self._attempt(claim)))
                        task.add_done_callback(in_hand.discard)
                        task.add_done_callback(lambda _: self.wake())
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), _POLL_SECONDS)

    async def _claim(self) -> queue.Claim | None:
        if not self._link.database.exists:
            return None
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + min(_SWEEP_SECONDS, self.lifetime)
            await self._link(jobs.delete_expired)
        resting = self._checking.callers.buckets.resting()
        return await self._link(queue.claim, _LEASE_SECONDS, resting)

    async def _attempt(self, claim: queue.Claim) -> None:
        with _carrying_on():
            if claim.attempt > self._attempts:
                await self._settle(claim, GecError("no gateway lived to finish it"))
                return
            checking = asyncio.create_task(self._check(claim))
            try:
                while not (await asyncio.wait([checking], timeout=_LEASE_SECONDS / 3))[0]:
                    if not await self._link(queue.hold, claim, _LEASE_SECONDS):
                        return
            finally:
                checking.cancel()
            await self._settle(claim, checking.exception() or checking.result())

    async def _check(self, claim: queue.Claim) -> Correction:
        admission, callers = self._checking.admission, self._checking.callers
        if not (caller := await callers.find(claim.account)):
            raise NotFoundError("the account has been deleted")
        options, size = wire.decode_options(claim.request), len(text_of(claim.source))
        callers.buckets.spend_on_job(claim.account, caller.bucket, size)
        protected = spans_within(merge_spans(options.protected_spans), *claim.span)
        room = await admission.wait(size, Lane.BULK)
        try:
            return await self._engine.correct_async(
                claim.source,
                replace(options, protected_spans=protected),
                lane=Lane.BULK,
                preferences=caller.preferences,
            )
        finally:
            admission.release(room)

    async def _settle(self, claim: queue.Claim, result: Correction | BaseException) -> None:
        """The last attempt keeps a degraded answer, which says what it lacks."""
        is_last = claim.attempt >= self._attempts
        if isinstance(result, BaseException) and not isinstance(result, GecError):
            log_failure("a job", result)
            result = GecError("internal error")
        if isinstance(result, Correction) and (is_last or not _is_degraded(result)):
            page = await asyncio.to_thread(_page, claim, result)
            await self._link(queue.finish, claim, page, self.lifetime)
            outcome = "degraded" if _is_degraded(result) else "done"
        elif is_last:
            await self._link(queue.fail, claim, str(result))
            outcome = "failed"
        else:
            await self._link(queue.hold, claim, min(2**claim.attempt, _LONGEST_PAUSE_SECONDS))
            outcome = "retried"
        metrics.JOB_PAGES.labels(outcome).inc()


def _is_degraded(correction: Correction) -> bool:
    """Only in a way that waiting may mend."""
    return any(part.reason == UNAVAILABLE for part in correction.skipped)


def _page(claim: queue.Claim, correction: Correction) -> pb.JobPage:
    start, end = claim.span
    result = wire.encode_response(shifted(correction, start), claim.request.request_id)
    return pb.JobPage(span=pb.Span(start=start, end=end), result=result)


@contextmanager
def _carrying_on() -> Iterator[None]:
    """What was not stored comes up again when its lease ends."""
    try:
        yield
    except GecError:
        pass
    except Exception as error:
        log_failure("the job runner", error)
