"""The decoder stage: it rewrites what the tagger doubts, and reviews the other stages' edits."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gec_grpc import metrics
from gec_grpc.api import RuleInfo, Skipped
from gec_grpc.backends.interface import Decoded, DecoderBackend, Prompt
from gec_grpc.config import Style
from gec_grpc.correctors.chooser import Chooser, log_odds
from gec_grpc.correctors.report import Subject
from gec_grpc.correctors.rewriting import find_edits
from gec_grpc.decoding.codec import SAME, Codec
from gec_grpc.decoding.spans import find_phrases, highlights
from gec_grpc.languages.language import Language
from gec_grpc.text.draft import Draft
from gec_grpc.text.edits import Proposal, Replacement
from gec_grpc.text.tokens import Span

STAGE = "decoder"
# The evidence that it adds to another stage's edit.
REVIEW = "review"
_MIN_PROBABILITY = 0.03
# An output may have so many pieces more than its input.
_SPARE_PIECES = 8
_SPAN_PIECES = 20


class Question(NamedTuple):
    subject: Subject
    # The tokens that the output stands for.
    span: Span
    prompt: Prompt


@dataclass(frozen=True, eq=False)
class Decoder:
    language: Language
    codec: Codec
    backend: DecoderBackend
    chooser: Chooser
    rules: Mapping[str, RuleInfo]
    style: Style
    beam: int
    # Those to ask about, although the tagger has no doubts.
    phrases: Collection[str]
    # Whether the chooser has learned how to weigh its reviews.
    is_calibrated: bool

    def questions(self, subject: Subject) -> list[Question]:
        """Empty if the tagger found nothing. Without a tagger, a sentence is always a question."""
        passage, opinion, framing = subject.passage, subject.report.opinion, self.codec.framing
        concerns = opinion.concerns() if opinion else []
        if self.phrases:
            concerns += find_phrases(passage, self.phrases, self.language.lexicon)
        start, questions = [*framing.target_start], []
        if framing.unit == "span":
            for span in highlights(passage, concerns):
                source = self.codec.highlighted(passage, span, self.style)
                prompt = Prompt(source, start, self.beam, _SPAN_PIECES)
                questions.append(Question(subject, span, prompt))
        elif passage.tokens and (concerns or not opinion):
            source = self.codec.sentence(passage.text, self.style)
            draft = self.codec.pieces(self._draft(subject))
            limit = max(len(source), len(draft)) * 5 // 4 + _SPARE_PIECES
            prompt = Prompt(source, start, self.beam, limit, draft)
            questions.append(Question(subject, (0, len(passage.tokens)), prompt))
        metrics.DECODER_SENTENCES.labels("decoded" if questions else "passed").inc()
        return [question for question in questions if self._is_readable(question)]

    def answer(self, questions: Sequence[Question]) -> None:
        outputs = self.backend.decode([question.prompt for question in questions])
        for question, own in zip(questions, outputs, strict=True):
            if own:
                self._record(question, own)
            else:
                _skip(question, "the decoder's output did not end")

    def _draft(self, subject: Subject) -> str:
        draft = Draft(subject.passage)
        weighed = map(self.chooser.weighed, filter(subject.permits, subject.report.proposals))
        draft.take(p for p in weighed if p.confidence >= self.chooser.threshold(p))
        return draft.text()

    def _is_readable(self, question: Question) -> bool:
        (source, start, _, limit, _), framing = question.prompt, self.codec.framing
        if max(len(source), len(start) + limit + 1) > framing.max_pieces:
            _skip(question, "too long for the decoder")
        elif framing.unit == "sentence" and self._lacks_most_words(question.subject):
            _skip(question, "the decoder's vocabulary lacks most of its words")
        else:
            return True
        return False

    def _lacks_most_words(self, subject: Subject) -> bool:
        words = [token.text for token in subject.passage.tokens if token.text.isalpha()]
        return 2 * sum(map(self.codec.can_spell, words)) < len(words)

    def _chances(self, question: Question, outputs: Sequence[Decoded]) -> dict[Replacement, float]:
        passage, lexicon = question.subject.passage, self.language.lexicon
        best = max(output.log_probability for output in outputs)
        weights = [math.exp(output.log_probability - best) for output in outputs]
        shares = defaultdict[Replacement, float](float)
        for (pieces, _), weight in zip(outputs, weights, strict=True):
            if SAME not in pieces and weight >= _MIN_PROBABILITY / 2:
                text = self.codec.text(pieces)
                for edit in find_edits(passage, question.span, text, self.codec.can_spell, lexicon):
                    shares[edit] += weight / sum(weights)
        # What the outputs leave unaccounted for is doubt, which a sentence's edits share.
        parts = sum(shares.values()) if self.codec.framing.unit == "sentence" else 1
        certainty = min(math.exp(best) * sum(weights), 1) ** (1 / max(parts, 1))
        return {edit: share * certainty for edit, share in shares.items()}

    def _record(self, question: Question, outputs: Sequence[Decoded]) -> None:
        passage, report = question.subject.passage, question.subject.report
        chances, (start, end) = self._chances(question, outputs), _characters(question)
        for index, proposal in enumerate(report.proposals):
            if proposal.start < end and start < proposal.end and proposal.stage != STAGE:
                support = sum(p for edit, p in chances.items() if _includes(edit, proposal))
                review = ((REVIEW, _soft_odds(support)),)
                report.proposals[index] = proposal._replace(evidence=proposal.evidence + review)
        reviewed = {proposal[:3] for proposal in report.proposals if self.is_calibrated}
        for edit, chance in chances.items():
            if chance >= _MIN_PROBABILITY and edit not in reviewed:
                doubt = report.opinion.doubt(*edit[:2]) if report.opinion else 0.5
                rule = self._rule(passage.text, *edit)
                evidence = (("doubt", _soft_odds(doubt)),)
                report.proposals.append(Proposal(*edit, chance, rule, STAGE, None, evidence))

    def _rule(self, text: str, start: int, end: int, new: str) -> RuleInfo:
        code = self.language.code
        rule_id = self.language.classify(text[start:end], new, text[:start], text[end:])
        is_rewording = self.style == "fluent" and rule_id == f"{code}.grammar.word"
        return self.rules[f"{code}.fluency" if is_rewording else rule_id]


def _characters(question: Question) -> Span:
    tokens, (first, last) = question.subject.passage.tokens, question.span
    return tokens[first].start, tokens[last - 1].end


def _skip(question: Question, reason: str) -> None:
    question.subject.report.skipped.append(Skipped(*_characters(question), STAGE, reason))


def _includes(edit: Replacement, part: Proposal) -> bool:
    start, end, new = edit
    is_inside = start <= part.start < part.end <= end and part.replacement in new.split()
    return is_inside or edit == part[:3]


def _soft_odds(probability: float) -> float:
    """A beam shows nothing of the least likely outputs, so the extremes mean little."""
    return log_odds(min(max(probability, 0.02), 0.98))
