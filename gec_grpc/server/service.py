"""The gRPC methods."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

import grpc

from gec_grpc import api, metrics, wire
from gec_grpc.batching.admission import Admission
from gec_grpc.batching.lanes import Lane, choose_lane
from gec_grpc.engine import LARGE_TEXT, Engine
from gec_grpc.errors import AnswerTooLargeError, GecError, InvalidArgumentError, log_failure
from gec_grpc.pipeline.foreign import is_shortfall
from gec_grpc.pipeline.request import check_size
from gec_grpc.server.records import ID_HEADER, Call, Recorder
from gec_grpc.server.stream import Context, Stream, weigh
from gec_grpc.timing import TIMELINE
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceServicer

_STATUS = {status.value[0]: status for status in grpc.StatusCode}
MAX_STREAMS = 1_000
# A caller's cancellation at its deadline can come before our own clock gets there.
_DEADLINE_SLACK_SECONDS = 0.02


class GecService(GecServiceServicer):
    def __init__(self, engine: Engine, queue_seconds: float, recorder: Recorder) -> None:
        self._engine = engine
        self._recorder = recorder
        self._admission = Admission(engine.throughput, queue_seconds)
        self._info = wire.encode_info(engine.info())
        self._streams: set[Stream] = set()
        metrics.QUEUE_SECONDS.set_function(self._admission.seconds_of_work)
        metrics.OPEN_STREAMS.set_function(self._streams.__len__)

    def end_streams(self) -> None:
        """Each answers what it has admitted, and then tells its caller to go elsewhere."""
        for stream in self._streams:
            stream.stop_reading()

    async def GetInfo(self, request: pb.GetInfoRequest, context: Context) -> pb.GetInfoResponse:
        metrics.REQUESTS.labels("GetInfo", "interactive", "OK").inc()
        return self._info

    async def Correct(self, request: pb.CorrectRequest, context: Context) -> pb.CorrectResponse:
        response = await self._answer(_start_call("Correct", context), context, request)
        if response.HasField("error"):
            await context.abort(_STATUS[response.error.code], response.error.message)
        return response

    async def CorrectStream(
        self, requests: AsyncIterator[pb.CorrectRequest], context: Context
    ) -> None:
        call = _start_call("CorrectStream", context)
        if len(self._streams) >= MAX_STREAMS:
            status = grpc.StatusCode.RESOURCE_EXHAUSTED
            metrics.REQUESTS.labels(call.method, "interactive", status.name).inc()
            metrics.REFUSALS.labels("too_many_streams").inc()
            await context.abort(status, f"{MAX_STREAMS} streams are open; retry after a pause")
        stream = Stream(context, self._admission, partial(self._answer, call, context))
        self._streams.add(stream)
        try:
            is_whole = await stream.run(requests)
        finally:
            self._streams.remove(stream)
        if not is_whole:
            message = "the gateway is stopping; send the unanswered items on a new stream"
            await context.abort(grpc.StatusCode.UNAVAILABLE, message)

    async def _answer(
        self, call: Call, context: Context, request: pb.CorrectRequest, lane: Lane | None = None
    ) -> pb.CorrectResponse:
        """A stream's item comes admitted, with its lane. A failure comes back in `error`."""
        text, timeout, room = request.text, context.time_remaining(), None
        record = self._recorder.start(call, request, len(text))
        try:
            check_size(text)
            if lane is None:
                weight = weigh(request)
                lane = choose_lane(weight, request.priority)
                room = self._admission.admit(weight, lane, timeout)
            with TIMELINE.set(record.timeline):
                response = await self._correct(text, request, timeout, lane)
            record.status = grpc.StatusCode.OK
            record.skipped_stages = {
                part.stage for part in response.skipped if is_shortfall(part.stage, part.reason)
            }
            return response
        except asyncio.CancelledError:
            left = context.time_remaining()
            if left is not None and left < _DEADLINE_SLACK_SECONDS:
                record.status = grpc.StatusCode.DEADLINE_EXCEEDED
            raise
        except Exception as error:
            if not isinstance(error, GecError):
                log_failure(f"the call {call.id}", error)
            failure = error if isinstance(error, GecError) else GecError("internal error")
            record.status = _STATUS[failure.code]
            return pb.CorrectResponse(
                request_id=request.request_id[: api.MAX_REQUEST_ID_LENGTH],
                error=pb.Error(code=failure.code, message=str(failure)),
            )
        finally:
            if room:
                self._admission.release(room)
            self._recorder.finish(record)

    async def _correct(
        self, text: str, request: pb.CorrectRequest, timeout: float | None, lane: Lane
    ) -> pb.CorrectResponse:
        if len(request.request_id) > api.MAX_REQUEST_ID_LENGTH:
            raise InvalidArgumentError(f"request_id is over {api.MAX_REQUEST_ID_LENGTH} characters")
        options = wire.decode_options(request)
        correction = await self._engine.correct_async(text, options, timeout=timeout, lane=lane)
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


def _start_call(method: str, context: Context) -> Call:
    call = Call(method, dict(context.invocation_metadata() or ()))
    context.set_trailing_metadata(((ID_HEADER, call.id),))
    return call
