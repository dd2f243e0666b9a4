"""What a stage of training minimises: the loss on labels, or the distance from a teacher."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_grpc.training.examples import NO_LABEL
from gec_grpc.training.network import TaggerNetwork
from gec_grpc.training.teachers import Teach

_WEIGHTS = {"word": 1.0, "gap": 1.0, "detection": 0.5, "arc": 0.1, "relation": 0.05}
_HINT_WEIGHT = 0.3


class Supervision(nn.Module):
    def __init__(self, network: TaggerNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Mapping[str, Tensor], progress: float) -> Tensor:
        outputs = self.network(batch)
        losses = [
            weight
            * functional.cross_entropy(
                outputs[head].flatten(0, 1),
                batch[head].flatten(),
                ignore_index=NO_LABEL,
                reduction="sum",
            )
            for head, weight in _WEIGHTS.items()
            if head in batch
        ]
        if "inflection" in batch:
            # Any slot that holds the right form is right.
            chances = outputs["inflection"].log_softmax(dim=-1)
            bits = 1 << torch.arange(chances.shape[-1], device=chances.device)
            right = (batch["inflection"][..., None] & bits) != 0
            any_right = chances.masked_fill(~right, -1e4).logsumexp(dim=-1)
            losses.append(-(any_right * right.any(dim=-1)).sum())
        return torch.stack(losses).sum() / batch["anchors"].count_nonzero()


class Distillation(nn.Module):
    """Hidden states and softened answers guide the start; the end matches the answers alone."""

    def __init__(self, network: TaggerNetwork, teach: Teach, width: int, inflect_tag: int) -> None:
        super().__init__()
        self.network = network
        self.widen = nn.Linear(network.entries.embedding_dim, width)
        self._teach = teach
        self._inflect_tag = inflect_tag

    def forward(self, batch: Mapping[str, Tensor], progress: float) -> Tensor:
        taught, outputs = self._teach(batch), self.network(batch)
        rows = batch["anchors"][:, 1:] != 0
        tokens = functional.pad(rows[:, 1:], (0, 1))
        heat = 2 - progress

        def distance(head: str) -> Tensor:
            own, wanted = ((o[head] / heat).log_softmax(dim=-1) for o in (outputs, taught))
            return functional.kl_div(own, wanted, reduction="none", log_target=True).sum(dim=-1)

        losses = [
            weight * distance(head) * (rows if head == "gap" else tokens)
            for head, weight in _WEIGHTS.items()
            if head in outputs
        ]
        # The slot matters only as far as the word may need inflecting.
        needed = (taught["word"] / heat).softmax(dim=-1)[..., self._inflect_tag]
        losses.append(distance("inflection") * needed * tokens)
        misfit = self.widen(outputs["states"]) - _standardised(taught["hints"].float(), rows)
        losses.append(_HINT_WEIGHT * (1 - progress) * misfit.square().mean(dim=-1) * rows)
        return torch.stack(losses).sum() / rows.sum()


def _standardised(states: Tensor, rows: Tensor) -> Tensor:
    """A few of XLM-R's dimensions are huge, and would drown the rest."""
    shares = (rows / rows.sum())[..., None]
    centred = states - (states * shares).sum(dim=(0, 1))
    return centred * ((centred.square() * shares).sum(dim=(0, 1)) + 1e-4).rsqrt()
