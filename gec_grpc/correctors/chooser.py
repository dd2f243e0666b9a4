"""One scale of confidence for the edits of every stage, and the threshold that each must reach."""

import math

from msgspec import structs

from gec_grpc.api import Category
from gec_grpc.correctors import rules
from gec_grpc.tagging.manifest import Calibration
from gec_grpc.text.edits import Proposal

_MAX_CONFIDENCE = 0.99
_EPSILON = 1e-4


def log_odds(probability: float) -> float:
    probability = min(max(probability, _EPSILON), 1 - _EPSILON)
    return math.log(probability / (1 - probability))


def features(proposal: Proposal) -> dict[str, float]:
    """What the chooser weighs. A rule's own confidence is its author's, so it is only shifted."""
    stage = proposal.stage
    found = {f"{stage} {proposal.rule.id}": 1.0}
    if stage not in rules.STAGES:
        found |= {stage: 1.0, f"{stage} odds": log_odds(proposal.confidence)}
    return found | {f"{stage} {name}": value for name, value in proposal.evidence}


class Chooser:
    """A logistic model that adds to the log-odds which a stage gave its edit."""

    def __init__(self, calibration: Calibration) -> None:
        self._weights, general = calibration.weights, calibration.threshold
        self._own_thresholds = calibration.thresholds
        by_name = {name.upper(): threshold for name, threshold in calibration.thresholds.items()}
        self._thresholds = {category: by_name.get(category.name, general) for category in Category}

    def amended(self, calibration: Calibration) -> Chooser:
        """With a decoder's weights and thresholds over its own."""
        weights = self._weights | calibration.weights
        thresholds = self._own_thresholds | calibration.thresholds
        return Chooser(structs.replace(calibration, weights=weights, thresholds=thresholds))

    def threshold(self, proposal: Proposal) -> float:
        return self._thresholds[proposal.rule.category]

    def confidence(self, proposal: Proposal) -> float:
        stage, weights = proposal.stage, self._weights
        # A rule that the chooser never met, such as an operator's, keeps its confidence.
        if not weights or (stage in rules.STAGES and f"{stage} {proposal.rule.id}" not in weights):
            return proposal.confidence
        shift = sum(weights.get(name, 0) * value for name, value in features(proposal).items())
        return min(1 / (1 + math.exp(-log_odds(proposal.confidence) - shift)), _MAX_CONFIDENCE)

    def weighed(self, proposal: Proposal) -> Proposal:
        start, end, new, _, rule, stage, scope, _ = proposal
        return Proposal(start, end, new, self.confidence(proposal), rule, stage, scope)


# It takes each stage at its word.
RAW = Chooser(Calibration())
