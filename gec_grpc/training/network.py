"""The tagger in torch: the lower layers of a pretrained encoder, and two heads."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils.hub import cached_file

from gec_grpc.tagging.vocabulary import WORD_START, Vocabulary
from gec_grpc.training.data import Example
from gec_grpc.training.vocabulary import SPELLINGS_FILE

_HEAD_SIZE = 256
_KEEP_BIAS = 7.0
_NO_LABEL = -100


def base_pieces(base: str) -> Path:
    return Path(str(cached_file(base, "sentencepiece.bpe.model")))


class TaggerNetwork(nn.Module):
    membership: Tensor

    def __init__(self, base: str, layers: int, vocabulary: Vocabulary, folder: Path) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            base,
            num_hidden_layers=layers,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        size = self.encoder.config.hidden_size
        pretrained = self.encoder.embeddings.word_embeddings.weight.detach()
        self.entries = nn.Embedding.from_pretrained(
            _initial_entries(base, pretrained, vocabulary, folder), freeze=False, sparse=True
        )
        self.encoder.embeddings.word_embeddings = None

        # A token type is the sum of its features, so rare types learn from common ones.
        names = sorted({name for features in vocabulary.types for name in features.split()})
        sets = [set(features.split()) for features in vocabulary.types]
        membership = torch.tensor([[name in features for name in names] for features in sets])
        self.register_buffer("membership", membership.float(), persistent=False)
        self.features = nn.Parameter(torch.randn(len(names), size) * pretrained.std() * 0.05)

        self.trunk = nn.Linear(2 * size, _HEAD_SIZE)
        self.word_head = nn.Linear(_HEAD_SIZE, len(vocabulary.word_tags))
        self.gap_head = nn.Linear(_HEAD_SIZE, len(vocabulary.gap_tags))
        with torch.no_grad():
            self.word_head.bias[0] = self.gap_head.bias[0] = _KEEP_BIAS

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor, anchors: Tensor) -> list[Tensor]:
        """Logits for each token and for the gap before it; the last row is the end symbol."""
        embedded = self.entries(ids) + self.membership[types] @ self.features
        states = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        states = states.gather(1, anchors[..., None].expand(-1, -1, states.shape[-1]))
        hidden = self.trunk(torch.cat((states[:, :-1], states[:, 1:]), dim=-1)).relu()
        # Confidences come from these logits, and bfloat16 is too coarse for them.
        with torch.autocast(hidden.device.type, enabled=False):
            return [self.word_head(hidden.float()), self.gap_head(hidden.float())]

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """Summed cross-entropy of both heads."""

        def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
            width = max(map(len, rows))
            padded_rows = [[*row, *[filler] * (width - len(row))] for row in rows]
            return torch.tensor(padded_rows, device=self.features.device)

        ids, types, anchors = zip(*(example.encoded for example in batch), strict=True)
        mask = padded([[1] * len(row) for row in ids])
        words, gaps = self(padded(ids), padded(types), mask, padded(anchors))
        word_labels = padded([[*example.word_labels, _NO_LABEL] for example in batch], _NO_LABEL)
        gap_labels = padded([example.gap_labels for example in batch], _NO_LABEL)
        criterion = nn.CrossEntropyLoss(ignore_index=_NO_LABEL, reduction="sum")
        total: Tensor = criterion(words.flatten(0, 1), word_labels.flatten())
        return total + criterion(gaps.flatten(0, 1), gap_labels.flatten())  # type: ignore[no-any-return]


def _initial_entries(base: str, pretrained: Tensor, vocabulary: Vocabulary, folder: Path) -> Tensor:
    """Pieces keep their vectors. A word starts as the blend of its pieces."""
    base_ids = AutoTokenizer.from_pretrained(base).get_vocab()
    splitter = SentencePieceProcessor(model_file=str(base_pieces(base)))

    def vectors(pieces: Sequence[str]) -> Tensor:
        return pretrained[[base_ids.get(piece, base_ids["<unk>"]) for piece in pieces]]

    def blend(spelling: str) -> Tensor:
        pieces = [p for p in splitter.encode(spelling, out_type=str) if p != WORD_START] or [
            "<unk>"
        ]
        parts = vectors(pieces)
        mean = torch.tensor([float(len(piece)) for piece in pieces]) @ parts
        return nn.functional.normalize(mean, dim=0) * parts.norm(dim=1).mean()  # type: ignore[no-any-return]

    spellings = json.loads((folder / SPELLINGS_FILE).read_bytes())
    pieces = [vocabulary.pieces.id_to_piece(i) for i in range(len(vocabulary.pieces))]
    words = torch.stack([blend(spellings[word]) for word in vocabulary.words])
    return torch.cat((vectors(pieces), words))
