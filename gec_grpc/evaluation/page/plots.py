"""The page's plots, each as an SVG in a data URL."""

import base64
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gec_grpc.evaluation.page.analysis import System, length_of

_STYLE: Any = {
    "svg.fonttype": "none",
    # Names come from the user's files.
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_MOST_TYPES = 15


def draw_plots(systems: Sequence[System]) -> dict[str, str]:
    """By title."""
    plots = {
        "Sentence lengths": _lengths,
        "Errors in the corpus": _error_types,
        "F0.5 by category": _by_category,
        "F0.5 by sentence length": _by_length,
        "Sentence GLEU": _gleu,
        "Precision against recall": _precision_and_recall,
    }
    if any(system.bold_answers for system in systems):
        plots["Calibration"] = _calibration
    drawn = {}
    with matplotlib.rc_context(_STYLE):
        for title, plot in plots.items():
            figure, svg = Figure(figsize=(5.4, 3.6), layout="constrained"), io.BytesIO()
            plot(figure.subplots(), systems)
            figure.savefig(svg, format="svg")
            drawn[title] = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
    return drawn


def _lengths(axes: Axes, systems: Sequence[System]) -> None:
    axes.hist([length_of(item) for item in systems[0].items], bins=30, color="slategray")
    axes.set(xlabel="Tokens", ylabel="Sentences")


def _error_types(axes: Axes, systems: Sequence[System]) -> None:
    """By the corpus's own types, or else by ours."""
    first = systems[0]
    counts = Counter(kind for item in first.items for kind in item.references[0].edits.values())
    if not any(counts):
        rows = first.scores["categories"].items()
        counts = Counter({name: row["right"] + row["missed"] for name, row in rows})
    common = counts.most_common(_MOST_TYPES)[::-1]
    axes.barh([name for name, _ in common], [count for _, count in common], color="slategray")
    axes.set(xlabel="Edits")


def _by_category(axes: Axes, systems: Sequence[System]) -> None:
    tables = (system.scores["categories"] for system in systems)
    _bars(axes, systems, [{name: row["f05"] for name, row in own.items()} for own in tables])


def _by_length(axes: Axes, systems: Sequence[System]) -> None:
    tables = (system.by_length() for system in systems)
    _bars(axes, systems, [{name: row.f05 for name, row in own.items()} for own in tables])
    axes.set(ylabel="Tokens")


def _bars(axes: Axes, systems: Sequence[System], tables: Sequence[Mapping[str, float]]) -> None:
    names, height = [*dict.fromkeys(name for own in tables for name in own)], 0.8 / len(tables)
    for number, table in enumerate(tables):
        places = np.arange(len(names)) + (number + 0.5) * height - 0.4
        bars = axes.barh(places, [table.get(name, 0) for name in names], height)
        axes.bar_label(bars, fmt="%.0f", padding=2)
    axes.set(yticks=range(len(names)), yticklabels=names, xlim=(0, 108), xlabel="F0.5")
    axes.invert_yaxis()
    _legend(axes, axes.containers, systems)


def _gleu(axes: Axes, systems: Sequence[System]) -> None:
    bars = [
        axes.hist(system.gleu, 20, range=(0, 100), histtype="step", linewidth=2)[2]
        for system in systems
    ]
    axes.set(xlabel="GLEU (Google)", ylabel="Sentences")
    _legend(axes, [own[0] for own in bars], systems)  # type: ignore[index]


def _precision_and_recall(axes: Axes, systems: Sequence[System]) -> None:
    """A dot for the output that was scored, and a line through the other thresholds."""
    dots = []
    for number, system in enumerate(systems):
        curve = [counts for counts in system.by_threshold() if counts.right]
        axes.plot([c.recall for c in curve], [c.precision for c in curve], f"C{number}-")
        scores = system.scores["scores"]
        dots += axes.plot(scores["Recall"], scores["Precision"], f"C{number}o", clip_on=False)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 100), ylim=(0, 100))
    _legend(axes, dots, systems)


def _calibration(axes: Axes, systems: Sequence[System]) -> None:
    axes.plot((0, 100), (0, 100), ":", color="slategray")
    for system in systems:
        bands = system.by_confidence().values()
        axes.plot([band["claimed"] for band in bands], [band["right"] for band in bands], "o-")
    axes.set(xlabel="Confidence, %", ylabel="Edits that an annotator made, %")


def _legend(axes: Axes, handles: Sequence[Any], systems: Sequence[System]) -> None:
    names = [system.name for system in systems]
    axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
