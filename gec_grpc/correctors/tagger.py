"""The tagger stage: one encoder pass a batch, and another for passages that may need more."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gec_grpc import metrics
from gec_grpc.api import Category, RuleInfo
from gec_grpc.backends.encoder import TaggerBackend
from gec_grpc.correctors.realisation import realize_gap, realize_word
from gec_grpc.correctors.report import Report
from gec_grpc.languages.language import Language
from gec_grpc.tagging.manifest import Manifest
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.draft import Draft
from gec_grpc.text.edits import Proposal
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Span, Token

STAGE = "tagger"
# Emoji, bullets and markup are noise to the model.
_PUNCTUATION = frozenset(".,:;!?…—–-()[]\"'«»“”„’/%№")
_MAX_CONFIDENCE = 0.99
# Less likely tags are many, and spelling them out would only pad the n-best list.
_MIN_PROBABILITY = 0.03
# A word is doubted from this chance of an error.
_DOUBT = 0.01
# Another round pays only where an edit that was not taken came this close.
_NEAR_MISS = 0.2


@dataclass(slots=True)
class TaggerInput:
    passage: Passage
    report: Report
    threshold: float
    permits: Callable[[Proposal], bool]


class _Result(NamedTuple):
    proposals: list[Proposal]
    doubted: list[Span]


class Tagger:
    def __init__(
        self,
        language: Language,
        folder: Path,
        manifest: Manifest,
        backend: TaggerBackend,
        rules: Mapping[str, RuleInfo],
    ) -> None:
        self._language = language
        self._manifest = manifest
        self._vocabulary = Vocabulary(folder, language.lexicon)
        self._backend = backend
        self._rules = rules

    def check(self, inputs: Sequence[TaggerInput]) -> None:
        """A span is edited at most once, so rounds cannot undo each other."""
        active = [(item, _with_words_mended(item)) for item in inputs]
        for round_number in range(1, self._manifest.rounds + 1):
            metrics.TAGGER_PASSES.labels(round_number).inc(len(active))
            results = self._tag([draft.passage() for _, draft in active])
            active = [
                (item, draft)
                for (item, draft), result in zip(active, results, strict=True)
                if _record(item, draft, result)
            ]
            if not active:
                break

    def _tag(self, passages: Sequence[Passage]) -> list[_Result]:
        visible = [
            [t for t, w in zip(p.tokens, p.words, strict=True) if _is_prose(t, w)] for p in passages
        ]
        logits = self._backend.forward([self._vocabulary.encode(tokens) for tokens in visible])
        words, gaps = map(_softmax, logits)
        first_rows = list(accumulate((len(tokens) + 1 for tokens in visible), initial=0))
        results = [_Result([], []) for _ in passages]

        def locate(row: int) -> tuple[int, int]:
            owner = bisect_right(first_rows, row) - 1
            return owner, row - first_rows[owner]

        for owner, index in map(locate, np.flatnonzero(words[:, 0] < 1 - _DOUBT).tolist()):
            if index < len(visible[owner]):
                results[owner].doubted.append(visible[owner][index][1:])
        for is_gap, probabilities in ((False, words), (True, gaps)):
            for row, tag, probability in _likely_tags(probabilities):
                owner, index = locate(row)
                proposal = self._propose(
                    passages[owner], visible[owner], index, is_gap, tag, probability
                )
                if proposal:
                    results[owner].proposals.append(proposal)
        return results

    def _propose(
        self,
        passage: Passage,
        tokens: list[Token],
        index: int,
        is_gap: bool,
        tag: int,
        probability: float,
    ) -> Proposal | None:
        # An emoji that the model did not see may stand for a full stop or a comma.
        follows_symbol = 0 < index < len(tokens) and bool(
            passage.text[tokens[index - 1].end : tokens[index].start].strip()
        )
        if follows_symbol and (is_gap or self._vocabulary.word_tags[tag] == "lower"):
            return None
        if is_gap:
            edit = realize_gap(self._vocabulary.gap_tags[tag], tokens, index)
        elif index < len(tokens):
            name = self._vocabulary.word_tags[tag]
            if name == "capitalize" and index == 0 and not passage.is_finished:
                return None
            edit = realize_word(name, passage.text, tokens, index, self._language.lexicon)
        else:
            return None
        if edit is None:
            return None
        start, end, new = edit
        old = passage.text[start:end]
        # Symbols that the model did not see must not vanish with a neighbour.
        if not all(char.isalnum() or char in _PUNCTUATION or char == " " for char in old):
            return None
        rule = self._rules[self._language.classify(old, new)]
        confidence = self._manifest.calibration.confidence(probability, rule.id)
        return Proposal(start, end, new, min(confidence, _MAX_CONFIDENCE), rule, STAGE)


def _is_prose(token: Token, word: str) -> bool:
    return word == " " or token.text[0].isalnum() or token.text[0] in _PUNCTUATION


def _likely_tags(probabilities: NDArray[np.float32]) -> list[tuple[int, int, float]]:
    rows, columns = np.nonzero(probabilities[:, 1:] >= _MIN_PROBABILITY)
    chosen = probabilities[rows, columns + 1]
    return list(zip(rows.tolist(), (columns + 1).tolist(), chosen.tolist(), strict=True))


def _softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    odds: NDArray[np.float32] = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _with_words_mended(item: TaggerInput) -> Draft:
    """The model reads a sentence better once its words are real ones."""
    draft = Draft(item.passage)
    draft.take(
        proposal
        for proposal in item.report.proposals
        if proposal.rule.category in (Category.SPELLING, Category.STYLE)
        and proposal.confidence >= item.threshold
        and item.permits(proposal)
    )
    return draft


def _record(item: TaggerInput, draft: Draft, result: _Result) -> bool:
    """Report what a round found, apply it to the draft, and say whether to go on."""
    report = item.report
    if report.doubted is None:
        report.doubted = [span for one in result.doubted if (span := draft.to_original(*one))]
    moved = (
        proposal._replace(start=span[0], end=span[1])
        for proposal in result.proposals
        if (span := draft.to_original(proposal.start, proposal.end))
    )
    fresh = [proposal for proposal in moved if not draft.meets(proposal) and item.permits(proposal)]
    # What this round says of an untouched place replaces what the last one said.
    report.proposals = [p for p in report.proposals if p.stage != STAGE or draft.meets(p)] + fresh
    changed = draft.take(p for p in fresh if p.confidence >= item.threshold)
    return changed and any(p.confidence >= _NEAR_MISS and not draft.meets(p) for p in fresh)
