"""The tagger stage: one encoder pass a batch, and more for passages that may need them."""

from collections.abc import Sequence
from dataclasses import dataclass

from gec_grpc import metrics
from gec_grpc.api import Category, RuleInfo
from gec_grpc.correctors import rules
from gec_grpc.correctors.chooser import Chooser
from gec_grpc.correctors.context import rank_in_context
from gec_grpc.correctors.reader import STAGE, Opinion, Reader
from gec_grpc.correctors.report import Report, Subject
from gec_grpc.correctors.spelling import Speller
from gec_grpc.text.draft import Draft
from gec_grpc.text.edits import Proposal, Remark
from gec_grpc.text.sentences import Passage

# An edit that the tagger finds less likely than this is far below the shipped thresholds.
_LONG_SHOT = 0.12
# Another round pays only where an edit that was not taken came this close.
_NEAR_MISS = 0.4
# A listed word is given to the speller from this chance that it is a slip.
_REAL_WORD_SLIP = 0.3
# A word gets a notice from this chance that it is wrong with no tag that fits.
_NO_FIX = 0.7
_SURE = 0.8
_MANY_ERRORS = 2
_WORDS = (Category.SPELLING, Category.GRAMMAR)


@dataclass(frozen=True, eq=False)
class Tagger:
    reader: Reader
    chooser: Chooser
    speller: Speller | None
    rounds: int
    # The rule under which a word that is wrong, with no fix, gets its notice.
    unfixable: RuleInfo

    def check(self, inputs: Sequence[Subject]) -> None:
        """A span is edited at most once, so rounds cannot undo each other."""
        active = [(item, self._restyled(item)) for item in inputs]
        for number in range(1, self.rounds + 1):
            metrics.TAGGER_PASSES.labels(number).inc(len(active))
            passages = [draft.passage() for _, draft in active]
            opinions = self.reader.read(passages)
            for (item, draft), passage, opinion in zip(active, passages, opinions, strict=True):
                self._record(item, draft, passage, opinion)
            if number == 1:
                self._advise(active, opinions)
            for item, _ in active:
                _count_other_errors(item.report)
            if not (active := [pair for pair in active if self._advance(*pair)]):
                break

    def _restyled(self, item: Subject) -> Draft:
        """The words around a calque must agree with the word that replaces it."""
        draft = Draft(item.passage)
        calques = [p for p in item.report.proposals if p.rule.category == Category.STYLE]
        draft.take(p for p in calques if self._is_taken(p) and item.permits(p))
        return draft

    def _is_taken(self, proposal: Proposal) -> bool:
        return self.chooser.confidence(proposal) >= self.chooser.threshold(proposal)

    def _record(self, item: Subject, draft: Draft, passage: Passage, opinion: Opinion) -> None:
        """What a round says of an untouched place replaces what the last one said."""
        report = item.report
        report.proposals = [p for p in report.proposals if p.stage != STAGE or draft.meets(p)]
        likely = {edit[:2] for edit, chance in opinion.edits.items() if chance >= _LONG_SHOT}
        for edit, chance in opinion.edits.items():
            # A long shot beside a likelier edit is one of its alternatives.
            is_wanted = item.wants_long_shots or edit[:2] in likely
            if is_wanted and (span := draft.to_original(*edit[:2])):
                rule = self.reader.rule_of(passage.text, *edit)
                proposal = Proposal(*span, edit[2], min(chance, 1.0), rule, STAGE)
                if not draft.meets(proposal):
                    report.proposals.append(proposal)

    def _advise(self, active: Sequence[tuple[Subject, Draft]], opinions: Sequence[Opinion]) -> None:
        """Give the other stages' findings the tagger's first opinion of their words."""
        questions, reports = [], []
        for (item, draft), drafted in zip(active, opinions, strict=True):
            report, opinion = item.report, drafted.moved(draft.to_original)
            report.opinion = opinion
            hopeless = (span for span, chance in opinion.unfixable.items() if chance >= _NO_FIX)
            report.remarks += [Remark(*span, self.unfixable) for span in hopeless]
            report.settle_doubts()
            report.proposals = [_with_support(p, opinion) for p in report.proposals]
            if not (self.speller and self.reader.knows_slips):
                continue
            for span, chance in opinion.slips.items():
                if chance >= _REAL_WORD_SLIP:
                    report.guesses += self.speller.neighbours(item.passage, *span, chance)
            if guesses := [guess for guess in report.guesses if item.permits(guess)]:
                questions.append((item.passage, opinion, guesses))
                reports.append(report)
        for report, ranked in zip(reports, rank_in_context(self.reader, questions), strict=True):
            guessed = {proposal[:3] for proposal in ranked}
            kept = [
                p for p in report.proposals if p.stage != ranked[0].stage or p[:3] not in guessed
            ]
            report.proposals = kept + ranked

    def _advance(self, item: Subject, draft: Draft) -> bool:
        """Apply what is sure enough to the draft, and say whether to read it again."""
        # Long shots have no say, or asking for n-best lists could change the correction.
        weighed = (
            self.chooser.weighed(p)
            for p in item.report.proposals
            if (p.confidence >= _LONG_SHOT or p.stage != STAGE) and not draft.meets(p)
        )
        close = [p for p in weighed if p.confidence >= _NEAR_MISS and item.permits(p)]
        taken = draft.take(p for p in close if p.confidence >= self.chooser.threshold(p))
        return bool(taken) and any(not draft.meets(p) for p in close)


def _count_other_errors(report: Report) -> None:
    """A writer who made other mistakes in the sentence is likelier to have made this one."""
    sure = {p[:2] for p in report.proposals if p.confidence >= _SURE and p.rule.category in _WORDS}
    if sure:
        report.proposals = [
            p.with_evidence(("other errors", min(len(sure - {p[:2]}), _MANY_ERRORS)))
            if p.stage == STAGE
            else p
            for p in report.proposals
        ]


def _with_support(proposal: Proposal, opinion: Opinion) -> Proposal:
    if proposal.stage not in rules.STAGES:
        return proposal
    agreement = opinion.edits.get(proposal[:3], 0.0)
    doubt = opinion.doubt(*proposal.scope or proposal[:2])
    return proposal.with_evidence(("support", max(agreement, doubt) ** 0.5))
