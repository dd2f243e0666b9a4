"""Cuts a document of any size into requests, and joins their answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gec_grpc.api import MAX_TEXT_CODE_POINTS, Correction, Edit, Notice, Sentence, Skipped
from gec_grpc.text.edits import touches
from gec_grpc.text.protection import find_protected

# Small enough for an answer with ten hypotheses to fit in a gRPC message.
_TARGET = 20_000
# From the least to the most harmful place to cut.
_BREAKS = [re.compile(p) for p in (r"\n\s?\n|[.!?]\r?\n", r"\n", r"[.!?]\s", r"\s")]


def split_document(text: str) -> list[str]:
    protected = find_protected(text) if len(text) > _TARGET else []
    chunks, start = [], 0
    while len(text) - start > _TARGET:
        limit = start + MAX_TEXT_CODE_POINTS
        breaks = _BREAKS if len(text) > limit else _BREAKS[:1]
        cuts = (
            m.end() for pattern in breaks for m in pattern.finditer(text, start + _TARGET, limit)
        )
        end = next((cut for cut in cuts if not touches(protected, cut, cut)), limit)
        chunks.append(text[start:end])
        start = end
    return [*chunks, text[start:]] if start < len(text) or not chunks else chunks


def _moved[Spanned: (Edit, Notice, Sentence, Skipped)](
    values: Sequence[Spanned], by: int
) -> tuple[Spanned, ...]:
    return tuple(replace(value, start=value.start + by, end=value.end + by) for value in values)


def join_answers(chunks: Sequence[str], answers: Sequence[Correction]) -> Correction:
    edits: list[Edit] = []
    notices: list[Notice] = []
    sentences: list[Sentence] = []
    skipped: list[Skipped] = []
    offset = 0
    for chunk, answer in zip(chunks, answers, strict=True):
        edits += _moved(answer.edits, offset)
        notices += _moved(answer.notices, offset)
        skipped += _moved(answer.skipped, offset)
        for sentence in _moved(answer.sentences, offset):
            moved = (replace(one, edits=_moved(one.edits, offset)) for one in sentence.hypotheses)
            sentences.append(replace(sentence, hypotheses=tuple(moved)))
        offset += len(chunk)
    text = "".join(answer.corrected_text for answer in answers)
    language, version = answers[0].language, answers[0].model_version
    return Correction(text, (*edits,), (*notices,), (*sentences,), (*skipped,), language, version)
