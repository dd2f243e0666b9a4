"""`gec-grpc compare`."""

import time
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gec_grpc.api import DEFAULT_PROFILE, Category, Options
from gec_grpc.cli.evaluate import read_corpus
from gec_grpc.config import Profile, Settings, read_text
from gec_grpc.decoding.manifest import read_any_manifest
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.report import corpus_language, make_report, ranked_texts
from gec_grpc.evaluation.table import UNCHANGED, make_row, with_rows
from gec_grpc.tagging.manifest import megabytes_of
from gec_grpc.training.methods.backend import TrialModels
from gec_grpc.training.methods.model import DISCRIMINATOR_FILE

_N_BEST = 10


def run(arguments: Namespace) -> int:
    items, folder, table = read_corpus(arguments), arguments.model, arguments.table
    language, code = corpus_language(items), read_any_manifest(folder).language
    if code != language.code:
        raise ConfigError(f"{folder} is for {code!r}; name such a corpus with --m2 or --source")
    if arguments.rerank and not (folder / DISCRIMINATOR_FILE).exists():
        raise ConfigError("--rerank needs a model from `gec-grpc train adversarial`")
    page = read_text(table) if table and table.exists() else ""
    ranked, seconds = _correct(arguments, items, code)
    report = make_report(items, ranked, language)
    name, costs = (
        arguments.name or folder.resolve().name,
        (megabytes_of(folder), len(items) / seconds),
    )
    rows = [
        make_row(UNCHANGED, report["unchanged"]["scores"]),
        make_row(name, report["system"]["scores"], *costs),
    ]
    print(with_rows("", rows), end="")
    if table:
        table.write_text(with_rows(page, rows), encoding="utf-8")
    return 0


def _correct(
    arguments: Namespace, items: Sequence[Item], language: str
) -> tuple[list[list[str]], float]:
    """Each item's corrections, best first, and the seconds that they all took."""
    settings = Settings(profiles={DEFAULT_PROFILE: _profile(arguments.model, arguments.with_fast)})
    # Minimal references count style edits as mistakes.
    disabled = (Category.STYLE,) if arguments.layer == "gec-only" else ()
    options = Options(language=language, n_best=_N_BEST, disabled_categories=disabled)
    sources = [item.source for item in items]
    with Engine(settings, TrialModels(settings, arguments.rerank)) as engine:
        engine.warm_up()
        started = time.perf_counter()
        answers = list(engine.correct_many(sources, options))
        seconds = time.perf_counter() - started
    return [ranked_texts(*pair, _N_BEST) for pair in zip(sources, answers, strict=True)], seconds


def _profile(folder: Path, with_fast: bool) -> Profile:
    """The model alone, unless it cannot work so."""
    manifest, fast = read_any_manifest(folder), Profile().stages
    if manifest.kind == "tagger":
        return Profile(fast if with_fast else ("tagger",), tagger=str(folder))
    before = fast if with_fast else ("tagger",) if manifest.framing.unit == "span" else ()
    return Profile((*before, "decoder"), decoder=str(folder))
