"""Typed clients of a gateway, blocking and asynchronous."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from typing import Self

import grpc

from gec_grpc import wire
from gec_grpc.api import DEFAULT_OPTIONS, Correction, Info, Options
from gec_grpc.errors import GecError
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceStub

DEFAULT_ADDRESS = "localhost:50051"

# The position of a text in the input, and its correction or the reason why it has none.
StreamItem = tuple[int, Correction | GecError]


@contextmanager
def _typed_errors() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise GecError.from_status(error.code().value[0], error.details() or "") from None


def _stream_item(response: pb.CorrectResponse) -> StreamItem:
    index = int(response.request_id)
    if response.HasField("error"):
        return index, GecError.from_status(response.error.code, response.error.message)
    return index, wire.decode_response(response)


class Client:
    """Safe to share between threads. `timeout` is in seconds. Failures raise `GecError`."""

    def __init__(self, address: str = DEFAULT_ADDRESS) -> None:
        self._channel = grpc.insecure_channel(address)
        self._stub = GecServiceStub(self._channel)

    def correct(
        self, text: str, options: Options = DEFAULT_OPTIONS, *, timeout: float | None = None
    ) -> Correction:
        with _typed_errors():
            response = self._stub.Correct(wire.encode_request(text, options), timeout=timeout)
        return wire.decode_response(response)

    def correct_stream(
        self,
        texts: Iterable[str],
        options: Options = DEFAULT_OPTIONS,
        *,
        timeout: float | None = None,
    ) -> Iterator[StreamItem]:
        """Yield each answer as soon as it is ready, which may be out of order."""
        requests = (wire.encode_request(text, options, str(i)) for i, text in enumerate(texts))
        call = self._stub.CorrectStream(requests, timeout=timeout)
        try:
            with _typed_errors():
                yield from map(_stream_item, call)
        finally:
            call.cancel()

    def info(self, *, timeout: float | None = None) -> Info:
        with _typed_errors():
            return wire.decode_info(self._stub.GetInfo(pb.GetInfoRequest(), timeout=timeout))

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient:
    """`Client` for asyncio."""

    def __init__(self, address: str = DEFAULT_ADDRESS) -> None:
        self._channel = grpc.aio.insecure_channel(address)
        self._stub = GecServiceStub(self._channel)

    async def correct(
        self, text: str, options: Options = DEFAULT_OPTIONS, *, timeout: float | None = None
    ) -> Correction:
        with _typed_errors():
            response = await self._stub.Correct(wire.encode_request(text, options), timeout=timeout)
        return wire.decode_response(response)

    async def correct_stream(
        self,
        texts: Iterable[str] | AsyncIterable[str],
        options: Options = DEFAULT_OPTIONS,
        *,
        timeout: float | None = None,
    ) -> AsyncIterator[StreamItem]:
        """Yield each answer as soon as it is ready, which may be out of order."""

        async def requests() -> AsyncIterator[pb.CorrectRequest]:
            index = 0
            async for text in texts if isinstance(texts, AsyncIterable) else _as_async(texts):
                yield wire.encode_request(text, options, str(index))
                index += 1

        call = self._stub.CorrectStream(requests(), timeout=timeout)
        try:
            with _typed_errors():
                async for response in call:
                    yield _stream_item(response)
        finally:
            call.cancel()

    async def info(self, *, timeout: float | None = None) -> Info:
        with _typed_errors():
            return wire.decode_info(await self._stub.GetInfo(pb.GetInfoRequest(), timeout=timeout))

    async def close(self) -> None:
        await self._channel.close(None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def _as_async(texts: Iterable[str]) -> AsyncIterator[str]:
    for text in texts:
        yield text
