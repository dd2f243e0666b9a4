"""Fine-tunes a writer by policy gradient, against a discriminator that learns alongside."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from gec_grpc.training.examples import NO_LABEL
from gec_grpc.training.loop import train_stage
from gec_grpc.training.methods.discriminator import Discriminator
from gec_grpc.training.methods.model import Model
from gec_grpc.training.methods.search import sample, until_end
from gec_grpc.training.methods.writer import State, Writer, rows_of
from gec_grpc.training.network import WEIGHTS_FILE
from gec_grpc.training.seq2seq.schedule import Material, Schedule

# The reward of an output that the discriminator cannot tell from a person's.
_BASELINE = 0.5
# Roll-outs from every symbol would cost ten times as much, so a part's symbols share a reward.
_PARTS = 4
_SPARE_SYMBOLS = 8
_DISCRIMINATOR_RATE = 1.5e-3


class Contest(nn.Module):
    """One loss for both players; each part of it reaches only one of them."""

    def __init__(
        self, writer: Writer, discriminator: Discriminator, roll_outs: int, policy_share: float
    ) -> None:
        super().__init__()
        self.writer, self.discriminator = writer, discriminator
        self._roll_outs, self._policy_share = roll_outs, policy_share

    def forward(self, batch: Mapping[str, Tensor], progress: float) -> Tensor:
        ids, mask, labels = batch["ids"], batch["mask"], batch["labels"]
        sources = [row[:length] for row, length in zip(ids.tolist(), mask.sum(1), strict=True)]
        state, limit = self.writer.read(ids, mask), labels.shape[1] + _SPARE_SYMBOLS
        drawn = sample(self.writer, state, labels[:, :0], limit)
        # Samples alone are too like people's work to learn from; the likeliest outputs are timid.
        best = sample(self.writer, state, labels[:, :0], limit, is_greedy=True)
        human, own, timid = (self._judge(sources, outputs) for outputs in (labels, drawn, best))
        # People's corrections weigh as much as the model's two kinds together.
        loss = nn.functional.softplus(torch.cat((-human, -human, own, timid))).mean()
        if not any(weight.requires_grad for weight in self.writer.parameters()):
            return loss
        rewards = self._rewards(sources, state, drawn, own.sigmoid(), limit)
        policy = (rewards - _BASELINE) * self.writer.log_probabilities(state, drawn)
        # With no likelihood beside it, the policy drifts away from the language.
        likelihood = self.writer.log_probabilities(state, labels)
        gain = self._policy_share * policy.sum() + (1 - self._policy_share) * likelihood.sum()
        return loss - gain / (labels != NO_LABEL).sum()

    def _judge(self, sources: list[list[int]], outputs: Tensor) -> Tensor:
        pairs = zip(sources, map(until_end, outputs.tolist()), strict=True)
        return self.discriminator.forward(sources, [self.writer.target(*pair) for pair in pairs])

    @torch.no_grad()
    def _rewards(
        self, sources: list[list[int]], state: State, drawn: Tensor, final: Tensor, limit: int
    ) -> Tensor:
        """For each symbol, the mean verdict on outputs that go on at random from its part."""
        rewards, step = final[:, None].repeat(1, drawn.shape[1]), -(-drawn.shape[1] // _PARTS)
        rows = torch.arange(len(drawn), device=drawn.device).repeat(self._roll_outs)
        copies = rows_of(state, rows)
        for cut in range(step, drawn.shape[1], step):
            rolled = sample(self.writer, copies, drawn[rows, :cut], limit)
            verdicts = self._judge(sources * self._roll_outs, rolled).sigmoid()
            rewards[:, cut - step : cut] = verdicts.view(self._roll_outs, -1).mean(0)[:, None]
        return rewards


@dataclass(frozen=True, kw_only=True)
class AdversarialRecipe(Schedule):
    start: Path
    roll_outs: int
    policy_share: float

    def digest(self, material: Material) -> str:
        weights = (self.start / WEIGHTS_FILE).read_bytes()
        return hashlib.sha256(super().digest(material).encode() + weights).hexdigest()[:12]

    def train(self, material: Material, work: Path) -> tuple[Model, float]:
        """The discriminator learns alone first, on its own draw of the sentences."""
        torch.manual_seed(self.seed)
        model = Model.load(self.start)
        judge = model.discriminator or Discriminator(model.tokenizer.get_vocab_size())
        contest = Contest(model.writer, judge, self.roll_outs, self.policy_share)
        learning = [weight for weight in model.writer.parameters() if weight.requires_grad]
        alone = replace(self, seed=self.seed + 1, learning_rate=_DISCRIMINATOR_RATE)
        seconds = 0.0
        for name, schedule in (("discriminator", alone), ("contest", self)):
            for weight in learning:
                weight.requires_grad_(schedule is self)
            stage = schedule.corrections(name, material, model.examples)
            stage = replace(stage, is_new=lambda weight: weight.startswith("discriminator."))
            seconds += train_stage(contest, stage, work)
        return replace(model, discriminator=judge), seconds
