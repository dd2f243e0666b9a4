"""How far the pipeline's edits can be trusted: by confidence, by rule, and on correct text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import Any

from gec_grpc.api import Correction, Edit
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edit_scores import is_right

Table = dict[str, dict[str, Any]]


def trust_tables(items: Sequence[Item], answers: Sequence[Correction]) -> dict[str, Table]:
    pairs = list(zip(items, answers, strict=True))
    judged = [(edit, is_right(item, edit)) for item, answer in pairs for edit in answer.edits]
    correct = [one for item, one in pairs if not any(r.edits for r in item.references)]
    return {
        "confidence": _precision((_band(edit), edit, right) for edit, right in judged),
        "rules": _precision((edit.rule_id, edit, right) for edit, right in judged),
        "correct_sentences": _changed(correct),
    }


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
    rows = [*sorted(counts.items()), ("any", sum(bool(answer.edits) for answer in answers))]
    return {
        name: {"changed": count, "of": len(answers), "percent": 100 * count / len(answers)}
        for name, count in rows
        if answers
    }
