"""What the page shows of a system, beyond its scores."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, NamedTuple

from nltk.translate.gleu_score import sentence_gleu

from gec_grpc.api import Correction
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edit_scores import Counts, count_edits, edit_keys
from gec_grpc.evaluation.edits import EditKey, extract_edits, words_of
from gec_grpc.evaluation.trust import Table, trust_tables
from gec_grpc.text.tokens import spaced

THRESHOLDS = [step / 20 for step in range(2, 20)]
_LENGTH_LIMITS = (10, 20, 30, 40)
_LENGTHS = ("1–10", "11–20", "21–30", "31–40", "over 40")
_EXAMPLES = 15
# What stays, what goes and what comes, in turn.
Diff = list[tuple[str, str, str]]


class Example(NamedTuple):
    number: int
    output: Diff
    reference: Diff


@dataclass(frozen=True)
class System:
    name: str
    items: Sequence[Item]
    outputs: Sequence[str]
    # As `make_report` gives them.
    scores: dict[str, Any]
    # Its answers at the lowest of THRESHOLDS, if it gives confidences.
    bold_answers: Sequence[Correction] = ()

    def by_length(self) -> dict[str, Counts]:
        groups: dict[int, list[int]] = {}
        for index, item in enumerate(self.items):
            groups.setdefault(bisect_left(_LENGTH_LIMITS, length_of(item)), []).append(index)
        return {
            _LENGTHS[group]: count_edits([self.items[i] for i in own], (self._made[i] for i in own))
            for group, own in sorted(groups.items())
        }

    @cached_property
    def gleu(self) -> list[float]:
        return [
            100 * sentence_gleu([words_of(r.text) for r in item.references], words_of(output))
            for item, output in zip(self.items, self.outputs, strict=True)
        ]

    def by_threshold(self) -> list[Counts]:
        if not self.bold_answers:
            return []
        scored = [
            [(e.confidence, edit_keys(item, (e.start, e.end, e.replacement))) for e in answer.edits]
            for item, answer in zip(self.items, self.bold_answers, strict=True)
        ]
        return [
            count_edits(
                self.items,
                ({key for p, keys in edits if p >= least for key in keys} for edits in scored),
            )
            for least in THRESHOLDS
        ]

    def by_confidence(self) -> Table:
        return (
            trust_tables(self.items, self.bold_answers)["confidence"] if self.bold_answers else {}
        )

    def false_alarms(self) -> list[Example]:
        """Edits that no annotator made. Those in correct sentences are the worst."""

        def gravity(item: Item, made: set[EditKey]) -> tuple[int, ...]:
            unwanted = len(made.difference(*(r.edits for r in item.references)))
            return bool(unwanted) and not any(r.edits for r in item.references), unwanted

        return self._worst(map(gravity, self.items, self._made, strict=True))

    def misses(self) -> list[Example]:
        """Edits that every annotator made."""
        return self._worst(
            (len(set.intersection(*(set(r.edits) for r in item.references)) - made),)
            for item, made in zip(self.items, self._made, strict=True)
        )

    @cached_property
    def _made(self) -> list[set[EditKey]]:
        pairs = zip(self.items, self.outputs, strict=True)
        return [set(extract_edits(item.source, output)) for item, output in pairs]

    def _worst(self, gravities: Iterator[tuple[int, ...]]) -> list[Example]:
        ranked = sorted(
            ((gravity, -self.gleu[i], i) for i, gravity in enumerate(gravities) if any(gravity)),
            reverse=True,
        )
        return [self._example(index) for *_, index in ranked[:_EXAMPLES]]

    def _example(self, index: int) -> Example:
        item, made = self.items[index], self._made[index]
        nearest = min(item.references, key=lambda reference: len(made ^ reference.edits.keys()))
        sides = self.outputs[index], nearest.text
        return Example(index + 1, *(_diff(item.source, side) for side in sides))


def length_of(item: Item) -> int:
    return len(words_of(item.source))


def _diff(source: str, corrected: str) -> Diff:
    old, new = words_of(source), words_of(corrected)
    return [
        (spaced(old[a:b]), "", "") if kind == "equal" else ("", spaced(old[a:b]), spaced(new[c:d]))
        for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    ]
