"""Runs the stages on a batch of tasks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gec_grpc import metrics
from gec_grpc.api import Skipped
from gec_grpc.correctors.report import Report
from gec_grpc.correctors.rules import apply_rules
from gec_grpc.correctors.tagger import Tagger, TaggerInput
from gec_grpc.errors import log_failure
from gec_grpc.pipeline.choice import Site, find_sites
from gec_grpc.pipeline.foreign import find_foreign, skip_foreign
from gec_grpc.pipeline.guards import Guard
from gec_grpc.pipeline.plan import Task
from gec_grpc.text.edits import Remark, conflicts, merge_spans
from gec_grpc.text.sentences import Passage


class Verdict(NamedTuple):
    """The result of a task, with offsets into its text."""

    language: str
    sites: Sequence[Site]
    remarks: Sequence[Remark]
    skipped: Sequence[Skipped]
    complete: bool


class _Check:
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
def _stage(name: str, checks: Sequence[_Check]) -> Iterator[None]:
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
    with metrics.STAGE_SECONDS.labels("language").time():
        checks = [_Check(task) for task in tasks]
    if native := [check for check in checks if check.is_native]:
        with _stage("spelling", native):
            for check in native:
                if check.pipeline.speller:
                    check.pipeline.speller.check(check.passage, check.report)
        with _stage("rules", native):
            for check in native:
                disabled = check.task.policy.disabled
                apply_rules(check.pipeline.rules, check.passage, check.report, disabled)
        with _stage("tagger", native):
            _tag(native)
    with metrics.STAGE_SECONDS.labels("choice").time():
        return [_verdict(check) for check in checks]


def _tag(checks: Sequence[_Check]) -> None:
    inputs: dict[Tagger, list[TaggerInput]] = {}
    for check in checks:
        if tagger := check.pipeline.tagger:
            threshold = check.task.policy.threshold
            item = TaggerInput(check.passage, check.report, threshold, check.guard.permits)
            inputs.setdefault(tagger, []).append(item)
    for tagger, items in inputs.items():
        tagger.check(items)


def _verdict(check: _Check) -> Verdict:
    report, guard, policy = check.report, check.guard, check.task.policy
    first, last = check.task.core
    report.settle_doubts()
    # Another stage must not make the edit of a disabled rule under a name of its own.
    vetoed = [p for p in report.proposals if p.rule.id in policy.disabled and p.stage == "rules"]
    proposals = [
        proposal
        for proposal in report.proposals
        if first <= proposal.start < last
        and not any(conflicts(proposal, veto) for veto in vetoed)
        and (proposal.stage == "tagger" or guard.permits(proposal))  # the tagger has asked
    ]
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
