"""The client for asyncio."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from gec_grpc import wire
from gec_grpc.api import DEFAULT_OPTIONS, Correction, Info, Options
from gec_grpc.client.connection import (
    DEFAULT_ADDRESS,
    key_metadata,
    open_channel,
    pause_for,
    stored_method,
    typed_errors,
)
from gec_grpc.client.ledger import Ledger, StreamItem
from gec_grpc.errors import GecError
from gec_grpc.tls import Tls
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceStub


class AsyncClient:
    """`Client` for asyncio."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        tls: Tls | None = None,
        retries: bool = True,
        key: str = "",
    ) -> None:
        self._metadata = key_metadata(key)
        self._channel = open_channel(grpc.aio, address, tls, retries)
        self._stub = GecServiceStub(self._channel)
        self._retries = retries

    async def correct(
        self,
        text: str,
        options: Options = DEFAULT_OPTIONS,
        *,
        timeout: float | None = None,
        request_id: str = "",
    ) -> Correction:
        request = wire.encode_request(text, options, request_id)
        with typed_errors():
            return wire.decode_response(
                await self._stub.Correct(request, timeout=timeout, metadata=self._metadata)
            )

    async def correct_stream(
        self,
        texts: Iterable[str] | AsyncIterable[str],
        options: Options = DEFAULT_OPTIONS,
        *,
        timeout: float | None = None,
    ) -> AsyncIterator[StreamItem]:
        """Yield each answer once, as soon as it is ready, which may be out of order."""
        ledger = Ledger(options, timeout, self._retries)
        feed = _Feed(ledger, texts)
        try:
            while ledger.needs_a_call():
                positions, timeout = ledger.start_call()
                call = self._stub.CorrectStream(
                    feed.requests(positions), timeout=timeout, metadata=self._metadata
                )
                try:
                    with typed_errors():
                        async for response in call:
                            yield ledger.settle(response)
                except GecError as error:
                    await asyncio.sleep(ledger.pause_after(error))
                finally:
                    call.cancel()
        finally:
            feed.close()

    async def info(self, *, timeout: float | None = None) -> Info:
        with typed_errors():
            return wire.decode_info(await self._stub.GetInfo(pb.GetInfoRequest(), timeout=timeout))

    async def call(self, request: Message, *, timeout: float | None = None) -> Any:
        """Any method of JobService or AccountService, which the type of `request` names."""
        with typed_errors():
            method = stored_method(self._channel, request)
            return await method(request, timeout=timeout, metadata=self._metadata)

    async def submit_job(self, text: str, options: Options = DEFAULT_OPTIONS) -> str:
        """Returns the job's token."""
        request = pb.SubmitJobRequest(request=wire.encode_request(text, options))
        job: pb.Job = await self.call(request)
        return job.token

    async def job_pages(self, token: str) -> AsyncIterator[Correction]:
        """Wait until the job is done, and yield its pages."""
        request = pb.GetJobRequest(token=token)
        while (pause := pause_for(job := await self.call(request))) is not None:
            await asyncio.sleep(pause)
        for number in range(job.pages):
            page = await self.call(pb.GetJobPageRequest(token=token, page=number))
            yield wire.decode_response(page.result)

    async def close(self) -> None:
        await self._channel.close(None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class _Feed:
    """Reads the texts in a task of its own: cancelling a call must not end their generator."""

    def __init__(self, ledger: Ledger, texts: Iterable[str] | AsyncIterable[str]) -> None:
        self._ledger = ledger
        self._source = aiter(texts if isinstance(texts, AsyncIterable) else _as_async(texts))
        self._reading: asyncio.Task[None] | None = None

    async def requests(self, positions: Iterator[int]) -> AsyncIterator[pb.CorrectRequest]:
        ledger = self._ledger
        for index in positions:
            if index == ledger.added and not ledger.is_complete:
                if not self._reading or self._reading.done():
                    self._reading = asyncio.create_task(self._read())
                await asyncio.shield(self._reading)
            if index == ledger.added:
                return
            if (request := ledger.unanswered.get(index)) is not None:
                yield request

    def close(self) -> None:
        if self._reading:
            self._reading.cancel()

    async def _read(self) -> None:
        try:
            self._ledger.add(await anext(self._source))
        except Exception as error:
            self._ledger.complete(None if isinstance(error, StopAsyncIteration) else error)


async def _as_async(texts: Iterable[str]) -> AsyncIterator[str]:
    for text in texts:
        yield text
