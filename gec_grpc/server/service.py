"""The gRPC methods."""

import asyncio
import time
from collections.abc import AsyncIterator

import grpc

from gec_grpc import api, metrics, wire
from gec_grpc.batching.admission import Admission
from gec_grpc.engine import LARGE_TEXT, Engine
from gec_grpc.errors import AnswerTooLargeError, GecError, InvalidArgumentError, log_failure
from gec_grpc.pipeline.request import check_size
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceServicer

Context = grpc.aio.ServicerContext[pb.CorrectRequest, pb.CorrectResponse]

_STATUS = {status.value[0]: status for status in grpc.StatusCode}
# Streams and bulk calls leave part of the queue to interactive calls.
_STREAM_SHARE = 0.5
_BULK_SHARE = 0.75
# The items of one stream that may be unanswered or unsent, which bounds a stalled reader's memory.
_STREAM_WINDOW = 128
_CHARACTERS_PER_SLOT = 3_000


class GecService(GecServiceServicer):
    def __init__(self, engine: Engine, queue_seconds: float) -> None:
        self._engine = engine
        self._admission = Admission(engine.throughput, queue_seconds)
        self._info = wire.encode_info(engine.info())
        metrics.QUEUE_SECONDS.set_function(self._admission.seconds_of_work)

    async def GetInfo(self, request: pb.GetInfoRequest, context: Context) -> pb.GetInfoResponse:
        metrics.REQUESTS.labels("GetInfo", "OK").inc()
        return self._info

    async def Correct(self, request: pb.CorrectRequest, context: Context) -> pb.CorrectResponse:
        response = await self._answer("Correct", request, context.time_remaining(), admit=True)
        if response.HasField("error"):
            await context.abort(_STATUS[response.error.code], response.error.message)
        return response

    async def CorrectStream(
        self, requests: AsyncIterator[pb.CorrectRequest], context: Context
    ) -> None:
        window = asyncio.Semaphore(_STREAM_WINDOW)
        writing = asyncio.Lock()

        async def send(answer: asyncio.Task[pb.CorrectResponse], slots: int) -> None:
            response = await answer
            async with writing:
                await context.write(response)
            for _ in range(slots):
                window.release()

        async with asyncio.TaskGroup() as group:
            async for request in requests:
                size = min(len(request.text), api.MAX_TEXT_CODE_POINTS)
                slots = 1 + size // _CHARACTERS_PER_SLOT
                for _ in range(slots):
                    await window.acquire()
                room = await self._admission.wait(size, share=_STREAM_SHARE)
                answer = group.create_task(
                    self._answer("CorrectStream", request, context.time_remaining(), admit=False)
                )
                # A callback runs even if the task is cancelled before it starts.
                answer.add_done_callback(lambda _, room=room: self._admission.release(room))  # type: ignore[misc]
                group.create_task(send(answer, slots))

    async def _answer(
        self, method: str, request: pb.CorrectRequest, timeout: float | None, *, admit: bool
    ) -> pb.CorrectResponse:
        """A failure comes back in `error`."""
        started, status, room = time.perf_counter(), grpc.StatusCode.CANCELLED, None
        try:
            text = request.text
            check_size(text)
            if admit:
                share = _BULK_SHARE if request.priority == pb.PRIORITY_BULK else 1.0
                room = self._admission.admit(len(text), share=share)
            response = await self._correct(text, request, timeout)
            status = grpc.StatusCode.OK
            return response
        except Exception as error:
            if not isinstance(error, GecError):
                log_failure(method, error)
            failure = error if isinstance(error, GecError) else GecError("internal error")
            status = _STATUS[failure.code]
            return pb.CorrectResponse(
                request_id=request.request_id[: api.MAX_REQUEST_ID_LENGTH],
                error=pb.Error(code=failure.code, message=str(failure)),
            )
        finally:
            if room:
                self._admission.release(room)
            metrics.REQUESTS.labels(method, status.name).inc()
            metrics.REQUEST_SECONDS.labels(method).observe(time.perf_counter() - started)

    async def _correct(
        self, text: str, request: pb.CorrectRequest, timeout: float | None
    ) -> pb.CorrectResponse:
        if len(request.request_id) > api.MAX_REQUEST_ID_LENGTH:
            raise InvalidArgumentError(f"request_id is over {api.MAX_REQUEST_ID_LENGTH} characters")
        options = wire.decode_options(request)
        correction = await self._engine.correct_async(text, options, timeout=timeout)
        if len(text) > LARGE_TEXT:
            response = await asyncio.to_thread(wire.encode_response, correction, request.request_id)
        else:
            response = wire.encode_response(correction, request.request_id)
        if (size := response.ByteSize()) > api.MAX_RESPONSE_BYTES:
            raise AnswerTooLargeError(
                f"the answer takes {size} bytes, and a client accepts {api.MAX_RESPONSE_BYTES}; "
                "lower n_best, or send less text at once"
            )
        return response
