"""Turns the correction of some prose into that of the document which it came from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from gec_grpc.api import Correction, Edit, Hypothesis, Notice, Sentence, Skipped
from gec_grpc.markup.prose import Prose
from gec_grpc.text.edits import apply_edits, touches
from gec_grpc.text.tokens import Span


def project(
    prose: Prose, correction: Correction, offsets: Sequence[int], protected: Sequence[Span] = ()
) -> Correction:
    """`correction` and `protected` count code points; `offsets` has the original's in the caller's
    unit. An edit that would disturb the markup becomes a notice."""
    return _Projection(prose, offsets, protected).of(correction)


class _Projection:
    def __init__(self, prose: Prose, offsets: Sequence[int], protected: Sequence[Span]) -> None:
        self._prose = prose
        self._offsets = offsets
        self._protected = protected
        self._placed = cache(self._place)

    def of(self, correction: Correction) -> Correction:
        edits = self._placeable(correction.edits)
        unplaced = (
            Notice(e.start, e.end, e.category, e.rule_id, e.message, (e.replacement,))
            for e in correction.edits
            if not self._placed(e)
        )
        notices = sorted((*correction.notices, *unplaced), key=lambda one: (one.start, one.end))
        return replace(
            correction,
            corrected_text=self._edited(0, len(self._prose.original), edits),
            edits=tuple(map(self._in_unit, edits)),
            notices=tuple(map(self._moved, notices)),
            sentences=tuple(map(self._sentence, correction.sentences)),
            skipped=tuple(map(self._moved, correction.skipped)),
        )

    def _place(self, edit: Edit) -> Edit | None:
        prose = self._prose
        placed = prose.place(edit.start, edit.end, edit.replacement)
        if not placed or touches(self._protected, *placed[:2]):
            return None
        start, end, new = placed
        others = (prose.place(edit.start, edit.end, other) for other in edit.alternatives)
        return replace(
            edit,
            start=start,
            end=end,
            original=prose.original[start:end],
            replacement=new,
            alternatives=tuple(one[2] for one in others if one and one[:2] == (start, end)),
        )

    def _placeable(self, edits: Sequence[Edit]) -> list[Edit]:
        by_span = {(one.start, one.end): one for one in map(self._placed, edits) if one}
        return [by_span[span] for span in sorted(by_span)]

    def _sentence(self, sentence: Sentence) -> Sentence:
        choices = [(one.score, self._placeable(one.edits)) for one in sentence.hypotheses]
        edges = [x for _, edits in choices for edit in edits for x in (edit.start, edit.end)]
        edges += self._prose.to_original(sentence.start, sentence.end)
        first, last = min(edges), max(edges)
        distinct: dict[str, Hypothesis] = {}
        for score, edits in choices:
            text = self._edited(first, last, edits)
            distinct.setdefault(text, Hypothesis(text, score, tuple(map(self._in_unit, edits))))
        start, end = self._offsets[first], self._offsets[last]
        return Sentence(start, end, sentence.language, tuple(distinct.values()))

    def _edited(self, first: int, last: int, edits: Sequence[Edit]) -> str:
        changes = ((edit.start - first, edit.end - first, edit.replacement) for edit in edits)
        return apply_edits(self._prose.original[first:last], changes)

    def _in_unit(self, edit: Edit) -> Edit:
        return replace(edit, start=self._offsets[edit.start], end=self._offsets[edit.end])

    def _moved[Spanned: (Notice, Skipped)](self, value: Spanned) -> Spanned:
        start, end = self._prose.to_original(value.start, value.end)
        return replace(value, start=self._offsets[start], end=self._offsets[end])
