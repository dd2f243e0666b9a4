"""Draws the README's chart from the first table of docs/benchmarks.md.

Usage: python -m loadtests.chart
"""

import re
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"


def main():
    table = re.search(r"(?m)(^\|.*\n)+", (DOCS / "benchmarks.md").read_text(encoding="utf-8"))[0]
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    plot = figure.subplots()
    for line in table.splitlines()[2:]:
        name, *_, score, speed = (cell.strip(" *") for cell in line.strip("|").split("|"))
        if speed:
            point, is_ours = (float(speed), float(score)), name.startswith("gec-grpc")
            plot.scatter(*point, s=70, color="tab:blue" if is_ours else "tab:gray", zorder=2)
            label = f"{name.replace('`', '').replace(', ', '\n')}\n{score}\n{speed}/s"
            offset = {"xytext": (0, -9), "textcoords": "offset points"}
            plot.annotate(label, point, ha="center", va="top", fontsize=9, **offset)
    plot.set(xscale="log", xlim=(2, 1_200), ylim=(-5, 80))
    plot.set(xlabel="Sentences a second on two cores", ylabel="Ukrainian F0.5, UNLP 2023 test set")
    plot.xaxis.set_major_formatter("{x:g}")
    plot.grid(alpha=0.3)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(DOCS / "peers.svg")


if __name__ == "__main__":
    main()
