"""`gec-grpc evaluate`."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from gec_grpc.api import DEFAULT_PROFILE
from gec_grpc.cli.backend import open_backend
from gec_grpc.cli.correct import INCOMPLETE
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item, read_lines, read_m2, read_parallel
from gec_grpc.evaluation.page.analysis import THRESHOLDS, System
from gec_grpc.evaluation.report import corpus_language, format_report, make_report, ranked_texts
from gec_grpc.evaluation.trust import calibration_error, trust_tables
from gec_grpc.evaluation.ua_gec import read_ua_gec
from gec_grpc.pipeline.foreign import is_shortfall
lazy from gec_grpc.evaluation.page.writing import write_page


def run(arguments: Namespace) -> int:
    items = read_corpus(arguments)
    if arguments.compare and not arguments.report:
        raise ConfigError("--compare adds a system to the page, so it needs --report")
    rival = read_lines(arguments.compare, len(items)) if arguments.compare else None
    status, trust = 0, dict[str, object]()
    if arguments.hypothesis:
        ranked = [[line] for line in read_lines(arguments.hypothesis, len(items))]
    else:
        sources = [item.source for item in items]
        with open_backend(arguments) as correct_all:
            answers = list(correct_all(sources))
            again = list(correct_all([answer.corrected_text for answer in answers]))
        ranked = [
            ranked_texts(*pair, max(arguments.n_best, 1))
            for pair in zip(sources, answers, strict=True)
        ]
        trust |= trust_tables(items, answers)
        trust["calibration_error"] = calibration_error(items, answers)
        trust["second_pass_percent"] = 100 * sum(bool(one.edits) for one in again) / len(again)
        if failed := sum(
            is_shortfall(part.stage, part.reason) for one in answers for part in one.skipped
        ):
            print(f"gec-grpc: a stage failed on {failed} sentences", file=sys.stderr)
            status = INCOMPLETE
    if arguments.save:
        arguments.save.write_text("".join(f"{texts[0]}\n" for texts in ranked), encoding="utf-8")
    language = corpus_language(items)
    report = make_report(items, ranked, language)
    report["system"] |= trust
    if arguments.report:
        systems = [_own_system(arguments, items, ranked, report)]
        if rival:
            scores = make_report(items, [[line] for line in rival], language)["system"]
            systems.append(System(Path(arguments.compare).name, items, rival, scores))
        page = write_page(systems, report["unchanged"]["scores"])
        arguments.report.write_text(page, encoding="utf-8")
    print(json.dumps(report, indent=2) if arguments.json else format_report(report))
    return status


def _own_system(
    arguments: Namespace, items: list[Item], ranked: list[list[str]], report: dict[str, Any]
) -> System:
    outputs = [texts[0] for texts in ranked]
    if arguments.hypothesis:
        return System(Path(arguments.hypothesis).name, items, outputs, report["system"])
    bold = Namespace(**vars(arguments) | {"min_confidence": THRESHOLDS[0], "n_best": 1})
    with open_backend(bold) as correct_all:
        answers = list(correct_all([item.source for item in items]))
    return System(arguments.profile or DEFAULT_PROFILE, items, outputs, report["system"], answers)


def read_corpus(arguments: Namespace) -> list[Item]:
    if arguments.m2:
        return read_m2(arguments.m2, arguments.source)
    if bool(arguments.source) != bool(arguments.reference):
        raise ConfigError("parallel text needs both --source and --reference")
    if arguments.source:
        return read_parallel(arguments.source, arguments.reference)
    return read_ua_gec(arguments.ua_gec or "validation", arguments.layer)
