"""Token alignment of a sentence with its correction."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from gec_grpc.text.tokens import is_word

_MAX_BLOCK_CELLS = 2_500


class Change(NamedTuple):
    """Source tokens `start:end` become `tokens`."""

    start: int
    end: int
    tokens: tuple[str, ...]


def align(source: Sequence[str], target: Sequence[str]) -> list[Change]:
    """Smallest changes: one token replaced, deleted or inserted, or a word joined or split."""
    changes: list[Change] = []
    source_at = target_at = 0
    for block in LCSseq.editops(source, target).as_matching_blocks():
        old, new = source[source_at : block.a], target[target_at : block.b]
        if len(old) * len(new) > _MAX_BLOCK_CELLS:
            changes.append(Change(source_at, block.a, tuple(new)))
        elif old or new:
            changes += _align_block(old, new, source_at)
        source_at, target_at = block.a + block.size, block.b + block.size
    return changes


def with_swaps(changes: Sequence[Change], source: Sequence[str]) -> list[Change]:
    """A word that is dropped, and inserted on the other side of its neighbour, is one change."""
    merged: list[Change] = []
    for change in changes:
        if merged and change.end - merged[-1].start == 2 and change.start - merged[-1].end == 1:
            start, pair = merged[-1].start, source[merged[-1].start : change.end]
            swapped = (*merged[-1].tokens, source[merged[-1].end], *change.tokens)
            if swapped == (*reversed(pair),) and all(word.islower() for word in pair):
                merged[-1] = Change(start, change.end, swapped)
                continue
        merged.append(change)
    return merged


def adjacent_runs(changes: Iterable[Change]) -> list[list[Change]]:
    """Changes with no unchanged token between them, in groups."""
    runs: list[list[Change]] = []
    for change in changes:
        if runs and runs[-1][-1].end == change.start:
            runs[-1].append(change)
        else:
            runs.append([change])
    return runs


def _align_block(old: Sequence[str], new: Sequence[str], offset: int) -> list[Change]:
    best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0.0, 0, 0)}
    for i in range(len(old) + 1):
        for j in range(len(new) + 1):
            if i or j:
                best[i, j] = min(
                    (best[i - taken, j - given][0] + cost, taken, given)
                    for cost, taken, given in _steps(old, new, i, j)
                )
    changes = []
    i, j = len(old), len(new)
    while i or j:
        _, taken, given = best[i, j]
        changes.append(Change(offset + i - taken, offset + i, tuple(new[j - given : j])))
        i, j = i - taken, j - given
    return changes[::-1]


def _steps(
    old: Sequence[str], new: Sequence[str], i: int, j: int
) -> Iterator[tuple[float, int, int]]:
    """Each way to arrive at (i, j): its cost, and the tokens it takes and gives."""
    if i:
        yield 1.0, 1, 0
    if j:
        yield 1.0, 0, 1
    if i and j and is_word(old[i - 1]) == is_word(new[j - 1]):
        yield 0.5 + Indel.normalized_distance(old[i - 1].lower(), new[j - 1].lower()), 1, 1
    for taken, given in ((2, 1), (1, 2), (3, 1)):
        if i >= taken and j >= given:
            before, after = old[i - taken : i], new[j - given : j]
            edges = (before[0], before[-1], after[0], after[-1])
            if all(map(is_word, edges)) and _letters(before) == _letters(after):
                yield 0.1, taken, given


def _letters(tokens: Sequence[str]) -> str:
    return "".join(tokens).lower().replace("-", "")
