"""Projects a trained tagger onto fewer dimensions, as the start of a student."""

from collections.abc import Iterable
from copy import deepcopy

import torch
from torch import Tensor, nn
from transformers import AutoModel

from gec_grpc.errors import ConfigError
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.training.examples import Batch
from gec_grpc.training.loop import on_device
from gec_grpc.training.network import TaggerNetwork

# Added to each input's variance, as a share of the mean, since some are dead or alike.
_DAMPING = 1e-3
# The rows that went into each module, and those that came out, by its name.
_Traffic = dict[str, tuple[Tensor, Tensor]]


@torch.no_grad()
def slim(
    wide: TaggerNetwork, vocabulary: Vocabulary, width: int, batches: Iterable[Batch]
) -> TaggerNetwork:
    """It keeps the principal components of the hidden states, and the liveliest attention heads.
    Each module is then fitted to do in that space what it did on `batches`."""
    config = deepcopy(wide.encoder.config)
    head_size = config.hidden_size // config.num_attention_heads
    if width > config.hidden_size or width % head_size:
        raise ConfigError(f"--width must be a multiple of {head_size}, up to {config.hidden_size}")
    config.hidden_size, config.num_attention_heads = width, width // head_size
    network = TaggerNetwork(AutoModel.from_config(config, add_pooling_layer=False), vocabulary)

    traffic = _watch(wide, batches)
    states = (rows for name, (_, rows) in traffic.items() if name.endswith("LayerNorm"))
    covariance = torch.stack([rows.T.cov() / rows.var(dim=0).mean() for rows in states]).sum(dim=0)
    basis = torch.linalg.eigh(covariance).eigenvectors[:, -width:]

    def liveliest_heads(name: str) -> Tensor:
        mixed, _ = traffic[f"{name.partition('.attention.')[0]}.attention.output.dense"]
        spread = mixed.var(dim=0).view(-1, head_size).sum(dim=1)
        columns = torch.eye(len(basis)).view(len(basis), -1, head_size)
        return columns[:, spread.topk(width // head_size).indices].flatten(1)

    for name, (inputs, outputs) in traffic.items():
        module = network.get_submodule(name)
        if isinstance(module, nn.LayerNorm):
            _fit_norm(module, inputs @ basis, outputs @ basis)
        elif ".attention.self." in name:
            _fit_linear(module, inputs @ basis, outputs @ liveliest_heads(name))
        elif name.endswith("attention.output.dense"):
            _fit_linear(module, inputs @ liveliest_heads(name), outputs @ basis)
        elif name.endswith("output.dense"):
            _fit_linear(module, inputs, outputs @ basis)
        elif name.endswith(("word_head", "gap_head", "inflection_head", "detection_head")):
            module.load_state_dict(wide.get_submodule(name).state_dict())
        else:
            # The trunk reads two states side by side.
            _fit_linear(module, (inputs.unflatten(1, (-1, len(basis))) @ basis).flatten(1), outputs)
    for name, table in network.named_parameters():
        if name in ("entries.weight", "features") or name.endswith("_embeddings.weight"):
            table.copy_(wide.get_parameter(name) @ basis)
    return network


def _watch(network: TaggerNetwork, batches: Iterable[Batch]) -> _Traffic:
    names = {m: name for name, m in network.named_modules() if type(m) in (nn.Linear, nn.LayerNorm)}
    seen: dict[nn.Module, list[tuple[Tensor, Tensor]]] = {module: [] for module in names}

    def record(module: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        is_head = names[module].startswith("heads.")
        rows = batch["anchors"][:, 1:] != 0 if is_head else batch["mask"] == 1
        seen[module].append((inputs[0][rows], output[rows]))

    hooks = [module.register_forward_hook(record) for module in names]
    for arrays in batches:
        network(batch := on_device(arrays, network.features.device))
    for hook in hooks:
        hook.remove()
    return {
        names[module]: (torch.cat([i for i, _ in pairs]), torch.cat([o for _, o in pairs]))
        for module, pairs in seen.items()
    }


def _fit_linear(linear: nn.Module, inputs: Tensor, outputs: Tensor) -> None:
    centred = inputs - inputs.mean(dim=0)
    covariance = centred.T @ centred
    covariance.diagonal().add_(_DAMPING * covariance.diagonal().mean())
    weight = torch.linalg.solve(covariance, centred.T @ outputs)
    bias = outputs.mean(dim=0) - inputs.mean(dim=0) @ weight
    linear.load_state_dict({"weight": weight.T, "bias": bias})


def _fit_norm(norm: nn.LayerNorm, inputs: Tensor, outputs: Tensor) -> None:
    normal = nn.functional.layer_norm(inputs, inputs.shape[1:])
    norm.weight.copy_(outputs.std(dim=0) / normal.std(dim=0))
    norm.bias.copy_(outputs.mean(dim=0) - normal.mean(dim=0) * norm.weight)
