"""CTranslate2's ways to run a decoder, with nothing cut and no score scaled by length."""

from collections.abc import Sequence
from typing import Any

from gec_grpc.backends.interface import Decoded, Prompt

_EXACT = {
    "max_input_length": 0,
    "min_decoding_length": 0,
    "length_penalty": 0,
    "return_scores": True,
    "return_end_token": True,
}


class Searcher:
    """In each method, `written` has each prompt's pieces so far, after its start."""

    def __init__(self, translator: Any, end: str) -> None:
        self.translator = translator
        self.end = end

    def score(self, prompts: Sequence[Prompt], written: Sequence[list[str]]) -> list[list[float]]:
        """The log-probability of each piece, and of the end after them, in one parallel pass."""
        targets = [p.start + pieces for p, pieces in zip(prompts, written, strict=True)]
        scored = self.translator.score_batch(
            [prompt.source for prompt in prompts], targets, max_input_length=0
        )
        return [one.log_probs[len(p.start) :] for p, one in zip(prompts, scored, strict=True)]

    def search(
        self, prompts: Sequence[Prompt], written: Sequence[list[str]]
    ) -> list[list[Decoded]]:
        """Beam search to the end. The scores leave out what was written already."""
        results = self.translator.translate_batch(
            [prompt.source for prompt in prompts],
            [p.start + pieces or None for p, pieces in zip(prompts, written, strict=True)],
            beam_size=prompts[0].beam,
            num_hypotheses=prompts[0].beam,
            max_decoding_length=max(len(prompt.start) + prompt.limit + 1 for prompt in prompts),
            **_EXACT,
        )
        return [
            [
                Decoded(pieces[len(prompt.start) : -1], score)
                for pieces, score in zip(result.hypotheses, result.scores, strict=True)
                if pieces[-1:] == [self.end] and len(pieces) - len(prompt.start) <= prompt.limit + 1
            ]
            for prompt, result in zip(prompts, results, strict=True)
        ]

    def guess_ahead(self, prompt: Prompt, written: list[str], count: int) -> list[str]:
        """The next few pieces. Only this mode reads a prefix in one pass, but it scores T5's
        next pieces wrongly after that, so they are no more than a guess."""
        prefix = prompt.start + written
        (result,) = self.translator.translate_batch(
            [prompt.source],
            [prefix or None],
            beam_size=1,
            return_alternatives=bool(prefix),
            max_decoding_length=len(prefix) + count,
            # It never offers the end symbol first, unless told that another one ends.
            end_token="<pad>",
            **_EXACT,
        )
        return [*result.hypotheses[0][len(prefix) :]]
