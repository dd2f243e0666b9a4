"""What no stage may change."""

import re
from bisect import bisect_left, bisect_right

from gec_grpc.pipeline.request import Policy
from gec_grpc.text.edits import Proposal, Remark, touches
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Token, is_word

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_SIGN = re.compile(r"[-–−]\d")


class Guard:
    def __init__(self, passage: Passage, policy: Policy) -> None:
        self._passage = passage
        self._policy = policy
        self._language = policy.pipeline.language

    def permits(self, proposal: Proposal) -> bool:
        if proposal.stage == "tagger" and not self._language.is_safe(self._passage, proposal):
            return False
        return self.may_flag(proposal) and self._keeps_meaning(proposal)

    def may_flag(self, finding: Proposal | Remark) -> bool:
        if finding.rule.id in self._policy.disabled:
            return False
        if touches(self._passage.protected, finding.start, finding.end):
            return False
        lists = [keys for keys in (self._policy.allowed, self._policy.pipeline.allowed) if keys]
        return not any(
            not keys.isdisjoint(self._language.word_keys(token.text.lower()))
            for keys in lists
            for token in self._words(finding.start, finding.end)
        )

    def _words(self, start: int, end: int) -> list[Token]:
        tokens = self._passage.tokens
        first = bisect_right(tokens, start, key=lambda token: token.end)
        last = bisect_left(tokens, end, key=lambda token: token.start)
        return [token for token in tokens[first:last] if is_word(token.text)]

    def _keeps_meaning(self, proposal: Proposal) -> bool:
        text = self._passage.text
        start, end, new = proposal[:3]
        old, before, after = text[start:end], text[max(start - 2, 0) : start], text[end : end + 2]
        if old == new or _NUMBER.findall(old) != _NUMBER.findall(new):
            return False
        # Marks between digits, and the sign before one, are part of the number: "1 000", "-5".
        is_between_digits = before.rstrip()[-1:].isdigit() and after.lstrip()[:1].isdigit()
        if is_between_digits and not any(map(str.isalpha, old)):
            return False
        if _SIGN.match(old[-1:] + after):
            return False
        words = self._words(start, end)
        opening = next((token for token in self._passage.tokens if token.text[0].isalpha()), None)
        is_name = any(token.text.istitle() and token != opening for token in words)
        # A pattern's author decides what it means; names in look-alike letters have no lemma yet.
        if proposal.stage != "tagger" and proposal.rule.id.rpartition(".")[2] != "typo":
            return True
        return self._language.keeps_meaning(old, new, is_name)
