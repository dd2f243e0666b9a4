"""The spelling stage."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from gec_grpc.api import RuleInfo
from gec_grpc.correctors.report import Report
from gec_grpc.correctors.suggestions import Suggester
from gec_grpc.languages.language import Language
from gec_grpc.text.edits import Proposal, Remark
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import match_case, pairs_at

STAGE = "spelling"
# Below these, the word may be a term or a name, and gets a notice.
_SURE = 0.75
_SURE_IF_CAPITALISED = 0.88
_COMMON_ZIPF = 3.3
_MAX_ACRONYM = 5
_MAX_ABBREVIATION = 5
# Less likely words are not worth a place among the alternatives.
_MIN_CONFIDENCE = 0.01
_MAX_CONFIDENCE = 0.97
_JOIN_CONFIDENCE = 0.8


class Speller:
    def __init__(self, language: Language, folder: Path, rules: Mapping[str, RuleInfo]) -> None:
        self._typos = language.typos
        self._is_spelled = language.lexicon.is_spelled
        self._suggester = Suggester(folder, language.typos)
        prefix = f"{language.code}."
        self._rules = {name.removeprefix(prefix): rule for name, rule in rules.items()}

    def check(self, passage: Passage, report: Report) -> None:
        common = self._typos.common_words()
        for index, (token, word) in enumerate(zip(passage.tokens, passage.words, strict=True)):
            if not word[0].isalpha() or (text := token.text) in common:
                continue
            if (unmixed := self._typos.unmix(text)) != text:
                self._look_alike(passage, index, unmixed, report)
            elif self._typos.is_checked(word) and not self._is_acceptable(passage, index):
                self._unlisted(passage, index, report)

    def _is_acceptable(self, passage: Passage, index: int) -> bool:
        text, word = passage.tokens[index].text, passage.words[index]
        if self._is_spelled(text) or self._is_spelled(word):
            return True
        before, after = passage.word(index - 1), passage.word(index + 1)
        is_last = index + 2 == len(passage.words)
        if len(word) <= _MAX_ABBREVIATION and after == "." and (not is_last or before.isdigit()):
            return True
        # Units, and the parts of a word that a mark cuts: "км/год", "фі(з)ика", "аудіо- та".
        start, end = passage.tokens[index].start, passage.tokens[index].end
        is_cut = re.match(r"\w[/*()'.]|.-", passage.text[max(start - 2, 0) : start]) or re.match(
            r"[/*()']\w|-|\.\.|…", passage.text[end : end + 2]
        )
        if is_cut or (before[:1].isdigit() and len(word) <= _MAX_ABBREVIATION):
            return True
        parts = text.split("-")
        # A compound's first part may be a stem with a linking vowel: "науково-".
        return len(parts) > 1 and all(len(p) < 3 or self._is_spelled(p) for p in parts)

    def _look_alike(self, passage: Passage, index: int, unmixed: str, report: Report) -> None:
        _, start, end = passage.tokens[index]
        rule = self._rules["spelling.look_alike"]
        parts = [part.lower() for part in unmixed.split("-") if not part.isascii()]
        if all(map(self._typos.is_checked, parts)):
            if self._is_spelled(unmixed) or all(map(self._is_spelled, parts)):
                report.proposals.append(Proposal(start, end, unmixed, _MAX_CONFIDENCE, rule, STAGE))
            else:
                report.remarks.append(Remark(start, end, rule, (unmixed,)))

    def _unlisted(self, passage: Passage, index: int, report: Report) -> None:
        (text, start, end), word = passage.tokens[index], passage.words[index]
        ranked: Sequence[tuple[str, float]] = self._suggester.suggest(word)
        bar = _SURE
        if text != word:
            ranked = [
                (new, p) for new, p in ranked if new.islower() or not self._opens(passage, index)
            ]
            bar = self._bar_for_capitalised(passage, index, ranked)
        elif (joined := self._joined(passage, index)) and (not ranked or ranked[0][1] < bar):
            report.proposals.append(joined)
            return
        guesses = self._guesses(text, start, ranked) if bar < 1 else []
        report.guesses += guesses
        if ranked and ranked[0][1] >= bar:
            report.proposals += guesses
        if text == word or (ranked and ranked[0][1] >= _SURE and len(word) > _MAX_ACRONYM):
            suggestions = tuple(match_case(new, text) for new, _ in ranked)
            report.remarks.append(Remark(start, end, self._rules["spelling.unknown"], suggestions))

    def neighbours(self, passage: Passage, start: int, end: int, chance: float) -> list[Proposal]:
        """What a listed word may stand for, given the chance that it is a slip."""
        word = passage.text[start:end]
        if not (self._typos.is_checked(word) and self._is_spelled(word)):
            return []
        ranked = [(new, p) for new, p in self._suggester.suggest(word) if new.islower()]
        total = sum(probability for _, probability in ranked)
        return self._guesses(word, start, [(new, chance * p / total) for new, p in ranked])

    def _guesses(
        self, text: str, start: int, ranked: Sequence[tuple[str, float]]
    ) -> list[Proposal]:
        end, word = start + len(text), text.lower()
        return [
            Proposal(start, end, match_case(new, text), p, self._rule(word, new), STAGE)
            for new, probability in ranked
            if (p := min(probability, _MAX_CONFIDENCE)) >= _MIN_CONFIDENCE
        ]

    @staticmethod
    def _opens(passage: Passage, index: int) -> bool:
        return not any(word[0].isalpha() for word in passage.words[:index])

    def _bar_for_capitalised(
        self, passage: Passage, index: int, ranked: Sequence[tuple[str, float]]
    ) -> float:
        """A capital marks a name, except at the start or in a sentence all in capitals."""
        text = passage.tokens[index].text
        if text.isupper():
            explained = passage.text.isupper() and len(text) > _MAX_ACRONYM
        else:
            following = "".join(token.text for token in passage.tokens[index + 1 : index + 2])
            explained = (
                text[1:].islower() and self._opens(passage, index) and not following.istitle()
            )
        best = ranked[0][0] if ranked else ""
        is_common = best.islower() and min(map(self._typos.zipf, best.split())) >= _COMMON_ZIPF
        return _SURE_IF_CAPITALISED if explained and is_common else 2

    def _joined(self, passage: Passage, index: int) -> Proposal | None:
        """The word that a stray space cut in two."""
        for pair in reversed(pairs_at(passage.tokens, index)):
            if pair[1].text.islower() and pair[0].text.isalpha():
                # A single letter is more likely a word of its own, unless it lost an apostrophe.
                for glue in ("'", "") if min(len(t.text) for t in pair) > 1 else ("'",):
                    whole = pair[0].text + glue + pair[1].text
                    if self._typos.zipf(whole.lower()) > 2.5 and self._is_spelled(whole):
                        rule = self._rules["spelling.word_break"]
                        return Proposal(
                            pair[0].start, pair[1].end, whole, _JOIN_CONFIDENCE, rule, STAGE
                        )
        return None

    def _rule(self, word: str, new: str) -> RuleInfo:
        if new.lower() == word:
            return self._rules["capital"]
        for mark, name in ((" ", "spelling.word_break"), ("'", "apostrophe"), ("-", "hyphenation")):
            if word.replace(mark, "") == new.replace(mark, ""):
                return self._rules[name]
        return self._rules["spelling.typo"]
