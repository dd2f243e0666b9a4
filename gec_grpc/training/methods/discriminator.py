"""Tells people's corrections from a model's, as in Wu et al. (2018)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from gec_grpc.training.methods.writer import BEGIN, END, padded

_WIDTH = 16
_FILTERS = 24
_MATCH = 4.0


class Discriminator(nn.Module):
    """A CNN over a grid with a cell for each piece of the source and each of the correction."""

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(pieces, _WIDTH)
        nn.init.normal_(self.pieces.weight, std=0.05)
        self.convolutions = nn.ModuleList(
            nn.Conv2d(channels, _FILTERS, 3, padding=1) for channels in (2 * _WIDTH + 1, _FILTERS)
        )
        self.verdict = nn.Sequential(
            nn.Linear(_FILTERS, _FILTERS), nn.ReLU(), nn.Linear(_FILTERS, 1)
        )

    def forward(self, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]) -> Tensor:
        """The log-odds that a person wrote each target."""
        device = self.pieces.weight.device
        down, is_down = padded(sources, device)
        across, is_across = padded([(BEGIN, *target, END) for target in targets], device)
        old, new = torch.broadcast_tensors(
            self.pieces(down)[:, :, None], self.pieces(across)[:, None]
        )
        is_real = (is_down[:, None, :, None] * is_across[:, None, None]).float()
        # A convolution would be slow to work out where the two match, so each cell says so.
        is_same = (down[:, :, None] == across[:, None])[..., None]
        grid = torch.cat((old, new, _MATCH * is_same), -1).permute(0, 3, 1, 2) * is_real
        for convolution in self.convolutions:
            grid, is_real = (
                nn.functional.max_pool2d(cells, 2, ceil_mode=True)
                for cells in (convolution(grid).relu() * is_real, is_real)
            )
        # Each stretch of the correction adds its own evidence.
        verdicts: Tensor = self.verdict(grid.amax(2).mT)
        return (verdicts[..., 0].float() * is_real[:, 0, 0]).sum(1)
