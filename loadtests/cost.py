"""The CPU time that a sentence costs a gateway, and Triton behind it.

Usage: python -m loadtests.cost [--device cuda]
"""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from gec_grpc.api import Options
from gec_grpc.client import Client
from loadtests.benchmark import RUN, WARM_UP, stream
from loadtests.common import Sentences, report
from tests.gateway import run_gateway
from tests.triton import run_triton


def cpu_seconds(server):
    root = psutil.Process(server.process.pid)
    return sum(sum(process.cpu_times()[:2]) for process in (root, *root.children(recursive=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    pool = Sentences()
    with (
        tempfile.TemporaryDirectory() as folder,
        run_triton(Path(folder), device=parser.parse_args().device) as triton,
        run_gateway("--triton", triton.address) as gateway,
        Client(gateway.address) as client,
    ):
        servers = {"gateway": gateway, "Triton": triton}
        for profile in ("fast", "thorough", "fluency"):
            stream(client, pool.take(WARM_UP), Options(profile=profile))
            before, started = [*map(cpu_seconds, servers.values())], time.perf_counter()
            stream(client, pool.take(RUN), Options(profile=profile))
            report(profile, RUN / (time.perf_counter() - started), "sentences/s")
            for (name, server), earlier in zip(servers.items(), before, strict=True):
                report(f"{profile}, {name}", 1_000 * (cpu_seconds(server) - earlier) / RUN, "ms")


if __name__ == "__main__":
    main()
