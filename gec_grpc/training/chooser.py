"""Fits a model's chooser on validation data: its weights, and a threshold for each category."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import torch
from msgspec.structs import asdict, replace

from gec_grpc.api import DEFAULT_PROFILE, Category, Correction, Options
from gec_grpc.config import CategoryName, Profile, Settings, Style
from gec_grpc.correctors import decoder
from gec_grpc.correctors.chooser import features, log_odds
from gec_grpc.decoding.manifest import read_decoder_manifest
from gec_grpc.engine import Engine
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edit_scores import count_edits, is_right
from gec_grpc.evaluation.edits import extract_edits
from gec_grpc.evaluation.thresholds import THRESHOLDS, Sweep
from gec_grpc.evaluation.trust import calibration_error
from gec_grpc.pipeline.checker import run_stages
from gec_grpc.pipeline.plan import make_plan
from gec_grpc.pipeline.profiles import load_pipelines
from gec_grpc.pipeline.request import Policies
from gec_grpc.tagging.manifest import Calibration, read_manifest, write_manifest
from gec_grpc.training.fitting import minimise
from gec_grpc.training.methods.backend import TrialModels

# Minimal references count style edits as mistakes.
_MINIMAL = (Category.STYLE,)
_LOWEST_CONFIDENCE = 0.1
# A kind with few edits stays close to the others.
_DECAY = 0.7
# Whoever asks for rewording wants it, and a reference shows only one of the good ones.
_REWORDING_THRESHOLD = 0.45
_FOLDS = 5
# Stands in for a document, in a corpus that has none.
_SENTENCES_A_BLOCK = 20


class _Case(NamedTuple):
    log_odds: float
    features: Mapping[str, float]
    is_right: bool


@dataclasses.dataclass(frozen=True)
class _Target:
    """What is being calibrated."""

    profile: Profile
    options: Options
    # Writes a calibration into the model's manifest.
    install: Callable[[Calibration], None]
    # Whether a feature's weight is this model's to set.
    owns: Callable[[str], bool]
    fixed_thresholds: Mapping[CategoryName, float] = dataclasses.field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return Settings(profiles={DEFAULT_PROFILE: self.profile})

    @cached_property
    def models(self) -> TrialModels:
        """Shared by every trial of a calibration."""
        return TrialModels(self.settings)


def calibrate_tagger(folder: Path, items: Sequence[Item]) -> Calibration:
    def install(calibration: Calibration) -> None:
        write_manifest(folder, replace(read_manifest(folder), **asdict(calibration)))

    options = Options(language=read_manifest(folder).language, disabled_categories=_MINIMAL)
    return _fit(_Target(Profile(tagger=str(folder)), options, install, lambda _: True), items)


def calibrate_decoder(
    folder: Path, tagger: Path, style: Style, items: Sequence[Item]
) -> Calibration:
    def install(calibration: Calibration) -> None:
        manifest = read_decoder_manifest(folder)
        calibrations = manifest.calibrations | {style: calibration}
        write_manifest(folder, replace(manifest, calibrations=calibrations))

    def owns(feature: str) -> bool:
        return feature.startswith(decoder.STAGE) or feature.endswith(f" {decoder.REVIEW}")

    stages = (*Profile().stages, "decoder")
    profile = Profile(stages, tagger=str(tagger), decoder=str(folder), style=style)
    if style == "minimal":
        return _fit(_Target(profile, Options(disabled_categories=_MINIMAL), install, owns), items)
    return _fit(_Target(profile, Options(), install, owns, {"style": _REWORDING_THRESHOLD}), items)


def _fit(target: _Target, items: Sequence[Item]) -> Calibration:
    """Its `held_out` scores are cross-validated by document."""
    blank = Calibration(threshold=min(THRESHOLDS))
    target.install(blank)
    if not items:
        return blank
    cases = list(_cases(target, items))

    def fitted(indices: Sequence[int]) -> Calibration:
        weighted = replace(blank, weights=_weights([c for i in indices for c in cases[i]]))
        own = [items[index] for index in indices]
        answers = _correct(target, weighted, own, min(THRESHOLDS))
        general, thresholds = Sweep(own, answers).best_thresholds()
        return replace(weighted, threshold=general, thresholds=thresholds | target.fixed_thresholds)

    everything = range(len(items))
    held_items, held_answers = list[Item](), list[Correction]()
    for fold in _folds(items):
        held = [items[index] for index in fold]
        held_items += held
        held_answers += _correct(target, fitted(sorted({*everything} - {*fold})), held)
    calibration = fitted(everything)
    scores = _scores(items, _correct(target, calibration, items))
    if held_items:
        scores |= {f"held_out_{name}": x for name, x in _scores(held_items, held_answers).items()}
    calibration = replace(calibration, scores=scores)
    target.install(calibration)
    return calibration


def _folds(items: Sequence[Item]) -> list[list[int]]:
    def document(index: int) -> object:
        return items[index].document or index // _SENTENCES_A_BLOCK

    documents = [list(indices) for _, indices in groupby(range(len(items)), document)]
    if len(documents) < _FOLDS:
        return []
    return [[index for one in documents[n::_FOLDS] for index in one] for n in range(_FOLDS)]


def _cases(target: _Target, items: Sequence[Item]) -> Iterator[list[_Case]]:
    """For each item, what the stages proposed before any choice was made."""
    pipelines = load_pipelines(target.settings, target.models)
    policies = Policies(pipelines).of(target.options)
    for item in items:
        plan = make_plan(item.source, target.options, policies)
        tasks = [placed for sentence in plan.sentences for placed in sentence.tasks]
        cases = []
        for (offset, _), check in zip(tasks, run_stages([t for _, t in tasks]), strict=True):
            for edit in filter(check.guard.permits, check.report.proposals):
                own = {name: x for name, x in features(edit).items() if target.owns(name)}
                if own and edit.confidence >= _LOWEST_CONFIDENCE:
                    span = plan.view.to_original(edit.start + offset, edit.end + offset)
                    right = is_right(item, (*span, edit.replacement))
                    cases.append(
                        _Case(log_odds(check.pipeline.chooser.confidence(edit)), own, right)
                    )
        yield cases


def _weights(cases: Sequence[_Case]) -> dict[str, float]:
    if not cases:
        return {}
    names = sorted({name for case in cases for name in case.features})
    inputs = torch.tensor([[case.features.get(name, 0.0) for name in names] for case in cases])
    own = torch.tensor([case.log_odds for case in cases])
    labels = torch.tensor([float(case.is_right) for case in cases])

    def loss(weights: torch.Tensor) -> torch.Tensor:
        logits = own + inputs @ weights
        fit = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
        return fit + _DECAY * weights.square().sum()

    return dict(zip(names, minimise(loss, len(names)), strict=True))


def _correct(
    target: _Target, calibration: Calibration, items: Sequence[Item], least: float | None = None
) -> list[Correction]:
    target.install(calibration)
    options = dataclasses.replace(target.options, min_confidence=least)
    with Engine(target.settings, target.models) as engine:
        return list(engine.correct_many([item.source for item in items], options))


def _scores(items: Sequence[Item], answers: Sequence[Correction]) -> dict[str, float]:
    pairs = zip(items, answers, strict=True)
    total = count_edits(items, ({*extract_edits(i.source, a.corrected_text)} for i, a in pairs))
    scores = {name: round(getattr(total, name), 2) for name in ("precision", "recall", "f05")}
    return scores | {"calibration_error": round(calibration_error(items, answers), 3)}
