"""Each function times one thing, and prints it as rows of a table."""

import asyncio
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil

from gec_grpc.api import Options
from gec_grpc.client import AsyncClient, Client
from loadtests.benchmark.interfaces import (
    IN_ONE_PIECE,
    INTERFACES,
    command_line,
    in_turns,
    streaming,
)
from loadtests.benchmark.peers import mt5_base
from loadtests.benchmark.texts import documents, paragraphs
from loadtests.common import peak_megabytes, seconds, stream
from tests.gateway import COMMAND, run_gateway
from tests.triton import run_triton

RUN, WARM_UP, LONE = 2_000, 1_000, 500
CALLERS = 32
_TURNS = 4
_LARGE_RUN = 4_800
_FILE_SENTENCES = 12_000
_PARAGRAPH_SENTENCES = 20
_SLOW_SENTENCES = 48
_COLD_STARTS = 5
_PROFILES = ("fast", "thorough", "fluency")


def row(*cells):
    print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|")


def rate(check, sentences):
    return round(len(sentences) / seconds(check, sentences))


def percentiles(times):
    return 1_000 * statistics.median(times), 1_000 * statistics.quantiles(times, n=100)[98]


def against_languagetool(text, open_languagetool):
    """They take turns on the same sentences, since a shared machine's speed drifts."""
    row("Text", "Characters a sentence", "gec-grpc", "LanguageTool", "Ratio")
    with ExitStack() as stack:
        systems = [partial(stack.enter_context(streaming()), _=1)]
        systems += [stack.enter_context(open_languagetool())] if open_languagetool else []
        timed = {sentence for sentences in text.kinds.values() for sentence in sentences}
        others = [one for one in text.usual().take(5 * RUN) if one not in timed]
        for check in systems:
            check(others[RUN:][: 2 * RUN])
        for kind, sentences in ({"usual": others[:RUN]} | text.kinds).items():
            spent = Counter()
            for turn in range(_TURNS):
                spent.update({check: seconds(check, sentences[turn::_TURNS]) for check in systems})
            ours, *theirs = (len(sentences) / total for total in spent.values())
            size = round(statistics.mean(map(len, sentences)))
            row(kind, size, round(ours), *(cell for r in theirs for cell in (round(r), ours / r)))


def against_mt5(text):
    with mt5_base() as check:
        pool = text.usual()
        check(pool.take(2))
        row("mT5-base", _SLOW_SENTENCES / seconds(check, pool.take(_SLOW_SENTENCES)))


def interfaces(text):
    row("Interface", "Lone, ms", "A sentence", "20 sentences", "The limit", "Of the stream's")
    streams = None
    for name, start in INTERFACES.items():
        pool, small = text.usual(), ["", ""]
        large = documents(pool.take(_LARGE_RUN))
        with start() as check:
            check(pool.take(WARM_UP), CALLERS)
            lone = pool.take(_COLD_STARTS if name in IN_ONE_PIECE else LONE // 2)
            median = statistics.median(seconds(check, [one], 1) for one in lone)
            if name not in IN_ONE_PIECE:
                sizes = pool.take(RUN), paragraphs(pool.take(RUN), _PARAGRAPH_SENTENCES)
                small = [round(RUN / seconds(check, texts, CALLERS)) for texts in sizes]
            speed = _LARGE_RUN / seconds(check, large, 2)
        streams = streams or speed
        row(name, 1_000 * median, *small, round(speed), f"{speed / streams:.0%}")


def cold_file(text):
    """The command line always starts cold, so here the stream has had no warm-up either."""
    large = documents(text.usual().take(_FILE_SENTENCES))
    with streaming() as check, command_line() as command:
        streams, own = (_FILE_SENTENCES / seconds(one, large, 1) for one in (check, command))
    row("Stream", "Command line", "Of the stream's")
    row(round(streams), round(own), f"{own / streams:.0%}")


def profiles(text):
    row("Profile", "Stream", "Lone p50, ms", "p99")
    for profile in _PROFILES:
        pool, options = text.usual(), Options(profile=profile)
        with run_gateway() as gateway, Client(gateway.address) as client:
            check = partial(stream, client, options=options)
            check(pool.take(WARM_UP))
            times = [seconds(client.correct, one, options) for one in pool.take(LONE)]
            row(profile, rate(check, pool.take(RUN)), *percentiles(times))


def half_load(text):
    """Calls arrive at random, however slowly they are answered. The client's own delay counts."""

    async def late(client, sentence, due):
        await client.correct(sentence)
        return time.perf_counter() - due

    async def run(address, pool):
        async with AsyncClient(address) as client:
            await in_turns(client.correct, pool.take(WARM_UP), CALLERS)
            started = time.perf_counter()
            await in_turns(client.correct, pool.take(RUN), CALLERS)
            due = time.perf_counter()
            offered, calls, rng = RUN / (due - started) / 2, [], random.Random(0)
            for sentence in pool.take(2 * RUN):
                due += rng.expovariate(offered)
                await asyncio.sleep(due - time.perf_counter())
                calls.append(asyncio.create_task(late(client, sentence, due)))
            row(round(offered), *percentiles(await asyncio.gather(*calls)))

    row("Calls a second", "p50, ms", "p99")
    with run_gateway() as gateway:
        asyncio.run(run(gateway.address, text.usual()))


def cpu_time(text):
    """With the models on Triton, a gateway's time is all its own."""

    def spent(server):
        root = psutil.Process(server.process.pid)
        return sum(sum(one.cpu_times()[:2]) for one in (root, *root.children(recursive=True)))

    row("Sent as", "Gateway, ms a sentence", "Triton")
    pool = text.usual()
    with (
        tempfile.TemporaryDirectory() as folder,
        run_triton(Path(folder)) as triton,
        run_gateway("--triton", triton.address) as gateway,
        Client(gateway.address) as client,
    ):
        stream(client, pool.take(2 * RUN))
        runs = [("fast", documents), *((profile, list) for profile in _PROFILES)]
        for profile, shape in runs:
            before = spent(gateway), spent(triton)
            stream(client, shape(pool.take(RUN)), Options(profile=profile))
            after = spent(gateway), spent(triton)
            name = f"{profile}, {'sentences' if shape is list else 'documents'}"
            row(name, *(1_000 * (b - a) / RUN for a, b in zip(before, after, strict=True)))


def start_and_memory(texts):
    for text in texts:
        commands = ([*COMMAND, "correct", "--text", one] for one in text.usual().take(_COLD_STARTS))
        times = [seconds(partial(subprocess.run, capture_output=True), one) for one in commands]
        row(f"correct --text, {text.tag}, s", statistics.median(times))
    started = time.perf_counter()
    with run_gateway() as gateway, Client(gateway.address) as client:
        client.correct("Перше речення.")
        row("A gateway's first answer, s", time.perf_counter() - started)
        for text in texts:
            pool = text.usual()
            stream(client, pool.take(3 * RUN))
            stream(client, documents(pool.take(3 * RUN)))
        row("Its peak memory, MB", round(peak_megabytes(gateway)))
