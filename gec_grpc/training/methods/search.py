"""Beam search and sampling with a writer."""

import math

import torch
from torch import Tensor

from gec_grpc.training.examples import NO_LABEL
from gec_grpc.training.methods.writer import BEGIN, END, State, Writer, rows_of

# An output this far below a finished one, in log-probability, is not worth finishing.
_HOPELESS = 7.0


def _next(writer: Writer, state: State, symbols: Tensor) -> tuple[Tensor, State]:
    """The log-probabilities of what follows each row."""
    is_last = torch.zeros_like(symbols, dtype=torch.bool)
    is_last[:, -1] = True
    logits, state = writer.advance(state, symbols, is_last)
    return logits.float().log_softmax(-1), state


def until_end(symbols: list[int]) -> list[int]:
    return symbols[: symbols.index(END)] if END in symbols else symbols


@torch.no_grad()
def beam_search(
    writer: Writer, ids: Tensor, mask: Tensor, beam: int, limit: int
) -> list[list[tuple[list[int], float]]]:
    """For each source, the outputs that end within the limit, and their log-probabilities."""
    sources, state = len(ids), writer.read(ids, mask)
    written, scores = ids.new_full((sources, 1), BEGIN), ids.new_zeros(sources, 1).float()
    for _ in range(limit + 1):
        # A short source may allow fewer outputs than the beam holds.
        is_done = (written[:, -1] == END) | scores.flatten().isinf()
        chances, state = _next(writer, state, written[:, -1:])
        chances[is_done] = -math.inf
        chances[is_done, END] = 0
        count, width = chances.shape[1], scores.shape[1]
        scores, best = (scores.view(-1, 1) + chances).view(sources, -1).topk(beam)
        rows = (best // count + width * torch.arange(sources).to(ids)[:, None]).flatten()
        written = torch.cat((written[rows], (best % count).view(-1, 1)), 1)
        is_open = written[:, -1].view_as(scores) != END
        finished = scores.masked_fill(is_open, -math.inf)
        if not (is_open & (scores > finished.amax(1, keepdim=True) - _HOPELESS)).any():
            break
        state = rows_of(state, rows)
    outputs = written[:, 1:].unflatten(0, (sources, beam)).tolist()
    return [
        [(until_end(one), score) for one, score in zip(*own, strict=True) if score > -math.inf]
        for own in zip(outputs, finished.tolist(), strict=True)
    ]


@torch.no_grad()
def sample(writer: Writer, state: State, starts: Tensor, limit: int) -> Tensor:
    """Goes on at random from each row of `starts`. Both they and the result are padded labels."""
    written = starts.new_full((len(starts), limit), NO_LABEL)
    written[:, : starts.shape[1]] = starts
    rows = (starts != END).all(1).nonzero()[:, 0]
    state, symbols = (
        rows_of(state, rows),
        torch.nn.functional.pad(starts[rows], (1, 0), value=BEGIN),
    )
    for step in range(starts.shape[1], limit):
        if not len(rows):
            break
        chances, state = _next(writer, state, symbols)
        # A search of the running sum is many times quicker than `multinomial`.
        sums = chances.exp().cumsum(1)
        symbols = torch.searchsorted(sums, (1 - torch.rand_like(sums[:, :1])) * sums[:, -1:])
        written[rows, step] = symbols[:, 0]
        if not (goes_on := symbols[:, 0] != END).all():
            rows, symbols, state = rows[goes_on], symbols[goes_on], rows_of(state, goes_on)
    return written[:, : int((written != NO_LABEL).sum(1).max())]
