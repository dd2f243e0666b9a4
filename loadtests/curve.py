"""Raises the load step by step until it is too much, and draws latency against load.

Usage: python -m loadtests.curve [--server ADDRESS] [--text FILE] [--output latency.svg]
"""

import argparse
from contextlib import ExitStack
from itertools import count

from matplotlib import rc_context
from matplotlib.figure import Figure

from gec_grpc.config import read_text
from loadtests.common import Sentences
from loadtests.k6 import Generator, Load
from tests.gateway import run_gateway

SHAPES = {
    "A sentence a call": {"sentences": 1},
    "20 sentences a call": {"sentences": 20},
    "20 items a stream": {"sentences": 20, "stream": True},
}
DEADLINE = 3
# In milliseconds. A median over it means that the queue is growing.
SATURATED = 600


def climb(generator, address, shape, arguments):
    """Each rate in sentences a second, with the times of its calls."""
    for rate in count(arguments.step, arguments.step):
        calls = rate / shape["sentences"]
        callers = int(calls * (1 if calls > 50 else DEADLINE)) + 10
        load = Load(
            calls,
            arguments.seconds,
            profile=arguments.profile,
            deadline=DEADLINE,
            callers=callers,
            **shape,
        )
        times, refused, failed, unsent = generator.run(address, load=load)["load"]
        lost = refused.count + failed + unsent
        print(f"{rate:>12}{times.p50:>10.0f}{times.p99:>10.0f}{lost:>14}", flush=True)
        yield rate, times
        if lost > times.count / 100 or times.p50 > SATURATED:
            return


def draw(curves, path):
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, len(curves), sharex=True, sharey=True)
    for panel, (name, points) in zip(panels, curves.items(), strict=True):
        rates, times = zip(*points, strict=True)
        for statistic in ("p99", "p50"):
            panel.plot(rates, [getattr(one, statistic) for one in times], "o-", label=statistic)
        panel.set(title=name, xlabel="Sentences offered a second", yscale="log")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("Milliseconds to answer")
    panels[0].legend()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--server", metavar="ADDRESS", help="without TLS; default: start a gateway here")
    add("--text", metavar="FILE", help="a sentence a line; default: UA-GEC's")
    add("--profile", default="")
    add("--step", type=int, default=40, help="in sentences a second")
    add("--seconds", type=int, default=20, help="at each step")
    add("--output", default="latency.svg")
    arguments = parser.parse_args()
    if arguments.text:
        sentences = [*filter(str.strip, read_text(arguments.text).splitlines())]
    else:
        sentences = (pool := Sentences()).take(len(pool))
    if not sentences:
        parser.error(f"{arguments.text} has no sentences")
    generator, curves = Generator(sentences), {}
    with ExitStack() as stack:
        address = arguments.server or stack.enter_context(run_gateway()).address
        for name, shape in SHAPES.items():
            print(f"{name}\n{'sentences/s':>12}{'p50, ms':>10}{'p99, ms':>10}{'not answered':>14}")
            curves[name] = [*climb(generator, address, shape, arguments)]
    draw(curves, arguments.output)


if __name__ == "__main__":
    main()
