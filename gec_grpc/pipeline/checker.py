"""Runs the stages on a batch of tasks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gec_grpc import metrics
from gec_grpc.api import Skipped
from gec_grpc.correctors.report import Report
from gec_grpc.correctors.rules import STAGES, apply_rules
from gec_grpc.correctors.tagger import TaggerInput
from gec_grpc.errors import log_failure
from gec_grpc.pipeline.choice import Site, find_sites
from gec_grpc.pipeline.foreign import find_foreign, skip_foreign
from gec_grpc.pipeline.guards import Guard
from gec_grpc.pipeline.plan import Task
from gec_grpc.pipeline.profiles import Pipeline
from gec_grpc.text.edits import Remark, conflicts, merge_spans
from gec_grpc.text.sentences import Passage


class Verdict(NamedTuple):
    """The result of a task, with offsets into its text."""

    language: str
    sites: Sequence[Site]
    remarks: Sequence[Remark]
    skipped: Sequence[Skipped]
    complete: bool


class Check:
    """A task, and what the stages have found in it."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.pipeline = task.policy.pipeline
        self.report = Report()
        self.passage = Passage(task.text, task.protected)
        language = self.pipeline.language
        foreign = find_foreign(self.passage, language)
        if foreign:
            spans = merge_spans([*task.protected, *((part.start, part.end) for part in foreign)])
            self.passage = Passage(task.text, spans)
        has_words = any(word[0].isalpha() for word in self.passage.words)
        whole = self.passage if has_words or not foreign else Passage(task.text, task.protected)
        self.language = language.identify(whole)
        self.is_native = self.language == language.code
        self.report.skipped = (
            foreign if self.is_native else [skip_foreign(0, len(task.text), self.language)]
        )
        self.guard = Guard(self.passage, task.policy)


@contextmanager
def _stage(name: str, checks: Sequence[Check]) -> Iterator[None]:
    """Time a stage. If it raises, the other stages still answer, and the answer says so."""
    try:
        with metrics.STAGE_SECONDS.labels(name).time():
            yield
    except Exception as error:
        if len(checks) > 1:
            raise  # the batcher tries each task alone
        log_failure(f"stage {name}", error)
        metrics.STAGE_FAILURES.labels(name).inc()
        checks[0].report.fail(name, len(checks[0].task.text), "the stage failed")


def check_batch(tasks: Sequence[Task]) -> list[Verdict]:
    checks = run_stages(tasks)
    with metrics.STAGE_SECONDS.labels("choice").time():
        return [_verdict(check) for check in checks]


def run_stages(tasks: Sequence[Task]) -> list[Check]:
    with metrics.STAGE_SECONDS.labels("language").time():
        checks = [Check(task) for task in tasks]
    if native := [check for check in checks if check.is_native]:
        with _stage("spelling", native):
            for check in native:
                if check.pipeline.speller:
                    check.pipeline.speller.check(check.passage, check.report)
        with _stage("rules", native):
            for check in native:
                disabled = check.task.policy.disabled
                apply_rules(check.pipeline.rules, check.passage, check.report, disabled)
        if parsed := [check for check in native if check.pipeline.parser]:
            with _stage("syntax", parsed):
                _parse(parsed)
        with _stage("tagger", native):
            _tag(native)
    return checks


def _by_pipeline(checks: Sequence[Check]) -> dict[Pipeline, list[Check]]:
    groups: dict[Pipeline, list[Check]] = {}
    for check in checks:
        groups.setdefault(check.pipeline, []).append(check)
    return groups


def _parse(checks: Sequence[Check]) -> None:
    for pipeline, group in _by_pipeline(checks).items():
        trees = pipeline.parser.parse([c.passage for c in group]) if pipeline.parser else []
        for check, tree in zip(group, trees, strict=True):
            disabled = check.task.policy.disabled
            apply_rules(pipeline.tree_rules, check.passage, check.report, disabled, tree)


def _tag(checks: Sequence[Check]) -> None:
    for pipeline, group in _by_pipeline(checks).items():
        if pipeline.tagger:
            pipeline.tagger.check(
                [TaggerInput(c.passage, c.report, c.guard.permits) for c in group]
            )


def _verdict(check: Check) -> Verdict:
    report, guard, policy = check.report, check.guard, check.task.policy
    first, last = check.task.core
    report.settle_doubts()
    # Another stage must not make the edit of a disabled rule under a name of its own.
    vetoed = [p for p in report.proposals if p.rule.id in policy.disabled and p.stage in STAGES]
    proposals = guard.passed(
        check.pipeline.chooser.weighed(proposal)
        for proposal in report.proposals
        if first <= proposal.start < last and not any(conflicts(proposal, veto) for veto in vetoed)
    )
    remarks = [r for r in report.remarks if first <= r.start < last and guard.may_flag(r)]
    skipped = [
        Skipped(max(part.start, first), min(part.end, last), part.stage, part.reason)
        for part in report.skipped
        if part.start < last and first < part.end
    ]
    sites = find_sites(proposals, policy.threshold)
    return Verdict(
        check.language, sites, sorted(remarks, key=lambda r: r[:2]), skipped, not report.failed
    )
