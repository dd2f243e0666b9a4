"""The gRPC methods."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import Message

from gec_grpc import api, metrics, wire
from gec_grpc.errors import GecError
from gec_grpc.server.callers import key_in
from gec_grpc.server.checking import Checking
from gec_grpc.server.records import ID_HEADER, STATUS, Call
from gec_grpc.server.stored.methods import StoredMethods
from gec_grpc.server.stream import Context, Stream
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceServicer

MAX_STREAMS = 1_000


class GecService(GecServiceServicer):
    def __init__(self, checking: Checking, info: api.Info) -> None:
        self._checking = checking
        self._info = wire.encode_info(info)
        self._streams: set[Stream] = set()
        metrics.OPEN_STREAMS.set_function(self._streams.__len__)

    def end_streams(self) -> None:
        """Each answers what it has admitted, and then tells its caller to go elsewhere."""
        for stream in self._streams:
            stream.stop_reading()

    async def GetInfo(self, request: pb.GetInfoRequest, context: Context) -> pb.GetInfoResponse:
        metrics.REQUESTS.labels("GetInfo", "interactive", "OK").inc()
        return self._info

    async def Correct(self, request: pb.CorrectRequest, context: Context) -> pb.CorrectResponse:
        call = _start_call("Correct", context)
        response = await self._checking.answer(call, context.time_remaining, request)
        if response.HasField("error"):
            await context.abort(STATUS[response.error.code], response.error.message)
        return response

    async def CorrectStream(
        self, requests: AsyncIterator[pb.CorrectRequest], context: Context
    ) -> None:
        call, checking = _start_call("CorrectStream", context), self._checking
        try:
            await checking.callers.checking(call.key)
        except GecError as error:
            metrics.REQUESTS.labels(call.method, "interactive", STATUS[error.code].name).inc()
            await context.abort(STATUS[error.code], str(error))
        if len(self._streams) >= MAX_STREAMS:
            status = grpc.StatusCode.RESOURCE_EXHAUSTED
            metrics.REQUESTS.labels(call.method, "interactive", status.name).inc()
            metrics.REFUSALS.labels("too_many_streams").inc()
            await context.abort(status, f"{MAX_STREAMS} streams are open; retry after a pause")
        answer = partial(checking.answer, call, context.time_remaining)
        stream = Stream(context, checking.admission, partial(checking.pace, call), answer)
        self._streams.add(stream)
        try:
            is_whole = await stream.run(requests)
        finally:
            self._streams.remove(stream)
        if not is_whole:
            message = "the gateway is stopping; send the unanswered items on a new stream"
            await context.abort(grpc.StatusCode.UNAVAILABLE, message)


def stored_services(methods: StoredMethods) -> Iterator[grpc.GenericRpcHandler]:
    async def handle(name: str, request: Message, context: Context) -> Message:
        try:
            return await methods.call(_start_call(name, context), request)
        except GecError as error:
            await context.abort(STATUS[error.code], str(error))

    for method in wire.STORED_METHODS.values():
        handler: Any = grpc.unary_unary_rpc_method_handler(
            partial(handle, method.name),
            method.request.FromString,
            method.response.SerializeToString,
        )
        yield grpc.method_handlers_generic_handler(method.service, {method.name: handler})


def _start_call(method: str, context: Context) -> Call:
    headers = dict(context.invocation_metadata() or ())
    call = Call(method, headers, key_in(headers.get("authorization")))
    context.set_trailing_metadata(((ID_HEADER, call.id),))
    return call
