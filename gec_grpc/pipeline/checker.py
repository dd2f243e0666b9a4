"""Runs the stages on a batch of tasks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gec_grpc import metrics
from gec_grpc.api import Skipped
from gec_grpc.correctors.chooser import RAW
from gec_grpc.correctors.decoder import Decoder
from gec_grpc.correctors.report import Report, Subject
from gec_grpc.correctors.rules import STAGES, apply_rules
from gec_grpc.errors import UnavailableError, log_failure
from gec_grpc.pipeline.choice import Site, find_sites
from gec_grpc.pipeline.foreign import find_foreign, skip_foreign, skip_missing
from gec_grpc.pipeline.guards import Guard
from gec_grpc.pipeline.plan import Task
from gec_grpc.pipeline.profiles import Pipeline
from gec_grpc.text.edits import Remark, conflicts, merge_spans
from gec_grpc.text.sentences import Passage
from gec_grpc.timing import timed_stage

UNAVAILABLE = "its model is unavailable"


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
        size = len(task.text)
        missing = [skip_missing(size, stage, language.code) for stage in self.pipeline.missing]
        self.report.skipped = (
            foreign + missing if self.is_native else [skip_foreign(0, size, self.language)]
        )
        self.guard = Guard(self.passage, task.policy)
        self.subject = Subject(
            self.passage, self.report, self.guard.permits, task.policy.wants_long_shots
        )


@contextmanager
def _stage(name: str, checks: Sequence[Check]) -> Iterator[None]:
    """Time a stage. If it raises, the other stages still answer, and the answer says so."""
    try:
        with timed_stage(name):
            yield
    except UnavailableError:
        if checks[0].pipeline.needs_every_stage:
            raise
        _degrade(name, checks, UNAVAILABLE)
    except Exception as error:
        if len(checks) > 1:
            raise  # the batcher tries each task alone
        _fail(name, checks[0], error)


def _fail(name: str, check: Check, error: Exception) -> None:
    log_failure(f"stage {name}", error)
    metrics.STAGE_FAILURES.labels(name).inc()
    _degrade(name, [check], "the stage failed")


def _degrade(name: str, checks: Sequence[Check], reason: str) -> None:
    metrics.DEGRADED.labels(name).inc(len(checks))
    for check in checks:
        check.report.fail(name, len(check.task.text), reason)


def check_batch(tasks: Sequence[Task]) -> list[Verdict]:
    checks = run_stages(tasks)
    with timed_stage("choice"):
        return [_verdict(check) for check in checks]


def run_stages(tasks: Sequence[Task]) -> list[Check]:
    with timed_stage("language"):
        checks = [Check(task) for task in tasks]
    groups: dict[Pipeline, list[Check]] = {}
    for check in checks:
        if check.is_native:
            groups.setdefault(check.pipeline, []).append(check)
    for pipeline, group in groups.items():
        _run_pipeline(pipeline, group)
    return checks


def _run_pipeline(pipeline: Pipeline, checks: Sequence[Check]) -> None:
    if pipeline.speller:
        with _stage("spelling", checks):
            for check in checks:
                pipeline.speller.check(check.passage, check.report)
    with _stage("rules", checks):
        for check in checks:
            apply_rules(pipeline.rules, check.passage, check.report, check.task.policy.disabled)
    if pipeline.parser:
        with _stage("syntax", checks):
            trees = pipeline.parser.parse([check.passage for check in checks])
            for check, tree in zip(checks, trees, strict=True):
                disabled = check.task.policy.disabled
                apply_rules(pipeline.tree_rules, check.passage, check.report, disabled, tree)
    if pipeline.tagger:
        with _stage("tagger", checks):
            pipeline.tagger.check([check.subject for check in checks])
    if pipeline.decoder:
        _decode(pipeline.decoder, checks)


def _decode(decoder: Decoder, checks: Sequence[Check]) -> None:
    questions, asking = [], []
    for check in checks:
        if check.pipeline.tagger and not check.report.opinion:
            _degrade("decoder", [check], "it needs the tagger")
            continue
        try:
            own = decoder.questions(check.subject)
        except Exception as error:
            _fail("decoder", check, error)
        else:
            questions += own
            asking += [check] if own else []
    if questions:
        with _stage("decoder", asking):
            decoder.answer(questions)


def _verdict(check: Check) -> Verdict:
    report, guard, policy = check.report, check.guard, check.task.policy
    first, last = check.task.core
    report.settle_doubts()
    if not (report.proposals or report.remarks or report.skipped):
        return Verdict(check.language, (), (), (), complete=True)
    # Another stage must not make the edit of a disabled rule under a name of its own.
    vetoed = [p for p in report.proposals if p.rule.id in policy.disabled and p.stage in STAGES]
    # The chooser's weights count on the tagger's support, and would sink a rule's edit without it.
    chooser = check.pipeline.chooser if report.opinion or not check.pipeline.tagger else RAW
    proposals = guard.passed(
        chooser.weighed(proposal)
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
