"""The methods of JobService."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from gec_grpc import wire
from gec_grpc.api import MAX_JOB_BYTES, OffsetUnit, Options
from gec_grpc.engine import Engine
from gec_grpc.errors import InvalidArgumentError, OverloadedError
from gec_grpc.markup.parts import PART_SIZE, split_document
from gec_grpc.markup.prose import Source, original_of
from gec_grpc.pipeline.request import check_spans, protected_code_points
from gec_grpc.server.checking import check_request_id
from gec_grpc.server.stored.link import Link
from gec_grpc.text.edits import merge_spans, spans_within
from gec_grpc.text.offsets import length_in, offset_table
from gec_grpc.v1 import gec_pb2 as pb
lazy from gec_grpc.store import jobs

_WAIT_SECONDS = 0.2, 30.0
# Each holds its text in memory several times over.
_MAX_SUBMITTED_BYTES = 3 * MAX_JOB_BYTES


class JobMethods:
    def __init__(
        self, link: Link, engine: Engine, lifetime: float, wake: Callable[[], None]
    ) -> None:
        self._link = link
        self._engine = engine
        self._lifetime = lifetime
        self._wake = wake
        self._submitted_bytes = 0
        # Checks need the other thread of the event loop's two.
        self._splitting = asyncio.Lock()

    async def SubmitJob(self, account: str, submission: pb.SubmitJobRequest) -> pb.Job:
        request = submission.request
        text, options = request.text, wire.decode_options(request)
        if (size := length_in(text, OffsetUnit.UTF8)) > MAX_JOB_BYTES:
            raise InvalidArgumentError(
                f"text is too long: {size} bytes; the limit is {MAX_JOB_BYTES}"
            )
        check_request_id(request)
        if self._submitted_bytes + size > _MAX_SUBMITTED_BYTES:
            raise OverloadedError("too many jobs are being submitted; retry after a pause")
        self._submitted_bytes += size
        try:
            # A wrong option is refused now, and not on each page.
            await asyncio.to_thread(self._engine.check_options, options)
            async with self._splitting:
                sources = await asyncio.to_thread(_split, text, options)
            request.ClearField("text")
            job = await self._link(jobs.submit, account, request, sources, self._lifetime)
        finally:
            self._submitted_bytes -= size
        self._wake()
        return self._with_wait(job)

    async def GetJob(self, account: str, request: pb.GetJobRequest) -> pb.Job:
        return self._with_wait(await self._link(jobs.read, account, request.token))

    async def GetJobPage(self, account: str, request: pb.GetJobPageRequest) -> pb.JobPage:
        return await self._link(jobs.read_page, account, request.token, request.page)

    async def CancelJob(self, account: str, request: pb.CancelJobRequest) -> pb.Job:
        return await self._link(jobs.cancel, account, request.token)

    def _with_wait(self, job: pb.Job) -> pb.Job:
        """Half of the time that this gateway alone would need."""
        if job.state == pb.JOB_STATE_RUNNING:
            seconds = (job.pages - job.pages_done) * PART_SIZE / self._engine.throughput.rate / 2
            job.wait_seconds = round(min(max(seconds, _WAIT_SECONDS[0]), _WAIT_SECONDS[1]), 1)
        return job


def _split(text: str, options: Options) -> list[Source]:
    sources = split_document(text, options.format)
    check_spans(options.protected_spans, length_in(text, options.offset_unit))
    protected, start = merge_spans(options.protected_spans), 0
    for original in map(original_of, sources if protected else ()):
        offsets = offset_table(original, options.offset_unit)
        own = spans_within(protected, start, start + offsets[-1])
        protected_code_points(replace(options, protected_spans=own), offsets)
        start += offsets[-1]
    return sources
