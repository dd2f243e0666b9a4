"""Beam search and sampling with a writer."""

import math

import torch
from torch import Tensor

from gec_grpc.training.examples import NO_LABEL
from gec_grpc.training.methods.writer import BEGIN, END, State, Writer, rows_of

# An output this far below the best, in log-probability, is not worth finishing.
_HOPELESS = 5.0


def _next(writer: Writer, state: State, symbols: Tensor) -> tuple[Tensor, State]:
    """The log-probabilities of what follows each row."""
    is_last = torch.zeros_like(symbols, dtype=torch.bool)
    is_last[:, -1] = True
    logits, state = writer.advance(state, symbols, is_last)
    return logits.float().log_softmax(-1), state


def _draw(log_probabilities: Tensor) -> Tensor:
    """A search of the running sum is quicker than `multinomial`."""
    sums = log_probabilities.exp().cumsum(1)
    return torch.searchsorted(sums, (1 - torch.rand_like(sums[:, :1])) * sums[:, -1:])


def until_end(symbols: list[int]) -> list[int]:
    return symbols[: symbols.index(END)] if END in symbols else symbols


@torch.no_grad()
def beam_search(
    writer: Writer, ids: Tensor, mask: Tensor, beam: int, limit: int
) -> list[list[tuple[list[int], float]]]:
    """For each source, the outputs that end within the limit, and their log-probabilities."""
    sources, state = len(ids), writer.read(ids, mask)
    written, scores = ids.new_full((sources, 1), BEGIN), ids.new_zeros(sources, 1).float()
    # Only these rows have a state, and cost anything.
    is_live = written[:, 0] == BEGIN
    for _ in range(limit + 1):
        chances, state = _next(writer, state, written[is_live, -1:])
        gains = chances.new_full((len(written), beam), -math.inf)
        symbols = torch.full_like(gains, END, dtype=torch.long)
        gains[written[:, -1] == END, 0] = 0
        gains[is_live], symbols[is_live] = chances.topk(beam)
        first_rows = scores.shape[1] * torch.arange(sources).to(ids)[:, None]
        scores, best = (scores.view(-1, 1) + gains).view(sources, -1).topk(beam)
        rows = (first_rows + best // beam).flatten()
        chosen = symbols.view(sources, -1).gather(1, best)
        written = torch.cat((written[rows], chosen.view(-1, 1)), 1)
        goes_on = ((chosen != END) & (scores > scores[:, :1] - _HOPELESS)).flatten()
        if not goes_on.any():
            break
        state, is_live = rows_of(state, (is_live.cumsum(0) - 1)[rows[goes_on]]), goes_on
    finished = scores.masked_fill(chosen != END, -math.inf)
    outputs = written[:, 1:].unflatten(0, (sources, beam)).tolist()
    return [
        [(until_end(one), score) for one, score in zip(*own, strict=True) if score > -math.inf]
        for own in zip(outputs, finished.tolist(), strict=True)
    ]


@torch.no_grad()
def sample(
    writer: Writer, state: State, starts: Tensor, limit: int, *, is_greedy: bool = False
) -> Tensor:
    """Goes on from each row of `starts`. Both they and the result are padded labels."""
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
        symbols = chances.argmax(1, keepdim=True) if is_greedy else _draw(chances)
        written[rows, step] = symbols[:, 0]
        if not (goes_on := symbols[:, 0] != END).all():
            rows, symbols, state = rows[goes_on], symbols[goes_on], rows_of(state, goes_on)
    return written[:, : int((written != NO_LABEL).sum(1).max())]
