"""The corpora that the training commands read. UA-GEC is the default for Ukrainian alone."""

from argparse import Namespace
from pathlib import Path

from gec_grpc.decoding.manifest import DecoderManifest, read_any_manifest
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item, read_m2
from gec_grpc.evaluation.ua_gec import read_ua_gec
from gec_grpc.languages.registry import find_language
from gec_grpc.languages.uk.language import UKRAINIAN
from gec_grpc.tagging.manifest import Manifest
from gec_grpc.training.corpora import Pair, data_names, read_corrections


def has_own_corrections(arguments: Namespace) -> bool:
    return bool(arguments.parallel or arguments.m2)


def corrections(arguments: Namespace) -> list[Pair]:
    if arguments.language != UKRAINIAN.code and not has_own_corrections(arguments):
        raise ConfigError(
            f"for {arguments.language!r}, name the corrections with --parallel or --m2; "
            "`gec-grpc data corrupt` can make some"
        )
    return read_corrections(arguments.parallel, arguments.m2)


def start_of(arguments: Namespace) -> Manifest | DecoderManifest | None:
    """The manifest of the model that training goes on from, if there is one."""
    if not (start := getattr(arguments, "start", None)):
        return None
    origin = read_any_manifest(start)
    if origin.language != find_language(arguments.language).code:
        raise ConfigError(f"{start} is for {origin.language!r}; add --language {origin.language}")
    return origin


def data_used(arguments: Namespace, *more: Path | None) -> list[str]:
    """The names of what a model and its start have learned from, for its manifest."""
    origin = start_of(arguments)
    files = (*(arguments.parallel or ()), *arguments.m2, *arguments.clean_text, *more)
    names = data_names(not has_own_corrections(arguments), files)
    return list(dict.fromkeys((*(origin.data if origin else ()), *names)))


def validation(m2: str | None, language: str, layer: str = "gec-only") -> list[Item]:
    """Empty if there is none, and then the model keeps its own confidences."""
    if m2:
        return read_m2(m2)
    return read_ua_gec("validation", layer) if language == UKRAINIAN.code else []
