"""The blocking client."""

import threading
import time
from collections.abc import Iterable, Iterator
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


class Client:
    """Safe to share between threads. `timeout` is in seconds, and covers the retries.
    Failures raise `GecError`."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        tls: Tls | None = None,
        retries: bool = True,
        key: str = "",
    ) -> None:
        self._metadata = key_metadata(key)
        self._channel = open_channel(grpc, address, tls, retries)
        self._stub = GecServiceStub(self._channel)
        self._retries = retries
        self._is_closed = False

    def correct(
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
                self._stub.Correct(request, timeout=timeout, metadata=self._metadata)
            )

    def correct_stream(
        self,
        texts: Iterable[str],
        options: Options = DEFAULT_OPTIONS,
        *,
        timeout: float | None = None,
    ) -> Iterator[StreamItem]:
        """Yield each answer once, as soon as it is ready, which may be out of order."""
        ledger, source = Ledger(options, timeout, self._retries), iter(texts)
        # A broken call's thread may still be waiting for a text.
        reading = threading.Lock()

        def read(index: int) -> None:
            with reading:
                try:
                    if index == ledger.added and not ledger.is_complete:
                        ledger.add(next(source))
                except Exception as error:
                    ledger.complete(None if isinstance(error, StopIteration) else error)

        def requests(positions: Iterator[int]) -> Iterator[pb.CorrectRequest]:
            for index in positions:
                if index == ledger.added:
                    read(index)
                if index == ledger.added:
                    return
                if (request := ledger.unanswered.get(index)) is not None:
                    yield request

        while ledger.needs_a_call():
            positions, timeout = ledger.start_call()
            call = self._stub.CorrectStream(
                requests(positions), timeout=timeout, metadata=self._metadata
            )
            try:
                with typed_errors():
                    yield from map(ledger.settle, call)
            except GecError as error:
                if self._is_closed:
                    raise
                time.sleep(ledger.pause_after(error))
            finally:
                call.cancel()

    def info(self, *, timeout: float | None = None) -> Info:
        with typed_errors():
            return wire.decode_info(self._stub.GetInfo(pb.GetInfoRequest(), timeout=timeout))

    def call(self, request: Message, *, timeout: float | None = None) -> Any:
        """Any method of JobService or AccountService, which the type of `request` names."""
        with typed_errors():
            method = stored_method(self._channel, request)
            return method(request, timeout=timeout, metadata=self._metadata)

    def submit_job(self, text: str, options: Options = DEFAULT_OPTIONS) -> str:
        """Returns the job's token."""
        request = pb.SubmitJobRequest(request=wire.encode_request(text, options))
        job: pb.Job = self.call(request)
        return job.token

    def job_pages(self, token: str) -> Iterator[Correction]:
        """Wait until the job is done, and yield its pages."""
        request = pb.GetJobRequest(token=token)
        while (pause := pause_for(job := self.call(request))) is not None:
            time.sleep(pause)
        for number in range(job.pages):
            page = self.call(pb.GetJobPageRequest(token=token, page=number))
            yield wire.decode_response(page.result)

    def close(self) -> None:
        self._is_closed = True
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
