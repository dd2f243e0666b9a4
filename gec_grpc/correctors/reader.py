"""One pass of the tagger's encoder, and what its heads make of each passage."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, compress

import numpy as np

from gec_grpc.api import RuleInfo
from gec_grpc.backends.interface import Floats, TaggerBackend
from gec_grpc.correctors.realisation import is_prose, realize_tag
from gec_grpc.languages.language import Language
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.edits import Replacement
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Span, Token

STAGE = "tagger"
# Less likely tags are many, and spelling them out would only pad the n-best list.
_MIN_PROBABILITY = 0.03
_MIN_SLOT_PROBABILITY = 0.02
# A word is doubted from this chance of an error.
_DOUBT = 0.01
# A decoder is asked about a place from this chance of an error, unless an edit is this sure.
_CONCERN = 0.2
_SETTLED = 0.9


@dataclass(slots=True)
class Opinion:
    edits: dict[Replacement, float] = field(default_factory=dict)
    # The chance of an error, for each word where it is worth a thought.
    doubts: dict[Span, float] = field(default_factory=dict)
    # The chance that a word is a slip of the pen.
    slips: dict[Span, float] = field(default_factory=dict)
    # The chance that a word is wrong in a way that no tag mends.
    unfixable: dict[Span, float] = field(default_factory=dict)

    def doubt(self, start: int, end: int) -> float:
        inside = (p for (first, last), p in self.doubts.items() if first < end and start < last)
        return max(inside, default=0.0)

    def concerns(self) -> list[Span]:
        """The words and gaps that may be wrong, and that it has no sure fix for."""
        settled = [edit for edit, chance in self.edits.items() if chance >= _SETTLED]
        gaps = {
            edit[:2]: p for edit, p in self.edits.items() if edit[0] == edit[1] and p < _SETTLED
        }
        return [
            (start, end)
            for chances in (self.doubts, self.unfixable, gaps)
            for (start, end), chance in chances.items()
            if chance >= _CONCERN and not any(a < end and start < b for a, b, _ in settled)
        ]

    def moved(self, move: Callable[[int, int], Span | None]) -> Opinion:
        """The same opinion at other offsets, without the spans that have no place there."""
        edits = {(*to, e[2]): p for e, p in self.edits.items() if (to := move(*e[:2]))}
        doubts, slips, unfixable = (
            {to: p for span, p in chances.items() if (to := move(*span))}
            for chances in (self.doubts, self.slips, self.unfixable)
        )
        return Opinion(edits, doubts, slips, unfixable)


def visible_tokens(passage: Passage) -> list[Token]:
    return [*compress(passage.tokens, map(is_prose, passage.words))]


class Reader:
    def __init__(
        self,
        language: Language,
        vocabulary: Vocabulary,
        backend: TaggerBackend,
        rules: Mapping[str, RuleInfo],
    ) -> None:
        self._language = language
        self._vocabulary = vocabulary
        self._backend = backend
        self._rules = rules

    @property
    def knows_slips(self) -> bool:
        return tags.RESPELL in self._vocabulary.word_tags

    def read(self, passages: Sequence[Passage]) -> list[Opinion]:
        seen, opinions = list(map(visible_tokens, passages)), [Opinion() for _ in passages]
        logits = self._backend.tag(list(map(self._vocabulary.encode, seen)))
        words, gaps = softmax(logits["word"]), softmax(logits["gap"])
        first_rows = list(accumulate((len(tokens) + 1 for tokens in seen), initial=0))

        def locate(row: int) -> tuple[int, int]:
            owner = bisect_right(first_rows, row) - 1
            return owner, row - first_rows[owner]

        def words_at(rows: np.ndarray) -> Iterator[tuple[int, Opinion, Span]]:
            for row in np.flatnonzero(rows).tolist():
                owner, index = locate(row)
                if index < len(seen[owner]):
                    yield row, opinions[owner], seen[owner][index][1:]

        for row, opinion, span in words_at(words[:, 0] < 1 - _DOUBT):
            opinion.doubts[span] = 1 - float(words[row, 0])
        if "detection" in logits:
            no_fix = softmax(logits["detection"])[:, tags.NO_FIX]
            for row, opinion, span in words_at(no_fix >= _CONCERN):
                opinion.unfixable[span] = float(no_fix[row])
        for row, is_gap, tag, probability in self._likely_tags(words, gaps, logits):
            owner, index = locate(row)
            passage, tokens, opinion = passages[owner], seen[owner], opinions[owner]
            if not is_gap and index == len(tokens):
                continue
            if tag == tags.RESPELL and not is_gap:
                opinion.slips[tokens[index][1:]] = probability
            # Several tags may spell out one edit.
            elif edit := realize_tag(tag, is_gap, passage, tokens, index, self._language.lexicon):
                opinion.edits[edit] = opinion.edits.get(edit, 0) + probability
        return opinions

    def rule_of(self, text: str, start: int, end: int, new: str) -> RuleInfo:
        return self._rules[self._language.classify(text[start:end], new, text[:start], text[end:])]

    def _likely_tags(
        self, words: Floats, gaps: Floats, logits: Mapping[str, Floats]
    ) -> Iterator[tuple[int, bool, str, float]]:
        """Each one's row, whether it is a gap's, its name and its probability."""
        names = self._vocabulary
        for row, column, probability in _cells(gaps[:, 1:], _MIN_PROBABILITY):
            yield row, True, names.gap_tags[column + 1], probability
        for row, column, probability in _cells(words[:, 1:], _MIN_PROBABILITY):
            if (tag := names.word_tags[column + 1]) != tags.INFLECT:
                yield row, False, tag, probability
                continue
            slots = probability * softmax(logits["inflection"][row : row + 1])
            for _, slot, chance in _cells(slots, _MIN_SLOT_PROBABILITY):
                yield row, False, f"{tag}:{names.slots[slot]}", chance


def _cells(table: Floats, minimum: float) -> Iterator[tuple[int, int, float]]:
    # Quicker than `nonzero` on the table itself.
    rows, columns = np.divmod(np.flatnonzero(table >= minimum), table.shape[1])
    return zip(rows.tolist(), columns.tolist(), table[rows, columns].tolist(), strict=True)


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
