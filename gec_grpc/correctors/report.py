"""What the stages have found in one passage."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gec_grpc.api import Skipped
from gec_grpc.correctors.reader import Opinion
from gec_grpc.text.edits import Proposal, Remark
from gec_grpc.text.sentences import Passage


@dataclass(slots=True)
class Report:
    proposals: list[Proposal] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # Proposals that stand only if the tagger doubts their words too.
    tentative: list[Proposal] = field(default_factory=list)
    # Spellings that the speller may be too unsure of to propose, for the tagger to judge.
    guesses: list[Proposal] = field(default_factory=list)
    # The tagger's first. None where it did not run.
    opinion: Opinion | None = None
    failed: bool = False

    def fail(self, stage: str, length: int, reason: str) -> None:
        self.skipped.append(Skipped(0, length, stage, reason))
        self.failed = True

    def settle_doubts(self) -> None:
        """With no tagger to ask, a tentative proposal is a remark."""
        for proposal in self.tentative:
            start, end, replacement = proposal[:3]
            if self.opinion is None:
                self.remarks.append(Remark(start, end, proposal.rule, (replacement,)))
            elif self.opinion.doubt(*proposal.scope or (start, end)):
                self.proposals.append(proposal)
        self.tentative = []


class Subject(NamedTuple):
    """What a model's stage is given."""

    passage: Passage
    report: Report
    permits: Callable[[Proposal], bool]
    # Whether anyone will look at edits that are too unlikely to be made.
    wants_long_shots: bool
