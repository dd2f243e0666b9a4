"""Edits and notices as LanguageTool's matches."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gec_grpc.api import Category
from gec_grpc.markup.prose import Prose
from gec_grpc.v1 import gec_pb2 as pb

_CONTEXT = 40
_LONGEST_SENTENCE = 500
_WORD = re.compile(r"\s?[\w'’ʼ]+|.", re.DOTALL)


class Kind(NamedTuple):
    id: str
    name: str
    issue_type: str


CATEGORIES: dict[int, Kind] = {
    Category.SPELLING: Kind("TYPOS", "Possible Typo", "misspelling"),
    Category.GRAMMAR: Kind("GRAMMAR", "Grammar", "grammar"),
    Category.PUNCTUATION: Kind("PUNCTUATION", "Punctuation", "typographical"),
    Category.TYPOGRAPHY: Kind("TYPOGRAPHY", "Typography", "typographical"),
    Category.EUPHONY: Kind("EUPHONY", "Euphony", "style"),
    Category.STYLE: Kind("STYLE", "Style", "style"),
    Category.LOGIC: Kind("SEMANTICS", "Semantics", "inconsistency"),
}


class _Match(NamedTuple):
    start: int
    end: int
    replacements: Sequence[str]
    message: str
    finding: pb.Edit | pb.Notice


def find_matches(prose: Prose, offsets: Sequence[int], answer: pb.CorrectResponse) -> list[object]:
    """`answer` counts code points, and `offsets` has them in UTF-16."""
    text, sentences = prose.original, [(one.start, one.end) for one in answer.sentences]

    def written(match: _Match) -> object:
        start, end, replacements, message, finding = match
        first, last = sentences[max(bisect_right(sentences, start, key=lambda s: s[0]) - 1, 0)]
        left, length = max(start - _CONTEXT, 0), offsets[end] - offsets[start]
        kind = CATEGORIES[finding.category]
        return {
            "message": message,
            "shortMessage": "",
            "replacements": [{"value": value} for value in replacements],
            "offset": offsets[start],
            "length": length,
            "context": {
                "text": text[left : end + _CONTEXT].replace("\n", " "),
                "offset": offsets[start] - offsets[left],
                "length": length,
            },
            "sentence": text[
                max(first, start - _LONGEST_SENTENCE) : min(last, end + _LONGEST_SENTENCE)
            ],
            "type": {"typeName": "UnknownWord" if kind.id == "TYPOS" else "Other"},
            "rule": {
                "id": finding.rule_id,
                "description": finding.message,
                "issueType": kind.issue_type,
                "category": {"id": kind.id, "name": kind.name},
            },
            "ignoreForIncompleteSentence": False,
            "contextForSureMatch": 0,
        }

    matches = [*_widened(prose, answer.edits), *map(_from_notice, answer.notices)]
    return [written(match) for match in sorted(matches, key=lambda match: match[:2])]


def _from_notice(notice: pb.Notice) -> _Match:
    """Clients apply any first replacement unasked, so an unsafe one goes in the message."""
    hint = f" ({', '.join(notice.suggestions)})" if any(notice.suggestions) else ""
    return _Match(notice.start, notice.end, (), notice.message + hint, notice)


def _widened(prose: Prose, edits: Sequence[pb.Edit]) -> Iterator[_Match]:
    """Clients cannot underline nothing, so an insertion takes in a word beside it."""
    text, reach = prose.original, 0
    for index, edit in enumerate(edits):
        start, end = edit.start, edit.end
        if start == end:
            limit = edits[index + 1].start if index + 1 < len(edits) else len(text)
            before = _WORD.match(text[max(reach, start - _CONTEXT) : start][::-1])
            after = _WORD.match(text[end : min(limit, end + _CONTEXT)])
            sides = [(start - len(before[0]), end)] if before else []
            sides += [(start, end + len(after[0]))] if after else []
            if edit.replacement.endswith(" "):
                sides.reverse()
            start, end = next((side for side in sides if prose.is_editable(*side)), (start, end))
        head, tail, reach = text[start : edit.start], text[edit.end : end], end
        replacements = [head + new + tail for new in (edit.replacement, *edit.alternatives)]
        yield _Match(start, end, replacements, edit.message, edit)
