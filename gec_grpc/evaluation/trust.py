"""How far the pipeline's edits can be trusted: by confidence, by rule, and on correct text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import Any

from gec_grpc.api import Category, Correction, Edit
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edit_scores import is_right

Table = dict[str, dict[str, Any]]
_GRAVE = (Category.SPELLING, Category.GRAMMAR, Category.PUNCTUATION)


def trust_tables(items: Sequence[Item], answers: Sequence[Correction]) -> dict[str, Table]:
    judged = _judged(items, answers)
    pairs = zip(items, answers, strict=True)
    correct = [one for item, one in pairs if not any(r.edits for r in item.references)]
    return {
        "confidence": _by_confidence(judged),
        "rules": _precision((edit.rule_id, edit, right) for edit, right in judged),
        "correct_sentences": _changed(correct),
    }


def calibration_error(items: Sequence[Item], answers: Sequence[Correction]) -> float:
    """The mean gap between confidence and precision, over bands a tenth wide."""
    bands = _by_confidence(judged := _judged(items, answers)).values()
    gaps = sum(band["edits"] * abs(band["claimed"] - band["right"]) / 100 for band in bands)
    return float(gaps / max(len(judged), 1))


def _judged(items: Sequence[Item], answers: Sequence[Correction]) -> list[tuple[Edit, bool]]:
    return [
        (edit, is_right(item, (edit.start, edit.end, edit.replacement)))
        for item, answer in zip(items, answers, strict=True)
        for edit in answer.edits
    ]


def _by_confidence(judged: Iterable[tuple[Edit, bool]]) -> Table:
    return _precision((_band(edit), edit, right) for edit, right in judged)


def _band(edit: Edit) -> str:
    tenths = min(int(round(edit.confidence * 10, 4)), 9)
    return f"{tenths / 10:.1f} to {(tenths + 1) / 10:.1f}"


def _precision(rows: Iterable[tuple[str, Edit, bool]]) -> Table:
    groups: dict[str, list[tuple[float, bool]]] = {}
    for name, edit, right in rows:
        groups.setdefault(name, []).append((edit.confidence, right))
    return {
        name: {
            "edits": len(group),
            "claimed": 100.0 * mean(confidence for confidence, _ in group),
            "right": 100.0 * mean(right for _, right in group),
        }
        for name, group in sorted(groups.items())
    }


def _changed(answers: Sequence[Correction]) -> Table:
    counts = Counter(
        name for answer in answers for name in {e.category.name.lower() for e in answer.edits}
    )
    graver = sum(any(edit.category in _GRAVE for edit in answer.edits) for answer in answers)
    changed = sum(bool(answer.edits) for answer in answers)
    rows = [*sorted(counts.items()), ("spelling/grammar/punctuation", graver), ("any", changed)]
    return {
        name: {"changed": count, "of": len(answers), "percent": 100 * count / len(answers)}
        for name, count in rows
        if answers
    }
