"""Makes a trained encoder faster, by removing the feed-forward units that it misses least."""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor, nn

from gec_grpc.errors import ConfigError
from gec_grpc.training.examples import Batch
from gec_grpc.training.loop import on_device
from gec_grpc.training.network import TaggerNetwork

# Added to each unit's variance, as a share of the mean, since some units are dead or alike.
_DAMPING = 1e-3


def narrow(network: TaggerNetwork, units: int, batches: Iterable[Batch]) -> None:
    parts = [(one.intermediate.dense, one.output.dense) for one in network.encoder.encoder.layer]
    inputs = (on_device(batch, network.features.device) for batch in batches)
    narrow_layers(parts, units, inputs, network)
    network.encoder.config.intermediate_size = units


@torch.no_grad()
def narrow_layers(
    layers: Sequence[tuple[nn.Linear, nn.Linear]],
    units: int,
    batches: Iterable[dict[str, Tensor]],
    run: Callable[[dict[str, Tensor]], object],
) -> None:
    """The units that stay take over the work that the rest did on `batches`."""
    if units > (present := layers[0][0].out_features):
        raise ConfigError(f"cannot narrow {present} feed-forward units to {units}")
    seen: dict[nn.Module, list[Tensor]] = {outer: [] for _, outer in layers}

    def record(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen[module].append(inputs[0][batch["mask"] == 1])

    hooks = [module.register_forward_pre_hook(record) for module in seen]
    for batch in batches:
        run(batch)
    for hook, (inner, outer) in zip(hooks, layers, strict=True):
        hook.remove()
        _remove_units(inner, outer, torch.cat(seen.pop(outer)), units)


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
