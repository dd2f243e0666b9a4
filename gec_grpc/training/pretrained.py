"""Starts a tagger from the lower layers of a pretrained encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils.hub import cached_file

from gec_grpc.tagging.vocabulary import WORD_START, Vocabulary
from gec_grpc.training.network import TaggerNetwork

_FEATURE_SCALE = 0.05


def base_pieces(base: str) -> Path:
    return Path(str(cached_file(base, "sentencepiece.bpe.model")))


@torch.no_grad()
def start_network(
    base: str, layers: int | None, dropout: float, vocabulary: Vocabulary, spellings: Sequence[str]
) -> TaggerNetwork:
    """`spellings` has the commonest spelling of each of the vocabulary's words."""
    depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    encoder = AutoModel.from_pretrained(
        base,
        add_pooling_layer=False,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
        **depth,
    )
    pretrained = encoder.embeddings.word_embeddings.weight
    network = TaggerNetwork(encoder, vocabulary)
    network.entries.weight.copy_(_initial_entries(base, pretrained, vocabulary, spellings))
    network.features.normal_(std=float(pretrained.std()) * _FEATURE_SCALE)
    return network


def _initial_entries(
    base: str, pretrained: Tensor, vocabulary: Vocabulary, spellings: Sequence[str]
) -> Tensor:
    """Pieces keep their vectors. A word starts as the blend of its pieces."""
    base_ids = AutoTokenizer.from_pretrained(base).get_vocab()
    splitter = SentencePieceProcessor(model_file=str(base_pieces(base)))

    def vectors(pieces: Sequence[str]) -> Tensor:
        return pretrained[[base_ids.get(piece, base_ids["<unk>"]) for piece in pieces]]

    def blend(spelling: str) -> Tensor:
        pieces = [p for p in splitter.encode(spelling, out_type=str) if p != WORD_START]
        pieces = pieces or ["<unk>"]
        parts = vectors(pieces)
        mean = torch.tensor([float(len(piece)) for piece in pieces]) @ parts
        return nn.functional.normalize(mean, dim=0) * parts.norm(dim=1).mean()  # type: ignore[no-any-return]

    pieces = [vocabulary.pieces.id_to_piece(i) for i in range(len(vocabulary.pieces))]
    return torch.vstack((vectors(pieces), *map(blend, spellings)))
