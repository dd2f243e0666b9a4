"""What stages propose, and how edits apply to text."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from gec_grpc.api import RuleInfo
from gec_grpc.text.tokens import Span

Replacement = tuple[int, int, str]
_END = itemgetter(1)


class Finding(NamedTuple):
    """What a rule matched. With no replacement it can only be a notice."""

    start: int
    end: int
    replacement: str | None
    # The words that the fix takes to be right, if they reach beyond the edit.
    scope: Span | None = None
    # Where it differs from the rule's.
    confidence: float | None = None


class Proposal(NamedTuple):
    """An edit that a stage suggests, against the normalised text of one sentence."""

    start: int
    end: int
    replacement: str
    confidence: float
    rule: RuleInfo
    stage: str
    scope: Span | None = None
    # What else bears on it, by name, for the chooser to weigh.
    evidence: tuple[tuple[str, float], ...] = ()

    def with_evidence(self, *evidence: tuple[str, float]) -> Proposal:
        return Proposal(*self[:-1], evidence)


class Remark(NamedTuple):
    """A finding with no safe fix, against the normalised text of one sentence."""

    start: int
    end: int
    rule: RuleInfo
    suggestions: tuple[str, ...] = ()


def apply_edits(text: str, edits: Iterable[Replacement]) -> str:
    """Apply sorted, disjoint edits."""
    pieces: list[str] = []
    position = 0
    for start, end, replacement in edits:
        pieces += (text[position:start], replacement)
        position = end
    return "".join(pieces) + text[position:]


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged


def spans_within(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """The parts of sorted, disjoint spans that lie in `start:end`, relative to `start`."""
    if not spans:
        return []
    found = []
    for index in range(bisect_right(spans, start, key=_END), len(spans)):
        if spans[index][0] >= end:
            break
        found.append((max(spans[index][0], start) - start, min(spans[index][1], end) - start))
    return found


def touches(spans: Sequence[Span], start: int, end: int) -> bool:
    """Whether an edit changes one of the sorted, disjoint spans. An insertion beside it is free."""
    index = bisect_right(spans, start, key=_END)
    return index < len(spans) and spans[index][0] < end


def conflicts(first: Proposal, second: Proposal) -> bool:
    """Whether two edits overlap, or insert at one offset."""
    if first.start == first.end == second.start == second.end:
        return True
    return first.start < second.end and second.start < first.end
