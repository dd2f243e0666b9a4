"""Fits the few weights of a small model."""

from collections.abc import Callable

import torch

_WEIGHT_DECAY = 0.3


def minimise(loss: Callable[[torch.Tensor], torch.Tensor], size: int) -> list[float]:
    weights = torch.zeros(size, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=500, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        total = loss(weights) + _WEIGHT_DECAY * weights.square().sum()
        total.backward()
        return total

    optimizer.step(step)
    return [round(weight, 3) for weight in weights.tolist()]
