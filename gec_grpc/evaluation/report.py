"""A system's scores beside those of changing nothing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gec_grpc.api import Correction
from gec_grpc.correctors.rulebook import load_rules
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edit_scores import Counts, score_edits
from gec_grpc.evaluation.edits import Wording
from gec_grpc.evaluation.text_scores import score_texts
from gec_grpc.languages.language import Language
from gec_grpc.languages.registry import LANGUAGES
from gec_grpc.text.edits import Replacement, apply_edits

_LINES = {
    "calibration_error": "Expected calibration error: {:.3f}",
    "second_pass_percent": "A second pass changes {:.2f}% of sentences",
}
_TABLES = {
    "categories": "Category",
    "error_types": "ERRANT type",
    "reference_types": "Reference's type",
    "confidence": "Confidence",
    "rules": "Rule",
    "correct_sentences": "Correct sentences",
}


def ranked_texts(source: str, correction: Correction, count: int) -> list[str]:
    """The n best corrections of a whole line, which may hold several sentences."""
    beam: list[tuple[float, list[Replacement]]] = [(0.0, [])]
    for sentence in correction.sentences:
        longer = [
            (score + one.score, [*edits, (sentence.start, sentence.end, one.text)])
            for score, edits in beam
            for one in sentence.hypotheses
        ]
        beam = sorted(longer, key=lambda entry: -entry[0])[:count]
    return [apply_edits(source, edits) for _, edits in beam]


def corpus_language(items: Sequence[Item]) -> Language:
    return max(LANGUAGES.values(), key=lambda one: sum(one.claim(item.source) for item in items))


def make_report(
    items: Sequence[Item], ranked: Sequence[Sequence[str]], language: Language
) -> dict[str, Any]:
    rules = load_rules(language)

    def classify(wording: Wording) -> tuple[str, str]:
        rule_id = language.classify(*wording)
        return rules[rule_id].info.category.name.lower(), language.error_types.get(rule_id, "")

    def stem(word: str) -> str:
        return (*language.lexicon.lemmas(word.lower()), word)[0]

    def score(hypotheses: Sequence[Sequence[str]]) -> dict[str, Any]:
        edits = score_edits(items, [texts[0] for texts in hypotheses], classify)
        total = edits.total
        headline = {"Precision": total.precision, "Recall": total.recall, "F0.5": total.f05}
        return {
            "scores": headline | score_texts(items, hypotheses, stem),
            "f05_interval": edits.interval,
            "categories": _with_scores(edits.by_category),
            "error_types": _with_scores(edits.by_error_type),
            "reference_types": {
                name: {"right": c.right, "missed": c.missed, "recall": c.recall}
                for name, c in edits.by_type.items()
            },
        }

    unchanged = [[item.source] for item in items]
    return {"sentences": len(items), "system": score(ranked), "unchanged": score(unchanged)}


def _with_scores(table: Mapping[str, Counts]) -> dict[str, dict[str, float]]:
    return {
        name: c._asdict() | {"precision": c.precision, "recall": c.recall, "f05": c.f05}
        for name, c in table.items()
    }


def _row(name: str, cells: Iterable[object]) -> str:
    shown = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    return f"{name:<28}" + "".join(f"{cell:>11}" for cell in shown)


def format_report(report: dict[str, Any]) -> str:
    system, unchanged = report["system"], report["unchanged"]
    lines = [_row(f"{report['sentences']} sentences", ("system", "unchanged"))]
    lines += [_row(name, (x, unchanged["scores"][name])) for name, x in system["scores"].items()]
    lines.append("F0.5, 95% bootstrap interval: {:.2f} to {:.2f}".format(*system["f05_interval"]))
    lines += [line.format(system[key]) for key, line in _LINES.items() if key in system]
    for key, title in _TABLES.items():
        if table := system.get(key):
            lines += ["", _row(title, next(iter(table.values())))]
            lines += [_row(name, row.values()) for name, row in table.items()]
    return "\n".join(lines)
