"""Builds the answer from verdicts, against the original text and in the caller's offset unit."""

from collections.abc import Mapping
from functools import cached_property

from gec_grpc import metrics
from gec_grpc.api import Correction, Edit, Hypothesis, Notice, Sentence, Skipped
from gec_grpc.pipeline.checker import Verdict
from gec_grpc.pipeline.choice import Site, rank_choices
from gec_grpc.pipeline.plan import Plan, PlannedSentence, Task
from gec_grpc.pipeline.profiles import Pipeline
from gec_grpc.text.edits import Proposal, Remark, Replacement, apply_edits, merge_spans, touches
from gec_grpc.text.restore import restore, writers_apostrophe
from gec_grpc.text.view import normalize

# An edit in code points of the original, and as the caller sees it.
_Placed = tuple[Replacement, Edit]


def assemble(plan: Plan, verdicts: Mapping[Task, Verdict]) -> Correction:
    return _Assembly(plan, verdicts).build()


def _commonest_first(codes: list[str]) -> list[str]:
    return sorted(dict.fromkeys(codes), key=codes.count, reverse=True)


class _Assembly:
    def __init__(self, plan: Plan, verdicts: Mapping[Task, Verdict]) -> None:
        self._plan = plan
        self._verdicts = verdicts
        self._applied: list[_Placed] = []
        self._remarks: list[Remark] = []
        self._skipped: list[Skipped] = []

    @cached_property
    def _apostrophe(self) -> str:
        return writers_apostrophe(self._plan.text)

    def build(self) -> Correction:
        plan = self._plan
        sentences = tuple(map(self._sentence, plan.sentences))
        edits = tuple(edit for _, edit in self._applied)
        for edit in edits:
            category = edit.category.name.lower()
            metrics.series(metrics.EDITS, edit.stage, category, edit.rule_id).inc()
        fixed = merge_spans((edit.start, edit.end) for edit in edits)
        notices = [self._notice(remark) for remark in sorted(self._remarks, key=lambda r: r[:2])]
        language, pipelines = self._languages([sentence.language for sentence in sentences])
        return Correction(
            apply_edits(plan.text, (replacement for replacement, _ in self._applied)),
            edits,
            tuple(notice for notice in notices if not touches(fixed, notice.start, notice.end)),
            sentences,
            tuple(self._skipped),
            language,
            "+".join(model.version for pipeline in pipelines for model in pipeline.models),
        )

    def _languages(self, codes: list[str]) -> tuple[str, list[Pipeline]]:
        """The text's main language, and the pipelines that it used. One that is served wins."""
        served = {one.pipeline.language.code: one.pipeline for one in self._plan.policies}
        found = _commonest_first(codes)
        used = [code for code in found if code in served] or [*served][:1]
        is_foreign = found and used[0] not in found and not self._plan.options.language
        return found[0] if is_foreign else used[0], [served[code] for code in sorted(used)]

    def _in_unit(self, start: int, end: int) -> tuple[int, int]:
        first, last = self._plan.view.to_original(start, end)
        return self._plan.offsets[first], self._plan.offsets[last]

    def _restored(self, start: int, end: int, new: str) -> str:
        return restore(self._plan.text, self._plan.view, start, end, new, self._apostrophe)

    def _notice(self, remark: Remark) -> Notice:
        start, end, rule, suggestions = remark
        written = tuple(text.replace("'", self._apostrophe) for text in suggestions)
        return Notice(*self._in_unit(start, end), rule.category, rule.id, rule.message, written)

    def _sentence(self, planned: PlannedSentence) -> Sentence:
        sites: list[Site] = []
        reach = -1
        languages = []
        for offset, task in planned.tasks:
            verdict = self._verdicts[task]
            languages.append(verdict.language)
            # The last edit of one window may run into the next.
            moved = (self._moved(site, offset, reach) for site in verdict.sites)
            sites += [site for site in moved if len(site) > 1]
            reach = max([reach, *(o.proposal.end for s in sites[-1:] for o in s if o.proposal)])
            for remark in verdict.remarks:
                self._remarks.append(
                    remark._replace(start=remark.start + offset, end=remark.end + offset)
                )
            for part in verdict.skipped:
                span = self._in_unit(part.start + offset, part.end + offset)
                self._skipped.append(Skipped(*span, part.stage, part.reason))
        language = _commonest_first(languages)[0]
        return Sentence(*self._in_unit(*planned.span), language, self._hypotheses(planned, sites))

    def _moved(self, site: Site, offset: int, reach: int) -> Site:
        """A site in the whole view, without the options that the original text rules out."""
        options = []
        for option in site:
            if proposal := option.proposal:
                proposal = proposal._replace(
                    start=proposal.start + offset, end=proposal.end + offset
                )
                if proposal.start <= reach or not self._fits(proposal, option is site[0]):
                    continue
            options.append(option._replace(proposal=proposal))
        return tuple(options)

    def _fits(self, proposal: Proposal, is_best: bool) -> bool:
        plan = self._plan
        start, end, new = proposal[:3]
        if plan.protected and touches(plan.protected, *plan.view.to_original(start, end)):
            return False
        old = plan.view.text[start:end]
        if "\n" not in old:
            return True
        if old.isspace():
            return False
        # Joining words across a line break would change the layout.
        kept = normalize(self._restored(start, end, new)).text.count("\n") == old.count("\n")
        if not kept and is_best:
            self._remarks.append(Remark(start, end, proposal.rule, (new,)))
        return kept

    def _place(self, site: Site, index: int) -> _Placed | None:
        proposal = site[index].proposal
        if proposal is None:
            return None
        start, end, new, confidence, rule, stage = proposal[:6]
        first, last = self._plan.view.to_original(start, end)
        replacement = self._restored(start, end, new)
        alternatives = tuple(
            self._restored(*other[:3])
            for _, other in site
            if other and other is not proposal and other[:2] == (start, end)
        )
        offsets, original = self._plan.offsets, self._plan.text[first:last]
        edit = Edit(
            offsets[first], offsets[last], original, replacement, round(confidence, 4),
            alternatives, rule.category, rule.id, rule.message, stage,
        )  # fmt: skip
        return (first, last, replacement), edit

    def _hypotheses(self, planned: PlannedSentence, sites: list[Site]) -> tuple[Hypothesis, ...]:
        first, last = self._plan.view.to_original(*planned.span)
        original = self._plan.text[first:last]
        if not sites:
            return (Hypothesis(original, 0, ()),)
        best = [self._place(site, 0) for site in sites]
        wanted = max(self._plan.options.n_best, 1)
        found: dict[str, Hypothesis] = {}
        # Different edits can give the same text, so there are spares.
        for score, changes in rank_choices(sites, 2 * wanted - 1):
            chosen = [
                self._place(sites[i], changes[i]) if i in changes else one
                for i, one in enumerate(best)
            ]
            placed = sorted(filter(None, chosen), key=lambda one: one[0][:2])
            if not found:
                self._applied += placed
            text = apply_edits(original, ((s - first, e - first, new) for (s, e, new), _ in placed))
            found.setdefault(text, Hypothesis(text, score, tuple(edit for _, edit in placed)))
            if len(found) == wanted:
                break
        return tuple(found.values())
