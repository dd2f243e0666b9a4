"""Settles overlaps among proposals, and ranks the ways to correct a sentence."""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from gec_grpc.api import Category
from gec_grpc.text.edits import Proposal, conflicts

# Where stages agree on an edit, the first of these explains it best.
_EXPLAINERS = ("rules", "syntax", "spelling", "tagger", "decoder")
_MAX_RIVALS = 5
_EPSILON = 1e-6


class Option(NamedTuple):
    log_probability: float
    proposal: Proposal | None  # None leaves the text as it is


# The ways to treat one place, best first. Different sites never conflict.
Site = tuple[Option, ...]
Threshold = Callable[[Proposal], float]


def find_sites(proposals: Iterable[Proposal], threshold: Threshold) -> list[Site]:
    """Group rivals around the most confident proposals, in the order of the text."""
    groups: list[list[Proposal]] = []
    standing = _overruled_removed(_merged(proposals), threshold)
    for proposal in sorted(standing, key=lambda p: -_margin(p, threshold)):
        met = [group for group in groups if any(conflicts(proposal, p) for p in group)]
        is_taken = proposal.confidence >= threshold(proposal)
        if not met:
            groups.append([proposal])
        elif is_taken and not any(conflicts(proposal, group[0]) for group in met):
            # Only losers stand in its way.
            for group in met:
                group[:] = [p for p in group if not conflicts(proposal, p)]
            groups.append([proposal])
        elif len(met) == 1 and len(met[0]) < _MAX_RIVALS:
            met[0].append(proposal)
    groups.sort(key=lambda group: group[0][:2])
    return [_site(group, threshold) for group in groups]


def _merged(proposals: Iterable[Proposal]) -> list[Proposal]:
    same: dict[tuple[int, int, str], Proposal] = {}
    for proposal in sorted(proposals, key=lambda p: _EXPLAINERS.index(p.stage)):
        first = same.setdefault(proposal[:3], proposal)
        if proposal.confidence > first.confidence:
            same[proposal[:3]] = first._replace(confidence=proposal.confidence)
    return sorted(same.values(), key=lambda p: (-p.confidence, p.start - p.end))


def _overruled_removed(ranked: list[Proposal], threshold: Threshold) -> list[Proposal]:
    """Two fixes of one mismatch, one to each word, would leave a mismatch."""
    kept: list[Proposal] = []
    scopes: list[tuple[int, int]] = []
    for proposal in sorted(ranked, key=lambda p: p.scope is None):
        start, end = proposal.scope or proposal[:2]
        inside = any(start < last and first < end for first, last in scopes)
        if inside and proposal.rule.category == Category.GRAMMAR:
            continue
        if proposal.scope and proposal.confidence >= threshold(proposal):
            scopes.append(proposal.scope)
        kept.append(proposal)
    return kept


def _odds(probability: float) -> float:
    probability = min(max(probability, _EPSILON), 1 - _EPSILON)
    return probability / (1 - probability)


def _margin(proposal: Proposal, threshold: Threshold) -> float:
    """An edit at its threshold is as good as none, so the best option is the one to apply."""
    return _odds(proposal.confidence) / _odds(threshold(proposal))


def _site(rivals: Sequence[Proposal], threshold: Threshold) -> Site:
    odds = [_margin(proposal, threshold) for proposal in rivals]
    total = 1 + sum(odds)
    options = [Option(math.log(o / total), p) for o, p in zip(odds, rivals, strict=True)]
    options.append(Option(-math.log(total), None))
    return tuple(sorted(options, key=lambda option: -option.log_probability))


def rank_choices(sites: Sequence[Site], count: int) -> list[tuple[float, dict[int, int]]]:
    """The best scores, each with the sites that take another option than their first."""
    best = sum(site[0].log_probability for site in sites)
    beam: list[tuple[float, dict[int, int]]] = [(best, {})]
    if count == 1:
        return beam

    def cost(index: int, option: int = 1) -> float:
        return sites[index][0].log_probability - sites[index][option].log_probability

    open_sites = (index for index, site in enumerate(sites) if len(site) > 1)
    for index in heapq.nsmallest(count, open_sites, key=cost):
        beam += [
            (score - cost(index, option), changes | {index: option})
            for score, changes in beam
            for option in range(1, len(sites[index]))
        ]
        beam = sorted(beam, key=lambda choice: -choice[0])[:count]
    return beam
