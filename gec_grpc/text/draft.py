"""A passage with some edits applied, and the way back to the passage as it was."""

from collections.abc import Iterable

from gec_grpc.text.edits import Proposal, apply_edits, conflicts
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Span


class Draft:
    def __init__(self, original: Passage) -> None:
        self._original = original
        self._taken: list[Proposal] = []

    def meets(self, proposal: Proposal) -> bool:
        return bool(self._taken) and any(conflicts(proposal, taken) for taken in self._taken)

    def take(self, proposals: Iterable[Proposal]) -> list[Proposal]:
        """Apply those that fit, the most confident first, and return them."""
        before = len(self._taken)
        for proposal in sorted(proposals, key=lambda p: -p.confidence):
            if not self.meets(proposal):
                self._taken.append(proposal)
        fitted = self._taken[before:]
        self._taken.sort(key=lambda proposal: proposal[:2])
        return fitted

    def text(self) -> str:
        return apply_edits(self._original.text, (proposal[:3] for proposal in self._taken))

    def passage(self) -> Passage:
        if not self._taken:
            return self._original
        spans = ((self.to_draft(start), end - start) for start, end in self._original.protected)
        return Passage(self.text(), [(start, start + size) for start, size in spans])

    def to_draft(self, offset: int) -> int:
        earlier = (p for p in self._taken if p.end <= offset)
        return offset + sum(len(p.replacement) - (p.end - p.start) for p in earlier)

    def to_original(self, start: int, end: int) -> Span | None:
        """None for a span of the draft that meets a replacement."""
        for edit in self._taken:
            edited_end = edit.start + len(edit.replacement)
            if end <= edit.start:
                break
            if start < edited_end:
                return None
            start, end = start + edit.end - edited_end, end + edit.end - edited_end
        return start, end
