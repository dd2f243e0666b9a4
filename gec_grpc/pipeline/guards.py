"""What no stage may change."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from gec_grpc import metrics
from gec_grpc.pipeline.preferences import muting_key
from gec_grpc.pipeline.request import Policy
from gec_grpc.text.draft import Draft
from gec_grpc.text.edits import Proposal, Remark, touches
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Token, is_word, token_range

GUARD_REASONS = ("number", "name", "polarity", "person", "word", "drift")
_UNWANTED = "unwanted"
_MODEL_STAGES = ("tagger", "decoder")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_SIGN = re.compile(r"[-–−]\d")
# The models may change this share of a passage's letters, and a few however short it is.
_MAX_DRIFT = 0.25
_FREE_LETTERS = 6
# Where rewording was asked for, it is about one phrase.
_FREE_LETTERS_IF_FLUENT = 16


class Guard:
    def __init__(self, passage: Passage, policy: Policy) -> None:
        self._passage = passage
        self._policy = policy
        self._language = policy.pipeline.language
        # Each round asks again about most of the same edits.
        self._objections: dict[tuple[int, int, str, str, str], str | None] = {}

    def permits(self, proposal: Proposal) -> bool:
        return not self._objection(proposal)

    def _objection(self, proposal: Proposal) -> str | None:
        key = (*proposal[:3], proposal.rule.id, proposal.stage)
        if key not in self._objections:
            is_wanted = self._is_wanted(proposal)
            self._objections[key] = self._meaning_change(proposal) if is_wanted else _UNWANTED
        return self._objections[key]

    def passed(self, proposals: Iterable[Proposal]) -> list[Proposal]:
        """Those that it permits. Counts the ones that only their meaning kept out of the text."""
        kept = []
        for proposal in proposals:
            if not (change := self._objection(proposal)):
                kept.append(proposal)
            elif change != _UNWANTED and proposal.confidence >= self._policy.threshold(proposal):
                metrics.GUARD_REJECTIONS.labels(change).inc()
        # The decoder's words go first, since the rest may be modest without them.
        for is_suspect in (lambda p: p.stage == "decoder", _is_guess):
            taken = [p for p in kept if _is_guess(p) and p.confidence >= self._policy.threshold(p)]
            if not self._drifts(taken):
                break
            metrics.GUARD_REJECTIONS.labels("drift").inc(sum(map(is_suspect, taken)))
            kept = [p for p in kept if not (is_suspect(p) and self._changes_letters(p))]
        return kept

    def _changes_letters(self, proposal: Proposal) -> bool:
        return bool(
            _letters(self._passage.text[proposal.start : proposal.end] + proposal.replacement)
        )

    def _is_wanted(self, proposal: Proposal) -> bool:
        if proposal.stage in _MODEL_STAGES and not self._language.is_safe(self._passage, proposal):
            return False
        if (
            self._policy.muted
            and muting_key(self._passage.text, *proposal[:3]) in self._policy.muted
        ):
            return False
        text = self._passage.text[proposal.start : proposal.end]
        return text != proposal.replacement and self.may_flag(proposal)

    def may_flag(self, finding: Proposal | Remark) -> bool:
        if finding.rule.id in self._policy.disabled:
            return False
        if touches(self._passage.protected, finding.start, finding.end):
            return False
        return not any(
            not keys.isdisjoint(self._language.word_keys(token.text.lower()))
            for keys in self._policy.allowed
            for token in self._words(finding.start, finding.end)
        )

    def _words(self, start: int, end: int) -> list[Token]:
        tokens = self._passage.tokens
        first, last = token_range(tokens, start, end)
        return [token for token in tokens[first:last] if is_word(token.text)]

    def _meaning_change(self, proposal: Proposal) -> str | None:
        text = self._passage.text
        start, end, new = proposal[:3]
        old, before, after = text[start:end], text[max(start - 2, 0) : start], text[end : end + 2]
        # Marks between digits, and the sign before one, are part of the number: "1 000", "-5".
        is_between_digits = before.rstrip()[-1:].isdigit() and after.lstrip()[:1].isdigit()
        if (
            _NUMBER.findall(old) != _NUMBER.findall(new)
            or (is_between_digits and not any(map(str.isalpha, old)))
            or _SIGN.match(old[-1:] + after)
        ):
            return "number"
        if not _is_guess(proposal):
            return None
        if not any(map(str.isalnum, old + new)):
            return None
        opening = next((token for token in self._passage.tokens if token.text[0].isalpha()), None)
        is_name = any(t.text.istitle() and t != opening for t in self._words(start, end))
        return self._language.meaning_change(old, new, is_name)

    def _drifts(self, edits: Sequence[Proposal]) -> bool:
        # Edits so short cannot change more.
        if sum(max(p.end - p.start, len(p.replacement)) for p in edits) <= _FREE_LETTERS:
            return False
        draft = Draft(self._passage)
        draft.take(edits)
        before, after = _letters(self._passage.text), _letters(draft.text())
        decoder = self._policy.pipeline.decoder
        free = _FREE_LETTERS_IF_FLUENT if decoder and decoder.style == "fluent" else _FREE_LETTERS
        return Levenshtein.distance(before, after) > max(_MAX_DRIFT * len(before), free)


def _is_guess(proposal: Proposal) -> bool:
    """A pattern's author decides what it means; names in look-alike letters have no lemma yet."""
    return proposal.stage in _MODEL_STAGES or proposal.rule.id.rpartition(".")[2] == "typo"


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
