"""The documents that `gec-grpc correct` reads, and writing them back."""

import os
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gec_grpc.api import Format
from gec_grpc.errors import ConfigError

_FORMATS = {
    ".txt": Format.PLAIN,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".html": Format.HTML,
    ".htm": Format.HTML,
}
# Other people's files, and lists of names that only look like prose.
_PASSED_OVER = ("node_modules", "site-packages", "cmakelists.txt", "requirements.txt", "robots.txt")


class Document(NamedTuple):
    name: str
    text: str
    format: Format


def read_documents(arguments: Namespace) -> list[Document]:
    def document(name: str, data: bytes) -> Document:
        by_name = _FORMATS.get(Path(name).suffix.lower(), Format.PLAIN)
        format = Format[arguments.format.upper()] if arguments.format else by_name
        return Document(name, _decode(name, data), format)

    if arguments.text is not None:
        return [document("<text>", os.fsencode(arguments.text))]
    return [
        document("<stdin>", sys.stdin.buffer.read())
        if name == "-"
        else document(name, Path(name).read_bytes())
        for given in arguments.files or ["-"]
        for name in (_files_in(given) if Path(given).is_dir() else [given])
    ]


def _files_in(folder: str) -> list[str]:
    if not (found := sorted(map(str, _walk(Path(folder))))):
        raise ConfigError(f"{folder} has no {', '.join(_FORMATS)} file")
    return found


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        # A link may lead out of the folder.
        if path.name.startswith(".") or path.name.lower() in _PASSED_OVER or path.is_symlink():
            continue
        if path.is_dir():
            yield from _walk(path)
        elif path.is_file() and path.suffix.lower() in _FORMATS:
            yield path


def _decode(name: str, data: bytes) -> str:
    """A BOM and CRLF stay, so that they come back in the output."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise ConfigError(f"{name} is not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise ConfigError(f"{name} has NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    return text


def write_back(document: Document, text: str) -> None:
    """The file is at all times whole, either old or new."""
    path, data = Path(document.name).resolve(), text.encode()
    # It may have been named twice.
    if path.read_bytes() not in (document.text.encode(), data):
        raise ConfigError(f"{document.name} changed while it was checked, so it is left alone")
    if not os.access(path, os.W_OK):
        raise ConfigError(f"{document.name} is read-only")
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete_on_close=False) as new:
        new.write(data)
        new.flush()
        os.fsync(new.fileno())
        new.close()
        with suppress(PermissionError):
            shutil.chown(new.name, path.stat().st_uid, path.stat().st_gid)
        shutil.copymode(path, new.name)
        Path(new.name).replace(path)
