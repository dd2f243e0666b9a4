"""Decoding that checks a draft in one parallel pass, and writes only where it disagrees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gec_grpc.backends.interface import Decoded, Prompt
from gec_grpc.backends.search import Searcher

# A piece above this is the greedy choice, whatever the others score.
_GREEDY = math.log(0.5)
# A piece below this is seldom the greedy choice.
_HOPELESS = math.log(0.25)
# A beam has no rival worth finding to a piece above this.
_UNRIVALLED = math.log(0.9)
# Most corrections rejoin the draft within so many pieces.
_LOOK_AHEAD = 2
_MAX_SKIP = 4
# A model that disagrees more often than this is quicker left to write by itself.
_MAX_REPAIRS = 5


def decode_from_drafts(searcher: Searcher, prompts: Sequence[Prompt]) -> list[list[Decoded]]:
    """The draft is always among the outputs, for comparison. The prompts have one beam size."""
    drafts = [prompt.draft or [] for prompt in prompts]
    scores = searcher.score(prompts, drafts)
    search = _greedy if prompts[0].beam == 1 else _beams
    results = []
    for draft, own, found in zip(drafts, scores, search(searcher, prompts, scores), strict=True):
        others = [] if any(one.pieces == draft for one in found) else [Decoded(draft, sum(own))]
        results.append(found and found + others)
    return results


def _first_below(scores: Sequence[float], bar: float, start: int = 0) -> int | None:
    return next((i for i in range(start, len(scores)) if scores[i] <= bar), None)


def _beams(
    searcher: Searcher, prompts: Sequence[Prompt], scores: Sequence[list[float]]
) -> list[list[Decoded]]:
    results = [[Decoded(p.draft or [], sum(own))] for p, own in zip(prompts, scores, strict=True)]
    cuts = {
        i: n for i, own in enumerate(scores) if (n := _first_below(own, _UNRIVALLED)) is not None
    }
    if cuts:
        agreed = [results[i][0].pieces[:cut] for i, cut in cuts.items()]
        found = searcher.search([prompts[i] for i in cuts], agreed)
        for (i, cut), outputs in zip(cuts.items(), found, strict=True):
            results[i] = [Decoded(pieces, rest + sum(scores[i][:cut])) for pieces, rest in outputs]
    return results


@dataclass
class _Guess:
    prompt: Prompt
    pieces: list[str]
    # How many of them, and of the end after them, are known to be greedy.
    known: int = 0
    # Where a rough look ahead has had its turn.
    tried: int = -1

    def repair(self, searcher: Searcher, scores: Sequence[float]) -> bool:
        """Mend the first disagreement. False if the pieces are the greedy output."""
        while (cut := _first_below(scores, _GREEDY, self.known)) is not None:
            rough = cut > self.tried and scores[cut] < _HOPELESS
            ahead = searcher.look_ahead(self.prompt, self.pieces[:cut], _LOOK_AHEAD, rough)
            self.known, self.tried = cut if rough else cut + len(ahead), cut
            rest = [*self.pieces[cut:], searcher.end]
            if ahead != rest[: len(ahead)]:
                near = rest[:_MAX_SKIP]
                used = near.index(ahead[-1]) + 1 if ahead[-1] in near else 1
                joined = [*ahead, *rest[used:], searcher.end]
                self.pieces = self.pieces[:cut] + joined[: joined.index(searcher.end)]
                return True
        return False


def _greedy(
    searcher: Searcher, prompts: Sequence[Prompt], scores: Sequence[list[float]]
) -> list[list[Decoded]]:
    results: list[list[Decoded]] = [[] for _ in prompts]
    guesses = {i: _Guess(prompt, prompt.draft or []) for i, prompt in enumerate(prompts)}
    for _ in range(_MAX_REPAIRS):
        for (i, guess), own in zip([*guesses.items()], scores, strict=True):
            if not guess.repair(searcher, own):
                del guesses[i]
                fits = len(guess.pieces) <= guess.prompt.limit
                results[i] = [Decoded(guess.pieces, sum(own))] if fits else []
        if not guesses:
            return results
        scores = searcher.score([prompts[i] for i in guesses], [g.pieces for g in guesses.values()])
    agreed = [guess.pieces[: guess.known] for guess in guesses.values()]
    found = searcher.search([prompts[i] for i in guesses], agreed)
    for i, start, own, outputs in zip(guesses, agreed, scores, found, strict=True):
        results[i] = [Decoded(pieces, rest + sum(own[: len(start)])) for pieces, rest in outputs]
    return results
