"""Makes a trained encoder faster, by removing the feed-forward units that it misses least."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from gec_grpc.errors import ConfigError
from gec_grpc.training.examples import Batch
from gec_grpc.training.loop import on_device
from gec_grpc.training.network import TaggerNetwork

# Added to each unit's variance, as a share of the mean, since some units are dead or alike.
_DAMPING = 1e-3


@torch.no_grad()
def narrow(network: TaggerNetwork, units: int, batches: Iterable[Batch]) -> None:
    """The units that stay take over the work that the rest did on `batches`."""
    if units > (present := network.encoder.config.intermediate_size):
        raise ConfigError(f"cannot narrow {present} feed-forward units to {units}")
    layers = network.encoder.encoder.layer
    seen: dict[nn.Module, list[Tensor]] = {layer.intermediate: [] for layer in layers}

    def record(module: nn.Module, _: Any, activations: Tensor) -> None:
        seen[module].append(activations[batch["mask"] == 1])

    hooks = [module.register_forward_hook(record) for module in seen]
    for arrays in batches:
        batch = on_device(arrays, network.features.device)
        network(batch)
    for hook, layer in zip(hooks, layers, strict=True):
        hook.remove()
        activations = torch.cat(seen.pop(layer.intermediate))
        _remove_units(layer.intermediate.dense, layer.output.dense, activations, units)
    network.encoder.config.intermediate_size = units


def _remove_units(inner: nn.Linear, outer: nn.Linear, activations: Tensor, units: int) -> None:
    """Optimal Brain Surgeon (Hassibi and Stork, 1992), a whole unit at a time."""
    covariance = activations.T.cov().double()
    variances = covariance.diagonal()
    variances += _DAMPING * variances.mean()
    inverse, weights = covariance.inverse(), outer.weight.double()
    kept = torch.ones_like(variances, dtype=torch.bool)
    for _ in range(len(kept) - units):
        losses = weights.square().sum(dim=0) / inverse.diagonal()
        unit = losses.masked_fill(~kept, torch.inf).argmin()
        shares = inverse[unit] / inverse[unit, unit]
        weights.addr_(weights[:, unit].clone(), shares, alpha=-1)
        inverse.addr_(inverse[:, unit].clone(), shares, alpha=-1)
        kept[unit] = False
    outer.bias.add_((outer.weight - weights.float()) @ activations.mean(dim=0))
    outer.weight = nn.Parameter(weights[:, kept].float())
    inner.weight, inner.bias = nn.Parameter(inner.weight[kept]), nn.Parameter(inner.bias[kept])
    inner.out_features = outer.in_features = units
