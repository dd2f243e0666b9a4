"""Decoding that checks a draft in one parallel pass, and writes only where it disagrees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gec_grpc.backends.interface import Decoded, Prompt
from gec_grpc.backends.search import Searcher

# A piece above this is the greedy choice, whatever the others score.
_GREEDY = math.log(0.5)
# A beam has no rival worth finding to a piece above this.
_UNRIVALLED = math.log(0.9)
# Most corrections rejoin the draft within so many pieces, and stand for at most so many.
_LOOK_AHEAD, _MAX_SKIP = 2, 8
# Repairs go one draft at a time. Past these counts, it is quicker to decode the rest together.
_MAX_REPAIRS, _MAX_REPAIRED_DRAFTS = 3, 2


@dataclass
class _Guess:
    prompt: Prompt
    pieces: list[str]
    # Of each piece, and of the end after them.
    scores: list[float]
    repaired_at: int = -1

    @property
    def agreed(self) -> int:
        """How many pieces a search would certainly write. The end counts as one."""
        bar = _GREEDY if self.prompt.beam == 1 else _UNRIVALLED
        return next((i for i, score in enumerate(self.scores) if score <= bar), len(self.scores))

    @property
    def is_open(self) -> bool:
        return self.agreed < len(self.scores)

    def repair(self, searcher: Searcher) -> bool:
        """Guess anew at the first disagreement. If this succeeds, the scores are stale."""
        if (cut := self.agreed) <= self.repaired_at:
            return False
        self.repaired_at, rest = cut, [*self.pieces[cut:], searcher.end]
        ahead = searcher.guess_ahead(self.prompt, self.pieces[:cut], _LOOK_AHEAD)
        if ahead[0] == rest[0]:
            return False
        near = rest[:_MAX_SKIP]
        used = near.index(ahead[-1]) + 1 if ahead[-1] in near else 1
        joined = [*ahead, *rest[used:], searcher.end]
        self.pieces = self.pieces[:cut] + joined[: joined.index(searcher.end)]
        return True


def decode_from_drafts(searcher: Searcher, prompts: Sequence[Prompt]) -> list[list[Decoded]]:
    """The draft is always among the outputs, for comparison. The prompts have one beam size."""
    guesses = [_Guess(prompt, prompt.draft or [], []) for prompt in prompts]
    _score(searcher, guesses)
    drafts = [Decoded(guess.pieces, sum(guess.scores)) for guess in guesses]
    for _ in range(_MAX_REPAIRS if prompts[0].beam == 1 else 0):
        doubted = [guess for guess in guesses if guess.is_open]
        if len(doubted) <= _MAX_REPAIRED_DRAFTS:
            _score(searcher, [guess for guess in doubted if guess.repair(searcher)])

    doubted = [guess for guess in guesses if guess.is_open]
    written = [guess.pieces[: guess.agreed] for guess in doubted]
    searched = iter(searcher.search([g.prompt for g in doubted], written) if doubted else ())
    results = []
    for guess, draft in zip(guesses, drafts, strict=True):
        known = sum(guess.scores[: guess.agreed])
        found = next(searched) if guess.is_open else [Decoded(guess.pieces, 0)]
        outputs = [Decoded(p, known + rest) for p, rest in found if len(p) <= guess.prompt.limit]
        lacks_draft = outputs and all(output.pieces != draft.pieces for output in outputs)
        results.append([*outputs, draft] if lacks_draft else outputs)
    return results


def _score(searcher: Searcher, guesses: Sequence[_Guess]) -> None:
    if guesses:
        scores = searcher.score([g.prompt for g in guesses], [g.pieces for g in guesses])
        for guess, own in zip(guesses, scores, strict=True):
            guess.scores = own
