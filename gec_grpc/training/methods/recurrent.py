"""An LSTM encoder-decoder, with or without the global attention of Luong et al. (2015)."""

import math
from typing import Literal

import torch
from torch import Tensor, nn

from gec_grpc.training.methods.writer import State, Writer

Attention = Literal["none", "dot", "general", "concat"]
_ENCODER_LAYERS = 2


def _run(lstm: nn.LSTM, inputs: Tensor, *state: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
    """In float32 whatever the rest uses, since a cell adds up the rounding of every step."""
    start = tuple(part[None].float().contiguous() for part in state)
    with torch.autocast(inputs.device.type, enabled=False):
        outputs, (hidden, cell) = lstm(inputs.float(), start or None)
    return outputs, (hidden[0], cell[0])


class _BothWays(nn.Module):
    """Packing would hide the padding from a bidirectional LSTM too, but it loses the CPU's fused
    kernel."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.onward, self.back = (nn.LSTM(width, width // 2, batch_first=True) for _ in range(2))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        places = torch.arange(inputs.shape[1], device=inputs.device)
        mirror = ((lengths[:, None] - 1 - places) % len(places))[..., None]
        back = _run(self.back, inputs.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        return torch.cat((_run(self.onward, inputs)[0], back), -1)


class Recurrent(Writer):
    """It has no input feeding, which would cost the fused kernel as well."""

    def __init__(self, pieces: int, width: int, attention: Attention) -> None:
        super().__init__()
        self.attention = attention
        self.pieces = nn.Embedding(pieces, width)
        nn.init.normal_(self.pieces.weight, std=width**-0.5)
        self.encoder = nn.ModuleList(_BothWays(width) for _ in range(_ENCODER_LAYERS))
        self.bridge = nn.Linear(2 * width, 2 * width)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.key: nn.Module = nn.Identity()
        if attention == "general":
            self.key = nn.Linear(width, width, bias=False)
        elif attention == "concat":
            # It is computed for each pair of places, so it is narrow.
            narrow = math.ceil(width / 4)
            self.key, self.query = nn.Linear(width, narrow, bias=False), nn.Linear(width, narrow)
            self.score = nn.Linear(narrow, 1, bias=False)
        self.combine = nn.Linear(width if attention == "none" else 2 * width, width)
        self.piece_bias = nn.Parameter(torch.zeros(pieces))

    def read(self, ids: Tensor, mask: Tensor) -> State:
        states, lengths = self._embed(ids), mask.sum(1)
        for layer in self.encoder:
            # The pieces show through, so copying them is quick to learn.
            states = states + layer(states, lengths)
        ends = torch.cat((states[:, 0], states[torch.arange(len(ids)), lengths - 1]), -1)
        hidden, cell = self.bridge(ends).chunk(2, -1)
        return hidden.tanh(), cell, states, self.key(states), mask == 0

    def advance(self, state: State, symbols: Tensor, wanted: Tensor) -> tuple[Tensor, State]:
        hidden, cell, states, keys, is_padding = state
        outputs, memory = _run(self.decoder, self._embed(symbols), hidden, cell)
        if self.attention != "none":
            scores = self._scores(outputs, keys).masked_fill(is_padding[:, None], -math.inf)
            outputs = torch.cat((scores.softmax(-1) @ states, outputs), -1)
        # The output layer is the embeddings.
        logits = nn.functional.linear(
            self.combine(outputs[wanted]).tanh(), self.pieces.weight, self.piece_bias
        )
        return logits, (*memory, *state[2:])

    def _embed(self, ids: Tensor) -> Tensor:
        return self.pieces.forward(ids) * math.sqrt(self.pieces.embedding_dim) / 2

    def _scores(self, outputs: Tensor, keys: Tensor) -> Tensor:
        if self.attention != "concat":
            # Unscaled, the softmax soon saturates, and a wrong alignment gets no gradient.
            return outputs @ keys.mT * 2 / math.sqrt(keys.shape[-1])
        scores: Tensor = self.score((self.query(outputs)[:, :, None] + keys[:, None]).tanh_())
        return scores[..., 0]
