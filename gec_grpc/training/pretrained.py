"""Starts a tagger from the lower layers of a pretrained encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from sentencepiece import SentencePieceTrainer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils.hub import cached_file

from gec_grpc.tagging.vocabulary import WORD_START, Vocabulary
from gec_grpc.training.network import TaggerNetwork
from gec_grpc.training.vocabulary import Seen

_FEATURE_SCALE = 0.05
_NEW_PIECES = 4_000


def base_pieces(base: str, seen: Seen, work: Path) -> Path:
    """The base's own SentencePiece model, or a new one where it splits words another way."""
    if WORD_START in AutoTokenizer.from_pretrained(base).get_vocab():
        return Path(str(cached_file(base, "sentencepiece.bpe.model")))
    SentencePieceTrainer.train(
        sentence_iterator=iter(sorted({token for token, _ in seen})),
        model_prefix=str(work / "base"),
        vocab_size=_NEW_PIECES,
        hard_vocab_limit=False,
        num_threads=1,
        minloglevel=2,
    )
    return work / "base.model"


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
    tokenizer = AutoTokenizer.from_pretrained(base)
    base_ids = tokenizer.get_vocab()
    symbols = {
        "<unk>": tokenizer.unk_token,
        "<s>": tokenizer.cls_token,
        "</s>": tokenizer.sep_token,
    }

    def vector(piece: str) -> Tensor:
        # WordPiece marks the pieces that go on a word, not those that start one.
        names = (symbols.get(piece, piece), f"##{piece.lower()}", piece)
        known = next((base_ids[name] for name in names if name in base_ids), None)
        return blend(piece.removeprefix(WORD_START)) if known is None else pretrained[known]

    def blend(spelling: str) -> Tensor:
        pieces = [p for p in tokenizer.tokenize(f" {spelling}") if p != WORD_START]
        pieces = pieces or [tokenizer.unk_token]
        parts = pretrained[[base_ids.get(piece, tokenizer.unk_token_id) for piece in pieces]]
        mean = torch.tensor([float(len(piece)) for piece in pieces]) @ parts
        return nn.functional.normalize(mean, dim=0) * parts.norm(dim=1).mean()  # type: ignore[no-any-return]

    pieces = [vocabulary.pieces.id_to_piece(i) for i in range(len(vocabulary.pieces))]
    return torch.vstack((*map(vector, pieces), *map(blend, spellings)))
