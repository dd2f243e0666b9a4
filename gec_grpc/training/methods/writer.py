"""What the methods' networks share: each writes a correction a symbol at a time."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from gec_grpc.training.examples import NO_LABEL

# XLM-R's own order, which pruning keeps. A source is framed by both; an output stops at END.
BEGIN, END = 0, 2
# Each tensor has a row for each output that is being written.
State = tuple[Tensor, ...]


class Writer(nn.Module, ABC):
    @abstractmethod
    def read(self, ids: Tensor, mask: Tensor) -> State: ...

    @abstractmethod
    def advance(self, state: State, symbols: Tensor, wanted: Tensor) -> tuple[Tensor, State]:
        """A row of logits for what follows each wanted symbol, and the state after the last."""

    def symbols(self, source: Sequence[int], target: Sequence[int]) -> Sequence[int]:
        """What to write so as to give these pieces. Neither they nor the result has END."""
        return target

    def target(self, source: Sequence[int], symbols: Sequence[int]) -> Sequence[int]:
        """The reverse of `symbols`."""
        return symbols

    def log_probabilities(self, state: State, labels: Tensor) -> Tensor:
        """Of each label, given those before it; 0 for padding."""
        before = nn.functional.pad(labels[:, :-1], (1, 0), value=BEGIN)
        is_real = labels != NO_LABEL
        logits, _ = self.advance(state, before.masked_fill(before == NO_LABEL, END), is_real)
        losses = nn.functional.cross_entropy(logits.float(), labels[is_real], reduction="none")
        return losses.new_zeros(labels.shape).masked_scatter(is_real, -losses)

    def forward(self, batch: Mapping[str, Tensor], progress: float) -> Tensor:
        """The loss of maximum likelihood."""
        labels = batch["labels"]
        likelihoods = self.log_probabilities(self.read(batch["ids"], batch["mask"]), labels)
        return -likelihoods.sum() / (labels != NO_LABEL).sum()


def padded(
    rows: Sequence[Sequence[int]], device: torch.device | None = None
) -> tuple[Tensor, Tensor]:
    """Ids, and the mask of the real ones."""
    tensors = [torch.tensor(row) for row in rows]
    ids = nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=-1).to(device)
    return ids.clamp(min=0), (ids >= 0).long()


def rows_of(state: State, rows: Tensor) -> State:
    return tuple(part[rows] for part in state)
