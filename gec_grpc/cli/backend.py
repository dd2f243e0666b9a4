"""Gives `correct` and `evaluate` one way to call the engine or a gateway."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from gec_grpc.api import DEFAULT_PROFILE, KEY_VARIABLE, Correction, Options
from gec_grpc.errors import GecError

# Each side is slow to import, and only one is needed.
lazy from gec_grpc.client import Client, Tls
lazy from gec_grpc.config import load_settings
lazy from gec_grpc.engine import Engine

CorrectAll = Callable[[Sequence[str]], Iterator[Correction]]


@contextmanager
def open_backend(arguments: Namespace) -> Iterator[CorrectAll]:
    """Yields a function whose answers come in the order of its texts."""
    options = Options(
        language=arguments.language,
        n_best=arguments.n_best,
        profile=arguments.profile,
        min_confidence=arguments.min_confidence,
        allowed_words=arguments.allow,
        disabled_rules=arguments.disable_rule,
        disabled_categories=arguments.disable_category,
    )
    if not arguments.server:
        settings = load_settings(arguments.config, {})
        with Engine(settings, profile=options.profile or DEFAULT_PROFILE) as engine:
            yield lambda texts: engine.correct_many(texts, options)
        return

    key = os.environ.get(KEY_VARIABLE, "")

    def in_order(texts: Sequence[str]) -> Iterator[Correction]:
        ready: dict[int, Correction] = {}
        position = 0
        for index, answer in client.correct_stream(texts, options):
            if isinstance(answer, GecError):
                raise answer
            ready[index] = answer
            while position in ready:
                yield ready.pop(position)
                position += 1

    with Client(arguments.server, tls=_tls(arguments), key=key) as client:
        yield in_order


def _tls(arguments: Namespace) -> Tls | None:
    tls = Tls(ca=arguments.tls_ca, certificate=arguments.tls_certificate, key=arguments.tls_key)
    return tls if arguments.tls or tls != Tls() else None
