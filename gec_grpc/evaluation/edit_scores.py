"""Span-based precision, recall and F0.5, counted as ERRANT counts them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gec_grpc.evaluation.corpus import Item, Reference
from gec_grpc.evaluation.edits import EditKey, Wording, extract_edits
from gec_grpc.text.edits import Replacement, apply_edits

_RESAMPLES = 1_000


class Counts(NamedTuple):
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def plus(self, other: Counts) -> Counts:
        return Counts(*(a + b for a, b in zip(self, other, strict=True)))

    @property
    def precision(self) -> float:
        return 100 * self.right / (self.right + self.wrong) if self.wrong else 100.0

    @property
    def recall(self) -> float:
        return 100 * self.right / (self.right + self.missed) if self.missed else 100.0

    @property
    def f05(self) -> float:
        precision, recall = self.precision, self.recall
        return 1.25 * precision * recall / (0.25 * precision + recall) if recall else 0.0


class EditScores(NamedTuple):
    total: Counts
    # The central 95% of F0.5 over resampled sentences.
    interval: tuple[float, float]
    by_category: dict[str, Counts]
    by_error_type: dict[str, Counts]
    # By the corpus's own error types, which say nothing of wrong edits.
    by_type: dict[str, Counts]


def score_edits(
    items: Sequence[Item],
    outputs: Sequence[str],
    # From an edit to its category, and to its error type, which may be empty.
    classify: Callable[[Wording], tuple[str, str]],
) -> EditScores:
    total = Counts()
    rows = []
    judged: list[tuple[tuple[str, str], str]] = []
    types: Counter[tuple[str, str]] = Counter()
    for item, output in zip(items, outputs, strict=True):
        made = extract_edits(item.source, output)
        counts, reference = _best_reference(set(made), item.references, total)
        total = total.plus(counts)
        rows.append(counts)
        for key, wording in made.items():
            judged.append((classify(wording), "right" if key in reference.edits else "wrong"))
        wanted = extract_edits(item.source, reference.text) if counts.missed else {}
        for key, kind in reference.edits.items():
            classes = classify(made.get(key) or wanted.get(key, Wording(key.old, key.new)))
            if key not in made:
                judged.append((classes, "missed"))
            for name in _type_names(kind, classes[0]):
                types[name, "right" if key in made else "missed"] += 1
    categories, error_types = (
        _table(Counter((classes[i], outcome) for classes, outcome in judged if classes[i]))
        for i in (0, 1)
    )
    return EditScores(total, _interval(rows), categories, error_types, _table(types))


def _type_names(kind: str, category: str) -> list[str]:
    """A type, its family, as in "G/*", and the part of Spelling that it is."""
    family, slash, _ = kind.partition("/")
    if kind == "Spelling":
        return [kind, f"{kind}: {'euphony' if category == 'euphony' else 'other'}"]
    return [kind, f"{family}/*"] if slash else [kind] if kind else []


def count_edits(items: Sequence[Item], made: Iterable[set[EditKey]]) -> Counts:
    total = Counts()
    for item, keys in zip(items, made, strict=True):
        total = total.plus(_best_reference(keys, item.references, total)[0])
    return total


def _best_reference(
    made: set[EditKey], references: Sequence[Reference], total: Counts
) -> tuple[Counts, Reference]:
    """The annotator who gives the best running score."""
    options = [
        (
            Counts(
                len(made & r.edits.keys()), len(made - r.edits.keys()), len(r.edits.keys() - made)
            ),
            r,
        )
        for r in references
    ]

    def merit(option: tuple[Counts, Reference]) -> tuple[float, ...]:
        counts = option[0]
        return round(total.plus(counts).f05, 2), counts.right, -counts.wrong, -counts.missed

    return max(options, key=merit)


def _interval(rows: Sequence[Counts]) -> tuple[float, float]:
    table, rng = np.array(rows), np.random.default_rng(0)
    scores = [Counts(*rng.choice(table, len(table)).sum(axis=0)).f05 for _ in range(_RESAMPLES)]
    low, high = np.percentile(scores, (2.5, 97.5))
    return float(low), float(high)


def _table(counter: Counter[tuple[str, str]]) -> dict[str, Counts]:
    names = sorted({name for name, _ in counter})
    return {name: Counts(*(counter[name, field] for field in Counts._fields)) for name in names}


def edit_keys(item: Item, edit: Replacement) -> set[EditKey]:
    return set(extract_edits(item.source, apply_edits(item.source, [edit])))


def is_right(item: Item, edit: Replacement) -> bool:
    """Whether some annotator made this edit. One that only moves spaces is always right."""
    made = edit_keys(item, edit)
    return any(made <= reference.edits.keys() for reference in item.references)
