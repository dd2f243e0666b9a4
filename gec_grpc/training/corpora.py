"""Reads training sentences."""

import lzma
from collections.abc import Iterable, Sequence
from pathlib import Path

from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item, detokenize, read_m2
from gec_grpc.evaluation.ua_gec import training_pairs
from gec_grpc.text.view import normalize

Pair = tuple[str, str]
_MAX_CLEAN_CHARACTERS = 320


def clean(sentence: str) -> str:
    # Some UA-GEC annotations use the Chinese numeral "one" as a dash.
    return normalize(sentence.replace("一", "—")).text.strip()


def usable_pairs(pairs: Iterable[Pair]) -> list[Pair]:
    cleaned = ((clean(source), clean(target)) for source, target in pairs)
    if not (usable := [pair for pair in cleaned if all(pair)]):
        raise ConfigError("there are no sentences to train on")
    return usable


def read_lines(path: Path) -> list[str]:
    opener = lzma.open if path.suffix == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            return file.read().rstrip().split("\n")
    except UnicodeDecodeError, lzma.LZMAError, EOFError:
        raise ConfigError(f"{path} is not UTF-8 text, plain or in a whole .xz file") from None


def reference_pairs(items: Iterable[Item]) -> list[Pair]:
    return usable_pairs((item.source, one.text) for item in items for one in item.references)


def read_corrections(parallel: Sequence[Path] | None, m2: Sequence[Path]) -> list[Pair]:
    """From a source and a target file, from M2 files, or else from UA-GEC."""
    if m2:
        items = (item for path in m2 for item in read_m2(str(path)))
        return [(source, detokenize(target)) for source, target in reference_pairs(items)]
    if not parallel:
        return usable_pairs(training_pairs("gec-only"))
    (source, target), (sources, targets) = parallel, map(read_lines, parallel)
    if len(sources) != len(targets):
        raise ConfigError(f"{source} has {len(sources)} lines, but {target} has {len(targets)}")
    return usable_pairs(zip(sources, targets, strict=True))


def read_clean_text(paths: Iterable[Path]) -> list[str]:
    lines = (line for path in paths for line in read_lines(path))
    return [text for line in lines if len(line) <= _MAX_CLEAN_CHARACTERS and (text := clean(line))]


def data_names(has_ua_gec: bool, files: Iterable[Path | None]) -> list[str]:
    """For a manifest."""
    return ["UA-GEC 2"] * has_ua_gec + [file.name for file in files if file]


def check_output(folder: Path) -> None:
    """Refuse before hours of work, not after."""
    if folder.exists() and any(folder.iterdir()):
        raise ConfigError(f"{folder} is not empty; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
