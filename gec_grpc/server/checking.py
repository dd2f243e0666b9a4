"""Answers a request to correct, whichever way it came: admission, rate limit and record."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import grpc

from gec_grpc import api, metrics, wire
from gec_grpc.batching.admission import Admission
from gec_grpc.batching.lanes import Lane, choose_lane
from gec_grpc.engine import LARGE_TEXT, Engine
from gec_grpc.errors import AnswerTooLargeError, GecError, InvalidArgumentError
from gec_grpc.markup.prose import Prose, Source
from gec_grpc.pipeline.foreign import is_shortfall
from gec_grpc.pipeline.preferences import NO_PREFERENCES
from gec_grpc.pipeline.request import check_size
from gec_grpc.server.callers import Caller, Callers
from gec_grpc.server.rates import CALL_COST
from gec_grpc.server.records import STATUS, Call, Recorder
from gec_grpc.server.stream import weigh
from gec_grpc.timing import TIMELINE
from gec_grpc.v1 import gec_pb2 as pb

# A caller's cancellation at its deadline can come before our own clock gets there.
_DEADLINE_SLACK_SECONDS = 0.02


class Checking:
    def __init__(
        self, engine: Engine, queue_seconds: float, recorder: Recorder, callers: Callers
    ) -> None:
        self._engine = engine
        self._recorder = recorder
        self.callers = callers
        self.admission = Admission(engine.throughput, queue_seconds)
        metrics.QUEUE_SECONDS.set_function(self.admission.seconds_of_work)

    async def answer(
        self,
        call: Call,
        time_remaining: Callable[[], float | None],
        request: pb.CorrectRequest,
        lane: Lane | None = None,
        prose: Prose | None = None,
    ) -> pb.CorrectResponse:
        """A stream's item comes paced and admitted, with its lane. `prose` is that of the text,
        if the caller marked it. A failure comes back in `error`."""
        text, timeout, room = request.text, time_remaining(), None
        record = self._recorder.start(call, request, len(text))
        try:
            check_size(text)
            caller = await self._caller(call)
            if lane is None:
                weight = weigh(request)
                lane = choose_lane(weight, request.priority)
                room = self.admission.admit(weight, lane, timeout)
                if caller:
                    caller.bucket.spend_or_refuse(weight + CALL_COST)
            with TIMELINE.set(record.timeline):
                response = await self._correct(prose or text, request, timeout, lane, caller)
            record.status = grpc.StatusCode.OK
            record.skipped_stages = {
                part.stage for part in response.skipped if is_shortfall(part.stage, part.reason)
            }
            return response
        except asyncio.CancelledError:
            left = time_remaining()
            if left is not None and left < _DEADLINE_SLACK_SECONDS:
                record.status = grpc.StatusCode.DEADLINE_EXCEEDED
            raise
        except Exception as error:
            failure = call.failure(error)
            record.status = STATUS[failure.code]
            return pb.CorrectResponse(
                request_id=request.request_id[: api.MAX_REQUEST_ID_LENGTH],
                error=pb.Error(code=failure.code, message=str(failure)),
            )
        finally:
            if room:
                self.admission.release(room)
            self._recorder.finish(record)

    async def pace(self, call: Call, weight: int) -> None:
        """A stream waits for its account's allowance. Its item will name any failure."""
        with suppress(GecError):
            if caller := await self._caller(call):
                while wait := caller.bucket.seconds_to_wait():
                    await asyncio.sleep(wait)
                caller.bucket.spend(weight + CALL_COST)

    async def _caller(self, call: Call) -> Caller | None:
        identify = self.callers.storing if call.needs_account else self.callers.checking
        return await identify(call.key)

    async def _correct(
        self,
        source: Source,
        request: pb.CorrectRequest,
        timeout: float | None,
        lane: Lane,
        caller: Caller | None,
    ) -> pb.CorrectResponse:
        check_request_id(request)
        correction = await self._engine.correct_async(
            source,
            wire.decode_options(request),
            timeout=timeout,
            lane=lane,
            preferences=caller.preferences if caller else NO_PREFERENCES,
        )
        if len(correction.corrected_text) > LARGE_TEXT:
            response = await asyncio.to_thread(wire.encode_response, correction, request.request_id)
        else:
            response = wire.encode_response(correction, request.request_id)
        if (size := response.ByteSize()) > api.MAX_RESPONSE_BYTES:
            raise AnswerTooLargeError(
                f"the answer takes {size} bytes, and a client accepts {api.MAX_RESPONSE_BYTES}; "
                "lower n_best, or send less text at once"
            )
        return response


def check_request_id(request: pb.CorrectRequest) -> None:
    if len(request.request_id) > api.MAX_REQUEST_ID_LENGTH:
        raise InvalidArgumentError(f"request_id is over {api.MAX_REQUEST_ID_LENGTH} characters")
