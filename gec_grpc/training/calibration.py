"""Fits a new model's confidences and threshold on validation data, through the served pipeline."""

from collections.abc import Sequence
from pathlib import Path

import torch
from msgspec.structs import replace

from gec_grpc.api import Category, Correction, Options
from gec_grpc.config import Profile, Settings
from gec_grpc.engine import Engine
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edit_scores import is_right, score_edits
from gec_grpc.tagging.manifest import Calibration, Manifest, read_manifest, write_manifest
from gec_grpc.training.fitting import minimise

_LOWEST_CONFIDENCE = 0.1
# A kind with few edits stays close to the others.
_OFFSET_DECAY = 0.7
# Never below a half: harming correct text is worse than missing an error.
_THRESHOLDS = (0.75, 0.7, 0.65, 0.6, 0.55, 0.5)


def calibrate(folder: Path, items: Sequence[Item]) -> Manifest:
    def run(profile: Profile, thresholds: Sequence[float]) -> list[list[Correction]]:
        sources = [item.source for item in items]
        with Engine(Settings(profiles={"fast": profile})) as engine:
            return [
                list(
                    engine.correct_many(sources, Options(min_confidence=t, disabled_categories=off))
                )
                for t in thresholds
            ]

    off = [Category.STYLE]  # minimal references count style edits as mistakes
    manifest = replace(read_manifest(folder), calibration=Calibration())
    write_manifest(folder, replace(manifest, rounds=1))
    (answers,) = run(Profile(stages=("tagger",), tagger=str(folder)), [_LOWEST_CONFIDENCE])
    manifest = replace(manifest, calibration=_platt(items, answers))
    write_manifest(folder, manifest)

    totals = [
        score_edits(items, [answer.corrected_text for answer in answers], lambda *_: "").total
        for answers in run(Profile(tagger=str(folder)), _THRESHOLDS)
    ]
    threshold, best = max(zip(_THRESHOLDS, totals, strict=True), key=lambda pair: pair[1].f05)
    scores = {name: round(getattr(best, name), 2) for name in ("precision", "recall", "f05")}
    manifest = replace(manifest, threshold=threshold, scores=scores)
    write_manifest(folder, manifest)
    return manifest


def _platt(items: Sequence[Item], answers: Sequence[Correction]) -> Calibration:
    edits = [(item, edit) for item, one in zip(items, answers, strict=True) for edit in one.edits]
    rule_ids = sorted({edit.rule_id for _, edit in edits})
    log_odds = torch.tensor([edit.confidence for _, edit in edits]).logit()
    kinds = torch.tensor([rule_ids.index(edit.rule_id) for _, edit in edits], dtype=torch.long)
    labels = torch.tensor([float(is_right(item, edit)) for item, edit in edits])

    def loss(change: torch.Tensor) -> torch.Tensor:
        offsets = change[2:]
        logits = (1 + change[0]) * log_odds + change[1] + offsets[kinds]
        fit = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
        return fit + _OFFSET_DECAY * offsets.square().sum()

    slope_change, intercept, *offsets = minimise(loss, 2 + len(rule_ids))
    return Calibration(
        round(1 + slope_change, 3), intercept, dict(zip(rule_ids, offsets, strict=True))
    )
