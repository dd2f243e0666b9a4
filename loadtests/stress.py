"""Overload, mixed load and a soak, each on a gateway of its own. docs/capacity.md has the method.

Usage: python -m loadtests.stress {overload,mixed,soak} [--minutes N]
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import batched

from gec_grpc.client import Client
from loadtests.common import Sentences, report
from loadtests.k6 import Generator, Load
from tests.gateway import run_gateway

CALL = 20
BULK = "PRIORITY_BULK"


def measure_peak(gateway, sentences):
    """Sentences a second, when a few callers send the next call as soon as they can."""
    texts = ["\n\n".join(call) for call in batched(sentences, CALL, strict=True)]
    warm_up = len(texts) // 5
    with Client(gateway.address) as client, ThreadPoolExecutor(8) as pool:
        list(pool.map(client.correct, texts[:warm_up]))
        started = time.perf_counter()
        list(pool.map(client.correct, texts[warm_up:]))
    peak = CALL * len(texts[warm_up:]) / (time.perf_counter() - started)
    report(f"peak, in calls of {CALL}", peak, "sentences/s")
    return peak


def watch(gateway, generator, **loads):
    """The results, and a sample every few seconds of the memory and of the calls answered."""
    samples = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(generator.run, gateway.address, **loads)
        while not running.done():
            answered = gateway.metric("gec_requests_total", code="OK")
            samples.append((time.monotonic(), gateway.megabytes(), answered))
            assert gateway.get("/livez")[0] == gateway.get("/readyz")[0] == 200
            time.sleep(5)
    for name, result in running.result().items():
        for outcome, times in (("answered", result.answered), ("refused", result.refused)):
            report(f"{name}, {outcome}", times.count, "calls")
            for statistic in ("p50", "p99", "most") if times.count else ():
                report(f"{name}, {outcome}, {statistic}", getattr(times, statistic), "ms")
        report(f"{name}, failed", result.failed, "calls")
    report("not sent, of all the loads", result.unsent, "calls")
    hits = gateway.metric("gec_sentences_total", cache="hit")
    report("cache hits", 100 * hits / gateway.metric("gec_sentences_total"), "%")
    return samples


def report_memory(samples, parts):
    for index in range(parts):
        part = samples[index * len(samples) // parts : (index + 1) * len(samples) // parts]
        report(f"memory, part {index + 1} of {parts}", statistics.median(s[1] for s in part), "MB")


def overload(gateway, generator, peak, seconds, arguments):
    load = Load(5 * peak / CALL, seconds or 300, CALL, deadline=arguments.deadline, callers=400)
    samples = watch(gateway, generator, overload=load)
    busy = [sample for sample in samples if samples[0][2] < sample[2]]
    busy = [sample for sample in busy if sample[0] < busy[0][0] + load.seconds - 10]
    useful = CALL * (busy[-1][2] - busy[0][2]) / (busy[-1][0] - busy[0][0])
    report("useful throughput", 100 * useful / peak, "% of peak")
    report_memory(busy, 5)


def mixed(gateway, generator, peak, seconds, arguments):
    seconds = seconds or 60
    rivals = {
        "bulk_calls": Load(2 * peak / CALL, seconds, CALL, priority=BULK, callers=300),
        "bulk_documents": Load(2 * peak / 800, seconds, 800, priority=BULK, deadline=60),
        "streams": Load(1.1 * peak / 400, seconds, 400, stream=True, deadline=60, callers=20),
    }
    for name, rival in rivals.items():
        watch(gateway, generator, interactive=Load(20, seconds, callers=20), **{name: rival})


def soak(gateway, generator, peak, seconds, arguments):
    """Every kind of call, which together come close to capacity."""
    seconds = seconds or 1_800
    samples = watch(
        gateway,
        generator,
        lone=Load(0.15 * peak, seconds, callers=100),
        calls=Load(0.15 * peak / CALL, seconds, CALL, callers=30),
        documents=Load(0.1 * peak / 400, seconds, 400, priority=BULK, deadline=60, callers=10),
        streams=Load(0.15 * peak / CALL, seconds, CALL, stream=True, callers=30),
        fluency=Load(0.05 * peak / 5, seconds, 5, profile="fluency", callers=30),
        hasty=Load(0.5, seconds, CALL, deadline=0.03, callers=10),
    )
    report_memory(samples, 10)


def main():
    tests = {test.__name__: test for test in (overload, mixed, soak)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=tests)
    parser.add_argument("--minutes", type=float, default=0, help="default: 5, 1 and 30")
    parser.add_argument("--deadline", type=float, default=30, help="of overload's calls")
    arguments = parser.parse_args()
    pool = Sentences()
    with run_gateway() as gateway:
        peak = measure_peak(gateway, pool.take(4_000))
        generator = Generator(pool.take(len(pool)))
        tests[arguments.test](gateway, generator, peak, round(60 * arguments.minutes), arguments)


if __name__ == "__main__":
    main()
