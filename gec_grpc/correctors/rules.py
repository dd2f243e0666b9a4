"""The rules stage."""

from collections.abc import Container, Iterable

from gec_grpc import metrics
from gec_grpc.correctors.report import Report
from gec_grpc.correctors.rulebook import Rule
from gec_grpc.errors import log_failure
from gec_grpc.text.edits import Proposal, Remark, touches
from gec_grpc.text.sentences import Passage

STAGE = "rules"


def apply_rules(
    rules: Iterable[Rule], passage: Passage, report: Report, disabled: Container[str]
) -> None:
    """Runs after the tagger, whose doubts some rules need. Disabled rules run only to veto."""
    for rule in rules:
        try:
            findings = [finding for check in rule.checks for finding in check(passage)]
        except Exception as error:
            if rule.info.id in disabled:
                continue
            log_failure(f"rule {rule.info.id}", error)
            metrics.RULE_FAILURES.labels(rule.info.id).inc()
            report.fail(STAGE, len(passage.text), f"rule {rule.info.id} failed")
            continue
        for start, end, replacement, scope in findings:
            confidence = rule.spec.confidence
            if rule.spec.needs_doubt and report.doubted is None:
                confidence = None
            elif rule.spec.needs_doubt and not touches(
                report.doubted or (), *scope or (start, end)
            ):
                continue
            if replacement is None or confidence is None:
                suggestions = () if replacement is None else (replacement,)
                report.remarks.append(Remark(start, end, rule.info, suggestions))
            else:
                report.proposals.append(
                    Proposal(start, end, replacement, confidence, rule.info, STAGE, scope)
                )
