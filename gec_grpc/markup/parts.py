"""Cuts a document of any size into requests, and joins their answers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from gec_grpc.api import MAX_TEXT_CODE_POINTS, Correction, Edit, Format, Notice, Sentence, Skipped
from gec_grpc.markup.prose import Source, original_of, text_of
from gec_grpc.markup.reading import read_source
from gec_grpc.text.edits import touches
from gec_grpc.text.protection import find_protected

# Small enough for an answer with ten hypotheses to fit in a gRPC message.
PART_SIZE = 20_000
_NEARBY = 3_000
# From the least to the most harmful place to cut.
_BREAKS = [re.compile(p) for p in (r"\n\s?\n|[.!?]\r?\n", r"\n", r"[.!?]\s", r"\s")]


def split_document(text: str, format: Format = Format.PLAIN) -> list[Source]:
    """The whole is parsed first, since a part alone may be read in another way."""
    source = read_source(text, format)
    chunks = _split_text(text_of(source))
    if isinstance(source, str):
        return [*chunks]
    if len(chunks) == 1:
        return [source]
    return [source.cut(*span) for span in pairwise(accumulate(map(len, chunks), initial=0))]


def _split_text(text: str) -> list[str]:
    chunks, start = [], 0
    while len(text) - start > PART_SIZE:
        # One search of a whole large text would hold the interpreter for seconds.
        window = text[start : start + MAX_TEXT_CODE_POINTS]
        breaks = _BREAKS if start + len(window) < len(text) else _BREAKS[:1]
        size = _first_cut(window[: PART_SIZE + _NEARBY], _BREAKS[:1]) or _first_cut(window, breaks)
        chunks.append(window[:size])
        start += len(chunks[-1])
    return [*chunks, text[start:]] if start < len(text) or not chunks else chunks


def _first_cut(window: str, breaks: Sequence[re.Pattern[str]]) -> int | None:
    protected = find_protected(window)
    cuts = (match.end() for pattern in breaks for match in pattern.finditer(window, PART_SIZE))
    # What is protected up to the window's end may go on beyond it.
    return next((c for c in cuts if c < len(window) and not touches(protected, c, c)), None)


def _moved[Spanned: (Edit, Notice, Sentence, Skipped)](
    values: Sequence[Spanned], by: int
) -> tuple[Spanned, ...]:
    return tuple(replace(value, start=value.start + by, end=value.end + by) for value in values)


def shifted(answer: Correction, by: int) -> Correction:
    sentences = (
        replace(
            sentence,
            hypotheses=tuple(replace(h, edits=_moved(h.edits, by)) for h in sentence.hypotheses),
        )
        for sentence in _moved(answer.sentences, by)
    )
    return replace(
        answer,
        edits=_moved(answer.edits, by),
        notices=_moved(answer.notices, by),
        sentences=tuple(sentences),
        skipped=_moved(answer.skipped, by),
    )


def join_answers(parts: Sequence[Source], answers: Sequence[Correction]) -> Correction:
    starts = accumulate((len(original_of(part)) for part in parts[:-1]), initial=0)
    moved = [shifted(*pair) for pair in zip(answers, starts, strict=True)]
    return replace(
        answers[0],
        corrected_text="".join(answer.corrected_text for answer in moved),
        edits=tuple(edit for answer in moved for edit in answer.edits),
        notices=tuple(notice for answer in moved for notice in answer.notices),
        sentences=tuple(sentence for answer in moved for sentence in answer.sentences),
        skipped=tuple(part for answer in moved for part in answer.skipped),
    )
