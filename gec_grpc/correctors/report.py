"""What the stages have found in one passage."""

from dataclasses import dataclass, field

from gec_grpc.api import Skipped
from gec_grpc.text.edits import Proposal, Remark, touches
from gec_grpc.text.tokens import Span


@dataclass(slots=True)
class Report:
    proposals: list[Proposal] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # Proposals that stand only if the tagger doubts their words too.
    tentative: list[Proposal] = field(default_factory=list)
    # Spellings that the speller may be too unsure of to propose, for the tagger to judge.
    guesses: list[Proposal] = field(default_factory=list)
    # The words that the tagger is not sure of. None where it did not run.
    doubted: list[Span] | None = None
    failed: bool = False

    def fail(self, stage: str, length: int, reason: str) -> None:
        self.skipped.append(Skipped(0, length, stage, reason))
        self.failed = True

    def settle_doubts(self) -> None:
        """With no tagger to ask, a tentative proposal is a remark."""
        for proposal in self.tentative:
            start, end, replacement = proposal[:3]
            if self.doubted is None:
                self.remarks.append(Remark(start, end, proposal.rule, (replacement,)))
            elif touches(self.doubted, *proposal.scope or (start, end)):
                self.proposals.append(proposal)
        self.tentative = []
