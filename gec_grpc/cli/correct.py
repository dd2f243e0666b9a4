"""`gec-grpc correct`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from gec_grpc.api import Correction
from gec_grpc.cli import output
from gec_grpc.cli.backend import CorrectAll, open_backend
from gec_grpc.cli.files import Document, read_documents, write_back
from gec_grpc.errors import ConfigError
from gec_grpc.markup.parts import join_answers, split_document
from gec_grpc.markup.projection import project
from gec_grpc.markup.prose import original_of, text_of

INCOMPLETE = 3
WOULD_CHANGE = 4


def run(arguments: Namespace) -> int:
    if arguments.in_place and (not arguments.files or "-" in arguments.files):
        raise ConfigError("--in-place needs files or folders")
    documents, status = read_documents(arguments), 0
    is_report = arguments.check or any(Path(name).is_dir() for name in arguments.files)
    kind = arguments.output or (None if arguments.in_place else "diff" if is_report else "text")
    with open_backend(arguments) as correct_all:
        for document, correction in _corrections(documents, correct_all):
            if arguments.in_place and correction.edits:
                write_back(document, correction.corrected_text)
            if arguments.check and correction.edits:
                status = WOULD_CHANGE
            elif correction.skipped:
                status = status or INCOMPLETE
            rendered = _render(kind, document, correction) if kind else ""
            # Files that follow one another must not share a line.
            runs_on = len(documents) > 1 and rendered[-1:] not in "\n"
            if kind == "text" and (runs_on or arguments.text is not None):
                rendered += "\n"
            with tqdm.external_write_mode():
                sys.stdout.buffer.write(rendered.encode(errors="replace"))
                sys.stdout.flush()
                _report_skipped(document, correction)
    return status


def _corrections(
    documents: Sequence[Document], correct_all: CorrectAll
) -> Iterator[tuple[Document, Correction]]:
    split = [split_document(document.text, document.format) for document in documents]
    answers = correct_all([text_of(part) for parts in split for part in parts])
    total = sum(len(document.text) for document in documents)
    # It shows only on a terminal, and only for long work.
    with tqdm(total=total, unit="char", unit_scale=True, disable=None, delay=1, leave=False) as bar:
        for document, parts in zip(documents, split, strict=True):
            own = []
            for part, answer in zip(parts, answers, strict=False):
                size = len(original_of(part))
                own.append(
                    answer if isinstance(part, str) else project(part, answer, range(size + 1))
                )
                bar.update(size)
            yield document, join_answers(parts, own)


def _render(kind: str, document: Document, correction: Correction) -> str:
    if kind == "json":
        return output.as_json(document.name, correction)
    if kind == "m2":
        return "".join(output.as_m2(document.text, correction))
    if kind == "diff":
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        return output.as_diff(document.name, document.text, correction, colour=colour)
    return correction.corrected_text


def _report_skipped(document: Document, correction: Correction) -> None:
    locate = output.Locator(document.name, document.text)
    for part in correction.skipped:
        print(f"{locate(part.start)}: not checked: {part.reason}", file=sys.stderr)
