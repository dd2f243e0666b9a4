"""An edit decoder in the manner of RedPenNet (Didenko and Sameliuk, 2023).

For each edit it points at the start and then at the end of a span of the source, and writes the
replacement. A pointer is a symbol numbered after the pieces, and its logit is the score of the
decoder's attention to that place.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from rapidfuzz.distance import LCSseq
from torch import Tensor, nn

from gec_grpc.training.methods.writer import END, State, Writer

_MAX_STEPS = 512
# Pointers further than this from the last one are all alike.
_DISTANCES = 32


class EditDecoder(Writer):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        known = encoder.get_input_embeddings().weight.requires_grad_(False)
        self.piece_count, width = known.shape
        centred = known - known.mean(0)
        self.pieces = nn.Parameter(centred / centred.std() * width**-0.5)
        self.piece_bias = nn.Parameter(torch.zeros(self.piece_count))
        self.steps, self.roles = nn.Embedding(_MAX_STEPS, width), nn.Embedding(2, width)
        self.place = nn.Sequential(
            nn.LayerNorm(2 * width), nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, width)
        )
        self.decoder = nn.TransformerDecoderLayer(
            width, encoder.config.num_attention_heads, 2 * width, 0.0, "gelu", batch_first=True
        )
        self.query = nn.Linear(width, width + _DISTANCES)

    def symbols(self, source: Sequence[int], target: Sequence[int]) -> list[int]:
        symbols: list[int] = []
        start = written = 0
        for same in LCSseq.editops(source[1:-1], target).as_matching_blocks():
            if start < same.a or written < same.b:
                span = (self.piece_count + 1 + place for place in (start, same.a))
                symbols += (*span, *target[written : same.b])
            start, written = same.a + same.size, same.b + same.size
        return symbols

    def target(self, source: Sequence[int], symbols: Sequence[int]) -> list[int]:
        target: list[int] = []
        kept, is_open = 1, False
        for symbol in symbols:
            if symbol < self.piece_count:
                target.append(symbol)
                continue
            place = symbol - self.piece_count
            if not is_open:
                target += source[kept:place]
            kept, is_open = place, not is_open
        return [*target, *source[kept:-1]]

    def read(self, ids: Tensor, mask: Tensor) -> State:
        states = self.encoder(ids, mask).last_hidden_state
        # A span's edge lies between two pieces.
        previous = torch.cat((states[:, :1], states[:, :-1]), 1)
        places = self.place(torch.cat((previous, states), -1))
        return ids[:, :0], places, mask == 0

    def advance(self, state: State, symbols: Tensor, wanted: Tensor) -> tuple[Tensor, State]:
        before, places, is_padding = state
        written, width = torch.cat((before, symbols), 1), places.shape[-1]
        is_pointer = written >= self.piece_count
        # Pointers only move on, so the greatest is the latest.
        last = (written - self.piece_count).clamp(min=0).cummax(1).values
        is_open = is_pointer.cumsum(1) % 2 == 1
        pieces = nn.functional.embedding(written.masked_fill(is_pointer, END), self.pieces)
        inputs = places.take_along_dim(last[..., None], 1) + pieces * width**0.5 / 2
        inputs = inputs + (self.roles(is_open.long()) + self.steps.weight[: written.shape[1]]) / 2
        future = nn.Transformer.generate_square_subsequent_mask(written.shape[1], written.device)
        outputs = self.decoder(inputs, places, future, memory_key_padding_mask=is_padding)
        new = slice(before.shape[1], None)
        outputs, last, is_open = outputs[:, new], last[:, new, None], is_open[:, new, None]

        queries, nearness = self.query(outputs).split((width, _DISTANCES), -1)
        distances = torch.arange(places.shape[1], device=last.device) - last
        pointers = queries @ places.mT / width**0.5
        pointers = pointers + nearness.gather(-1, distances.clamp(0, _DISTANCES - 1))
        # An end may fall on its start, but a start comes after the last end.
        is_barred = (distances < 1 - is_open.long()) | is_padding[:, None]
        is_end = torch.arange(self.piece_count, device=last.device) == END
        is_unplaced = is_open[wanted] | ((last[wanted] == 0) & ~is_end)
        words = nn.functional.linear(outputs[wanted], self.pieces, self.piece_bias)
        logits = (
            words.masked_fill(is_unplaced, -math.inf),
            pointers.masked_fill(is_barred, -math.inf)[wanted],
        )
        return torch.cat(logits, -1), (written, places, is_padding)
