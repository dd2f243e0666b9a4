"""The output formats of `gec-grpc correct`."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import asdict

from gec_grpc.api import Category, Correction
from gec_grpc.evaluation.edits import merged_changes, words_of
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.tokens import tokenize
from gec_grpc.text.view import normalize

_RED, _GREEN, _RESET = "\x1b[31m", "\x1b[32m", "\x1b[0m"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Locator:
    """Names an offset as compilers do, by file, line and column."""

    def __init__(self, name: str, text: str) -> None:
        self._name = name
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def __call__(self, offset: int) -> str:
        line = bisect_right(self._starts, offset)
        return f"{self._name}:{line}:{offset - self._starts[line - 1] + 1}"


def as_json(name: str, correction: Correction) -> str:
    def plain(pairs: list[tuple[str, object]]) -> dict[str, object]:
        return {k: f"CATEGORY_{v.name}" if isinstance(v, Category) else v for k, v in pairs}

    fields = {"file": name} | asdict(correction, dict_factory=plain)
    return json.dumps(fields, ensure_ascii=False) + "\n"


def as_diff(name: str, text: str, correction: Correction, *, colour: bool) -> str:
    """Each changed sentence as a word diff, and each notice."""
    locate = Locator(name, text)
    # One space for one character keeps the offsets, and keeps text from steering the terminal.
    safe = _CONTROL.sub(" ", text.replace("\n", " "))

    def marked(old: str, new: str) -> str:
        removed, added = old and f"[-{old}-]", new and f"{{+{_CONTROL.sub(' ', new)}+}}"
        return f"{_RED}{removed}{_GREEN}{added}{_RESET}" if colour else removed + added

    lines = []
    for sentence in correction.sentences:
        first = sentence.start
        if edits := [
            (
                edit.start - first,
                edit.end - first,
                marked(safe[edit.start : edit.end], edit.replacement),
            )
            for edit in sentence.hypotheses[0].edits
        ]:
            lines.append((first, apply_edits(safe[first : sentence.end], edits)))
    for notice in correction.notices:
        hint = f" ({', '.join(notice.suggestions)})" if notice.suggestions else ""
        lines.append((notice.start, f"{safe[notice.start : notice.end]}: {notice.message}{hint}"))
    return "".join(f"{locate(offset)}: {line}\n" for offset, line in sorted(lines))


def as_m2(text: str, correction: Correction) -> Iterator[str]:
    for sentence in correction.sentences:
        best = sentence.hypotheses[0]
        view = normalize(text[sentence.start : sentence.end])
        tokens = tokenize(view.text)
        words = [token.text for token in tokens]
        yield f"S {' '.join(words)}\n"
        changes = merged_changes(words, words_of(best.text))
        ends = [edit.end for edit in best.edits]
        for start, end, new in changes:
            # The edit behind a change is the first to reach its place.
            place = tokens[start].start if start < end or not start else tokens[start - 1].end - 1
            offset = sentence.start + view.starts[place]
            edit = best.edits[min(bisect_right(ends, offset), len(ends) - 1)]
            yield f"A {start} {end}|||{edit.rule_id}|||{' '.join(new)}|||REQUIRED|||-NONE-|||0\n"
        yield "\n" if changes else "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0\n\n"
