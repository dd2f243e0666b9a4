"""Tells people's corrections from a model's, as in Wu et al. (2018)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from gec_grpc.training.methods.writer import BEGIN, END, padded

_WIDTH = 16
_FILTERS = 24


class Discriminator(nn.Module):
    """A CNN over a grid with a cell for each piece of the source and each of the correction."""

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(pieces, _WIDTH)
        self.convolutions = nn.ModuleList(
            nn.Conv2d(channels, _FILTERS, 3, padding=1) for channels in (3 * _WIDTH, _FILTERS)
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
        # The product shows where the two match, which a convolution could not work out.
        grid = torch.cat((old, new, old * new), -1).permute(0, 3, 1, 2) * is_real
        for convolution in self.convolutions:
            grid, is_real = (
                nn.functional.max_pool2d(cells, 2, ceil_mode=True)
                for cells in (convolution(grid).relu() * is_real, is_real)
            )
        verdicts: Tensor = self.verdict(grid.amax((2, 3)))
        return verdicts[:, 0].float()
