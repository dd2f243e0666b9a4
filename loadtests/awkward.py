"""Times awkward texts at a quarter of the size limit and at the limit, and a caller beside them.

Usage: python -m loadtests.awkward
"""

import time
from concurrent.futures import ThreadPoolExecutor

from gec_grpc.api import MAX_TEXT_CODE_POINTS
from gec_grpc.client import Client
from loadtests.common import Sentences
from tests.awkward import KINDS, awkward_text
from tests.gateway import run_gateway


def seconds_to_correct(client, text):
    started = time.perf_counter()
    client.correct(text)
    return time.perf_counter() - started


def main():
    sentences = Sentences()
    print(f"{'':<26}{'quarter, s':>12}{'limit, s':>12}{'longest call beside it, ms':>30}")
    with (
        run_gateway(GEC_CACHE_MEGABYTES="0") as gateway,
        Client(gateway.address) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        for kind in KINDS:
            times, beside = [], []
            for size in (MAX_TEXT_CODE_POINTS // 4, MAX_TEXT_CODE_POINTS):
                running = pool.submit(seconds_to_correct, client, awkward_text(kind, size, size))
                while not running.done():
                    # Short ones, whose own time hides no stall.
                    beside.append(seconds_to_correct(client, sentences.take(1)[0][:80]))
                    time.sleep(0.02)
                times.append(running.result())
            print(
                f"{kind:<26}{times[0]:>12.2f}{times[1]:>12.2f}{1_000 * max(beside):>30.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
