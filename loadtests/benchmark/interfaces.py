"""Each way in, freshly started, as a function that checks some texts with so many callers."""

import asyncio
import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import aiohttp

from gec_grpc.client import AsyncClient, Client
from gec_grpc.engine import Engine
from loadtests.benchmark.texts import PARAGRAPH
from loadtests.common import stream
from tests.gateway import COMMAND, run_gateway
from tests.triton import run_triton


async def in_turns(call, texts, callers):
    waiting = iter(texts)

    async def caller():
        for text in waiting:
            await call(text)

    await asyncio.gather(*(caller() for _ in range(callers)))


@contextmanager
def _asynchronous(open_client, call):
    async def opened():
        return await open_client().__aenter__()

    with asyncio.Runner() as runner:
        client = runner.run(opened())
        yield lambda texts, callers: runner.run(in_turns(partial(call, client), texts, callers))
        runner.run(client.__aexit__(None, None, None))


@contextmanager
def streaming(*flags):
    with run_gateway(*flags) as gateway, Client(gateway.address) as client:
        yield lambda texts, _: stream(client, texts)


@contextmanager
def through_triton():
    with (
        tempfile.TemporaryDirectory() as folder,
        run_triton(Path(folder)) as triton,
        streaming("--triton", triton.address) as check,
    ):
        yield check


@contextmanager
def unary():
    with (
        run_gateway() as gateway,
        _asynchronous(partial(AsyncClient, gateway.address), AsyncClient.correct) as check,
    ):
        yield check


@contextmanager
def over_http(path, body):
    async def post(session, text):
        async with session.post(gateway.url + path, **{body: {"text": text}}) as response:
            await response.json()

    with (
        _with_database("--http-port", "0") as gateway,
        _asynchronous(partial(aiohttp.ClientSession, raise_for_status=True), post) as check,
    ):
        yield check


@contextmanager
def jobs():
    def check(texts, _):
        assert list(client.job_pages(client.submit_job(PARAGRAPH.join(texts))))

    with _with_database() as gateway, Client(gateway.address) as client:
        yield check


@contextmanager
def command_line():
    def check(texts, _):
        data = PARAGRAPH.join(texts).encode()
        result = subprocess.run([*COMMAND, "correct"], input=data, capture_output=True)
        assert result.returncode in (0, 3), result.stderr

    yield check


@contextmanager
def library():
    with Engine() as engine:
        yield lambda texts, _: list(engine.correct_many(texts))


@contextmanager
def _with_database(*flags):
    with (
        tempfile.TemporaryDirectory() as folder,
        run_gateway("--database", f"{folder}/gec.sqlite", *flags) as gateway,
    ):
        yield gateway


INTERFACES = {
    "gRPC stream": streaming,
    "gRPC unary": unary,
    "gRPC stream, with Triton": through_triton,
    "HTTP, /v2/check": partial(over_http, "/v2/check", "data"),
    "HTTP, JSON": partial(over_http, "/api/Correct", "json"),
    "Library": library,
    "Job": jobs,
    "Command line": command_line,
}
# These take all of the texts as one, and are slow to answer a lone sentence.
IN_ONE_PIECE = ("Job", "Command line")
