"""`gec-grpc compare`."""

import time
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gec_grpc.api import DEFAULT_PROFILE, Category, Options
from gec_grpc.cli.evaluate import read_corpus
from gec_grpc.config import Profile, Settings, read_text
from gec_grpc.decoding.manifest import read_any_manifest
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.report import corpus_language, make_report, ranked_texts
from gec_grpc.evaluation.table import UNCHANGED, make_row, with_rows
from gec_grpc.evaluation.thresholds import Sweep
from gec_grpc.tagging.manifest import megabytes_of
from gec_grpc.training.methods.backend import TrialModels
from gec_grpc.training.methods.model import DISCRIMINATOR_FILE

_N_BEST = 10
# The strictest wins a tie.
_THRESHOLDS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)


class _Trial(NamedTuple):
    # Each item's corrections, best first.
    ranked: list[list[str]]
    # None if the model kept its own.
    threshold: float | None
    seconds: float


def run(arguments: Namespace) -> int:
    items, folder, table = read_corpus(arguments), arguments.model, arguments.table
    language, code = corpus_language(items), read_any_manifest(folder).language
    if code != language.code:
        raise ConfigError(f"{folder} is for {code!r}; name such a corpus with --m2 or --source")
    if arguments.rerank and not (folder / DISCRIMINATOR_FILE).exists():
        raise ConfigError("--rerank needs a model from `gec-grpc train adversarial`")
    _page(table)  # one that cannot be read is refused before the run
    trial = _try(arguments, items, code)
    report = make_report(items, trial.ranked, language)
    name = arguments.name or folder.resolve().name
    costs = megabytes_of(folder), len(items) / trial.seconds
    rows = [
        make_row(UNCHANGED, None, report["unchanged"]["scores"]),
        make_row(name, trial.threshold, report["system"]["scores"], *costs),
    ]
    print(with_rows("", rows), end="")
    if table:
        table.write_text(with_rows(_page(table), rows), encoding="utf-8")
    return 0


def _page(table: Path | None) -> str:
    return read_text(table) if table and table.exists() else ""


def _try(arguments: Namespace, items: Sequence[Item], language: str) -> _Trial:
    settings = Settings(profiles={DEFAULT_PROFILE: _profile(arguments.model, arguments.with_fast)})
    is_tuned = arguments.min_confidence is None and not arguments.with_fast
    if is_tuned and arguments.ua_gec == "test":
        raise ConfigError("nothing is tuned on the test documents, so give --min-confidence")
    options = Options(
        language=language,
        n_best=_N_BEST,
        min_confidence=min(_THRESHOLDS) if is_tuned else arguments.min_confidence,
        # Minimal references count style edits as mistakes.
        disabled_categories=(Category.STYLE,) if arguments.layer == "gec-only" else (),
    )
    sources = [item.source for item in items]
    with Engine(settings, TrialModels(settings, arguments.rerank)) as engine:
        engine.warm_up()
        started = time.perf_counter()
        answers = list(engine.correct_many(sources, options))
        seconds = time.perf_counter() - started
        if is_tuned:
            best = max(_THRESHOLDS, key=Sweep(items, answers).f05)
            options = replace(options, min_confidence=best)
            answers = list(engine.correct_many(sources, options))
    ranked = [ranked_texts(*pair, _N_BEST) for pair in zip(sources, answers, strict=True)]
    return _Trial(ranked, options.min_confidence, seconds)


def _profile(folder: Path, with_fast: bool) -> Profile:
    """The model alone, unless it cannot work so."""
    manifest, fast = read_any_manifest(folder), Profile().stages
    if manifest.kind == "tagger":
        return Profile(fast if with_fast else ("tagger",), tagger=str(folder))
    before = fast if with_fast else ("tagger",) if manifest.framing.unit == "span" else ()
    return Profile((*before, "decoder"), decoder=str(folder))
