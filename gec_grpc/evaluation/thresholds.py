"""What a system would have scored at other thresholds, and the best ones for a chooser."""

from collections.abc import Mapping, Sequence
from typing import Any

from gec_grpc.api import Correction
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edit_scores import count_edits, edit_keys

# Well above a half: harming correct text is worse than missing an error.
THRESHOLDS = (0.8, 0.75, 0.7, 0.65, 0.6)
# Any lower, and doubtful commas and endings reach over 3% of correct literary sentences.
_STRICT_THRESHOLD = 0.65
_STRICT = ("grammar", "punctuation")
# A category gets a threshold of its own for this many points of F0.5; less is noise.
_MIN_GAIN = 0.15


class Sweep:
    """The answers must have been made at the lowest threshold that will be tried."""

    def __init__(self, items: Sequence[Item], answers: Sequence[Correction]) -> None:
        self._items = items
        self._edits = [
            [
                (
                    e.category.name.lower(),
                    e.confidence,
                    edit_keys(item, (e.start, e.end, e.replacement)),
                )
                for e in answer.edits
            ]
            for item, answer in zip(items, answers, strict=True)
        ]

    def f05(self, general: float, own: Mapping[str, float] = frozendict()) -> float:
        """`own` has the thresholds of some categories."""
        made = (
            {key for name, p, keys in one if p >= own.get(name, general) for key in keys}
            for one in self._edits
        )
        return count_edits(self._items, made).f05

    def best_thresholds(self) -> tuple[float, Any]:
        """The general one, and those of the categories that gain by their own."""
        general = max(THRESHOLDS, key=lambda threshold: self.f05(threshold, _floors(threshold)))
        own = _floors(general)
        for name in sorted({name for one in self._edits for name, _, _ in one}):
            allowed = (t for t in THRESHOLDS if name not in _STRICT or t >= _STRICT_THRESHOLD)
            score, best = max((self.f05(general, own | {name: t}), t) for t in allowed)
            if score >= self.f05(general, own) + _MIN_GAIN:
                own[name] = best
        return general, own


def _floors(general: float) -> dict[str, float]:
    return dict.fromkeys(_STRICT if general < _STRICT_THRESHOLD else (), _STRICT_THRESHOLD)
