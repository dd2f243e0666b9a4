"""`gec-grpc correct`."""

import os
import sys
from argparse import Namespace
from itertools import islice
from pathlib import Path

from gec_grpc.api import Correction
from gec_grpc.cli import output
from gec_grpc.cli.backend import open_backend
from gec_grpc.cli.chunks import join_answers, split_document
from gec_grpc.errors import ConfigError

INCOMPLETE = 3


def run(arguments: Namespace) -> int:
    if arguments.text is not None:
        documents = [("<text>", _decode("--text", os.fsencode(arguments.text)))]
    else:
        documents = [_read(name) for name in arguments.files or ["-"]]
    chunked = [split_document(text) for _, text in documents]
    status = 0
    with open_backend(arguments) as correct_all:
        answers = correct_all([chunk for chunks in chunked for chunk in chunks])
        for (name, text), chunks in zip(documents, chunked, strict=True):
            correction = join_answers(chunks, list(islice(answers, len(chunks))))
            sys.stdout.buffer.write(
                _render(arguments, name, text, correction).encode(errors="replace")
            )
            locate = output.Locator(name, text)
            for part in correction.skipped:
                print(f"{locate(part.start)}: not checked: {part.reason}", file=sys.stderr)
                status = INCOMPLETE
    return status


def _read(name: str) -> tuple[str, str]:
    if name == "-":
        return "<stdin>", _decode("standard input", sys.stdin.buffer.read())
    return name, _decode(name, Path(name).read_bytes())


def _decode(name: str, data: bytes) -> str:
    """A BOM and CRLF stay, so that they come back in the output."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise ConfigError(f"{name} is not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise ConfigError(f"{name} has NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    return text


def _render(arguments: Namespace, name: str, text: str, correction: Correction) -> str:
    if arguments.output == "json":
        return output.as_json(name, correction)
    if arguments.output == "m2":
        return "".join(output.as_m2(text, correction))
    if arguments.output == "diff":
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        return output.as_diff(name, text, correction, colour=colour)
    # Files that follow one another must not share a line.
    ends_line = arguments.text is not None or (len(arguments.files) > 1 and text[-1:] not in "\n")
    return correction.corrected_text + "\n" * ends_line
