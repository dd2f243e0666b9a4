"""Runs rules on a passage, or on its tree."""

from collections.abc import Container, Iterable

from gec_grpc import metrics
from gec_grpc.correctors.report import Report
from gec_grpc.correctors.rulebook import Rule
from gec_grpc.errors import log_failure
from gec_grpc.text.edits import Finding, Proposal, Remark
from gec_grpc.text.sentences import Passage
from gec_grpc.text.trees import Tree

STAGE = "rules"
TREE_STAGE = "syntax"
STAGES = (STAGE, TREE_STAGE)


def apply_rules(
    rules: Iterable[Rule],
    passage: Passage,
    report: Report,
    disabled: Container[str],
    tree: Tree | None = None,
) -> None:
    """Disabled rules run too, so that their edits can be refused to the other stages."""
    stage = TREE_STAGE if tree else STAGE
    for rule in rules:
        try:
            findings: list[Finding] = []
            if tree:
                for tree_check in rule.tree_checks:
                    findings += tree_check(passage, tree)
            else:
                for check in rule.checks:
                    findings += check(passage)
        except Exception as error:
            if rule.info.id in disabled:
                continue
            log_failure(f"rule {rule.info.id}", error)
            metrics.RULE_FAILURES.labels(rule.info.id).inc()
            report.fail(stage, len(passage.text), f"rule {rule.info.id} failed")
            continue
        for start, end, new, scope, own in findings:
            proposals = report.tentative if rule.spec.needs_doubt else report.proposals
            confidence = own or rule.spec.confidence
            if new is None or confidence is None:
                report.remarks.append(Remark(start, end, rule.info, () if new is None else (new,)))
            else:
                proposals.append(Proposal(start, end, new, confidence, rule.info, stage, scope))
