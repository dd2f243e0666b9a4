"""The Markdown table that sets models side by side."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

UNCHANGED = "Changing nothing"
_SCORES = {
    "Precision": "Precision",
    "Recall": "Recall",
    "F0.5": "F0.5",
    "BLEU": "BLEU",
    "METEOR": "METEOR",
    "GLEU": "GLEU (Napoles)",
    "Top-1": "Top-1 accuracy",
    "MRR": "MRR",
}
_COLUMNS = ("Model", "Threshold", *_SCORES, "MB", "Sentences a second")


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def make_row(name: str, threshold: float | None, scores: Mapping[str, float], *costs: float) -> str:
    """`costs` are its size and its speed, if it has them."""
    name = " ".join(name.split()).replace("|", "\\|")
    figures = [f"{scores[key]:.1f}" for key in _SCORES.values()]
    return _line(
        [name, f"{threshold or ''}", *figures, *([f"{cost:.0f}" for cost in costs] or ["", ""])]
    )


def with_rows(page: str, rows: Sequence[str]) -> str:
    """Each row replaces that of its name, or else ends the table. A page with no table gets one."""
    lines, header = page.removesuffix("\n").split("\n") if page else [], _line(_COLUMNS)
    if header not in lines:
        lines += [*[""] * bool(lines), header, "|---" * len(_COLUMNS) + "|"]
    start = lines.index(header) + 2
    old = list(takewhile(lambda line: line.startswith("|"), lines[start:]))
    by_name = {row.partition(" | ")[0]: row for row in (*old, *rows)}
    lines[start : start + len(old)] = by_name.values()
    return "\n".join(lines) + "\n"
