"""The corpora that the training commands read. UA-GEC is the default for Ukrainian alone."""

from argparse import Namespace

from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item, read_m2
from gec_grpc.evaluation.ua_gec import read_ua_gec
from gec_grpc.languages.uk.language import UKRAINIAN
from gec_grpc.training.corpora import Pair, read_corrections


def has_own_corrections(arguments: Namespace) -> bool:
    return bool(arguments.parallel or arguments.m2)


def corrections(arguments: Namespace) -> list[Pair]:
    if arguments.language != UKRAINIAN.code and not has_own_corrections(arguments):
        raise ConfigError(
            f"for {arguments.language!r}, name the corrections with --parallel or --m2; "
            "`gec-grpc data corrupt` can make some"
        )
    return read_corrections(arguments.parallel, arguments.m2)


def validation(m2: str | None, language: str, layer: str = "gec-only") -> list[Item]:
    """Empty if there is none, and then the model keeps its own confidences."""
    if m2:
        return read_m2(m2)
    return read_ua_gec("validation", layer) if language == UKRAINIAN.code else []
