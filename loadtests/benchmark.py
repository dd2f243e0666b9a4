"""Times every interface, and LanguageTool beside them. docs/benchmarks.md has the method.

Usage: python -m loadtests.benchmark [--languagetool FOLDER_OF_JARS] [--java PATH] [--english FILE]
"""

import argparse
import asyncio
import os
import re
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from gec_grpc.api import DEFAULT_OPTIONS, Options
from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.client import AsyncClient, Client
from gec_grpc.correctors.suggestions import Suggester
from gec_grpc.engine import Engine
from gec_grpc.languages.uk.language import UKRAINIAN
from loadtests.common import Sentences, peak_megabytes, report
from tests.gateway import COMMAND, run_gateway
from tests.triton import run_triton

RUN = 3_000
LONE = 500
WARM_UP = 500
CALLERS = 32


def rate(name, sentences, run):
    started = time.perf_counter()
    run(sentences)
    report(name, len(sentences) / (time.perf_counter() - started), "sentences/s")


def latency(name, sentences, call):
    times = []
    for sentence in sentences:
        started = time.perf_counter()
        call(sentence)
        times.append(1_000 * (time.perf_counter() - started))
    report(f"{name}, p50", statistics.median(times), "ms")
    report(f"{name}, p99", statistics.quantiles(times, n=100)[98], "ms")


def documents(sentences):
    return ["\n\n".join(sentences[i : i + 1_000]) for i in range(0, len(sentences), 1_000)]


def stream(client, texts, options=DEFAULT_OPTIONS):
    for _, answer in client.correct_stream(texts, options):
        if isinstance(answer, Exception):
            raise answer
        assert not any("unavailable" in part.reason for part in answer.skipped)


async def unary_calls(address, sentences):
    waiting = iter(sentences)

    async def caller():
        for sentence in waiting:
            await client.correct(sentence)

    async with AsyncClient(address) as client:
        await asyncio.gather(*(caller() for _ in range(CALLERS)))


def time_gateway(pool, shared):
    started = time.perf_counter()
    with run_gateway() as gateway, Client(gateway.address) as client:
        client.correct("Перше речення.")
        report("gateway, start to first answer", time.perf_counter() - started, "s")
        stream(client, pool.take(WARM_UP))
        latency("gRPC, a lone sentence", pool.take(LONE), client.correct)
        rate("gRPC stream, a sentence an item", shared, lambda texts: stream(client, texts))
        rate(
            f"gRPC unary, {CALLERS} callers",
            pool.take(RUN),
            lambda texts: asyncio.run(unary_calls(gateway.address, texts)),
        )
        rate(
            "gRPC unary, 1,000 sentences a call",
            pool.take(RUN),
            lambda texts: [client.correct(text) for text in documents(texts)],
        )
        report("gateway, peak memory", peak_megabytes(gateway), "MB")
        hits = gateway.metric("gec_sentences_total", cache="hit")
        report("cache hits", 100 * hits / gateway.metric("gec_sentences_total"), "%")


def time_profile(name, address, pool, shared):
    """In a gateway of its own, with its models in the process or on Triton."""
    options, label = Options(profile=name), f"{name}{' on Triton' * bool(address)}"
    with run_gateway(GEC_TRITON=address) as gateway, Client(gateway.address) as client:
        stream(client, pool[:WARM_UP], options)
        latency(
            f"{label}, a lone sentence", pool[WARM_UP:], partial(client.correct, options=options)
        )
        rate(f"{label}, stream", shared, lambda texts: stream(client, texts, options))


def time_profiles(pool, shared):
    others = pool.take(WARM_UP + LONE)
    for name in ("thorough", "fluency"):
        time_profile(name, "", others, shared)
    with tempfile.TemporaryDirectory() as folder, run_triton(Path(folder)) as triton:
        for name in ("fast", "fluency"):
            time_profile(name, triton.address, others, shared)


def time_library(pool, shared):
    with Engine() as engine:
        engine.warm_up()
        list(engine.correct_many(pool.take(WARM_UP)))
        latency("library, a lone sentence", pool.take(LONE), engine.correct)
        rate("library, correct_many", shared, lambda texts: list(engine.correct_many(texts)))


def time_suggestions(pool):
    words = {word for line in pool.take(RUN) for word in re.findall(r"\b[а-яієїґ]{3,}\b", line)}
    unlisted = sorted(word for word in words if not UKRAINIAN.lexicon.is_spelled(word))
    suggester = Suggester(SHIPPED_MODELS / "uk-speller", UKRAINIAN.typos)
    latency("suggestions for an unlisted word", unlisted, suggester.suggest)


def time_command(pool):
    def run(texts):
        data = "\n\n".join(texts).encode()
        result = subprocess.run([*COMMAND, "correct"], input=data, capture_output=True)
        assert result.returncode in (0, 3), result.stderr

    started = time.perf_counter()
    run(pool.take(1))
    report("command line, one sentence from cold", time.perf_counter() - started, "s")
    rate("command line, 10,000 sentences from cold", pool.take(10_000), run)


def time_languagetool(arguments, language, warm_up, shared):
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("warm-up", "timed")]
        for path, lines in zip(files, (warm_up, shared), strict=True):
            path.write_text("\n".join(lines), encoding="utf-8")
        limits = ["-Djdk.xml.totalEntitySizeLimit=0", "-Djdk.xml.entityExpansionLimit=0"]
        source = Path(__file__).with_name("TimeLanguageTool.java")
        threads = str(os.process_cpu_count())
        command = [arguments.java, *limits, f"-Dlanguage={language}"]
        command += ["-cp", f"{arguments.languagetool}/*", source, threads, *files]
        result = subprocess.run(command, capture_output=True, text=True, check=True)
    report(
        f"LanguageTool as a library, {language}", float(result.stdout.split()[-1]), "sentences/s"
    )


def time_english(arguments):
    pool = Sentences(arguments.english)
    shared, others = pool.take(RUN), pool.take(WARM_UP + LONE)
    time_profile("fast", "", others, shared)
    if arguments.languagetool:
        time_languagetool(arguments, "en-US", others, shared)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--languagetool", metavar="FOLDER", help="the folder of its jars")
    parser.add_argument("--java", default="java")
    parser.add_argument("--english", metavar="FILE", help="time these 4,000 sentences instead")
    arguments = parser.parse_args()
    if arguments.english:
        time_english(arguments)
        return
    pool = Sentences()
    # Each process that gets these sees them once.
    shared = pool.take(RUN)
    time_gateway(pool, shared)
    time_library(pool, shared)
    time_suggestions(pool)
    time_command(pool)
    time_profiles(pool, shared)
    if arguments.languagetool:
        time_languagetool(arguments, "uk-UA", pool.take(RUN), shared)


if __name__ == "__main__":
    main()
