"""The tagger in torch: an encoder, and its heads."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from gec_grpc.backends.interface import TAG_HEADS
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import Vocabulary

WEIGHTS_FILE = "weights.pt"
_TRUNK_SIZE = 256
_ARC_SIZE = 128
_KEEP_BIAS = 7.0
# The top of a fine-tuned encoder holds little but its answers; this deep, it holds the grammar.
_HINT_DEPTH = 0.75


def save_whole(state: Mapping[str, Any], path: Path) -> None:
    """A run that is killed leaves the old file, never half of a new one."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


class TaggerNetwork(nn.Module):
    membership: Tensor

    def __init__(self, encoder: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.encoder = encoder
        encoder.embeddings.word_embeddings = None
        size = encoder.config.hidden_size
        self.entries = nn.Embedding(len(vocabulary), size)

        # A token type is the sum of its features, so rare types learn from common ones.
        sets = [features.split() for features in vocabulary.types]
        columns = {name: i for i, name in enumerate(sorted(set().union(*sets)))}
        self.register_buffer("membership", torch.zeros(len(sets), len(columns)), persistent=False)
        cells = [(row, columns[name]) for row, names in enumerate(sets) for name in names]
        self.membership[tuple(torch.tensor(cells).T)] = 1
        self.features = nn.Parameter(torch.zeros(len(columns), size))

        counts = (*map(len, (vocabulary.word_tags, vocabulary.gap_tags, vocabulary.slots)), 3)
        heads = {
            f"{name}_head": nn.Linear(_TRUNK_SIZE, count)
            for name, count in zip(TAG_HEADS, counts, strict=True)
        }
        if vocabulary.relations:
            heads["relation_head"] = nn.Linear(size, len(vocabulary.relations))
            heads |= {name: nn.Linear(size, _ARC_SIZE) for name in ("dependent", "governor")}
        self.heads = nn.ModuleDict({"trunk": nn.Linear(2 * size, _TRUNK_SIZE), **heads})
        with torch.no_grad():
            heads["word_head"].bias[0] = heads["gap_head"].bias[0] = _KEEP_BIAS
            heads["detection_head"].bias[tags.RIGHT] = _KEEP_BIAS / 2

    def forward(self, batch: Mapping[str, Tensor], prefix: str = "") -> dict[str, Tensor]:
        """Each head's logits, and hidden states, with a row for each token and one for the end."""
        ids, types, anchors, mask = (batch[prefix + n] for n in ("ids", "types", "anchors", "mask"))
        embedded = self.entries(ids) + self.membership[types] @ self.features
        layers = self.encoder(
            inputs_embeds=embedded, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        return self.read(layers, anchors)

    def read(self, layers: Sequence[Tensor], anchors: Tensor) -> dict[str, Tensor]:
        """The outputs, given the hidden states of the encoder's layers."""
        places = anchors[..., None].expand(-1, -1, layers[-1].shape[-1])
        states = layers[-1].gather(1, places)
        own = states[:, 1:]
        outputs = {
            "states": own,
            "hints": layers[round(_HINT_DEPTH * (len(layers) - 1))].gather(1, places)[:, 1:],
        }
        hidden = self.heads["trunk"](torch.cat((states[:, :-1], own), dim=-1)).relu()
        # Confidences come from these logits, and bfloat16 is too coarse for them.
        with torch.autocast(hidden.device.type, enabled=False):
            outputs |= {name: self.heads[f"{name}_head"](hidden.float()) for name in TAG_HEADS}
        if "relation_head" in self.heads:
            outputs["relation"] = self.heads["relation_head"](own).float()
            governors = self.heads["governor"](states[:, :-1])
            arcs = (self.heads["dependent"](own) @ governors.mT).float() / _ARC_SIZE**0.5
            outputs["arc"] = arcs.masked_fill(anchors[:, None, 1:] == 0, -1e4)
        return outputs

    def save(self, folder: Path) -> None:
        self.encoder.config.save_pretrained(folder)
        save_whole(self.state_dict(), folder / WEIGHTS_FILE)

    @classmethod
    def load(cls, folder: Path, vocabulary: Vocabulary) -> TaggerNetwork:
        config = AutoConfig.from_pretrained(folder, vocab_size=2)
        # On a CPU, the fused attention's backward pass doubles the time of a step.
        attention = "sdpa" if torch.cuda.is_available() else "eager"
        encoder = AutoModel.from_config(
            config, add_pooling_layer=False, attn_implementation=attention
        )
        network = cls(encoder, vocabulary)
        network.load_state_dict(torch.load(folder / WEIGHTS_FILE, map_location="cpu"))
        return network
