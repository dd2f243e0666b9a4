"""Hugging Face checkpoints, and what each family needs around its input."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers
from torch import nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.convert_slow_tokenizer import SentencePieceExtractor

from gec_grpc.config import Style
from gec_grpc.decoding.codec import TOKENIZER_FILE
from gec_grpc.decoding.manifest import Framing
from gec_grpc.errors import ConfigError

# By `model_type`.
_FAMILIES = {
    "t5": "t5",
    "mt5": "t5",
    "m2m_100": "m2m100",
    "mbart": "mbart",
    "bart": "roberta",
    "encoder-decoder": "roberta",
}
_ENCODERS = ("roberta", "xlm-roberta")
_FRAMING_FILE = "framing.json"
_PIECES_FILE = "pieces.json"
_MAX_PIECES = 512


@dataclass
class Checkpoint:
    network: Any
    tokenizer: Tokenizer
    # In the order of the network's embeddings, which need not be the tokeniser's.
    pieces: list[str]
    framing: Framing

    @property
    def family(self) -> str:
        return _FAMILIES[self.network.config.model_type]

    @property
    def ids(self) -> dict[str, int]:
        return {piece: index for index, piece in enumerate(self.pieces)}

    @property
    def start(self) -> str:
        """The decoder's first input."""
        return self.pieces[int(self.network.config.decoder_start_token_id)]

    @torch.no_grad()
    def add_pieces(self, likes: Mapping[str, str]) -> None:
        """Each new piece starts with the vectors of a like one."""
        network, known = self.network, self.ids
        rows = [known.get(like, known[self.framing.unknown]) for like in likes.values()]
        self.tokenizer.add_special_tokens(list(likes))
        self.pieces += likes
        is_pair = network.config.model_type == "encoder-decoder"
        for side in (network.encoder, network.decoder) if is_pair else [network]:
            head = side.get_output_embeddings()
            is_apart = head and head.weight is not side.get_input_embeddings().weight
            own = head.weight.clone() if is_apart else None
            side.resize_token_embeddings(len(self.pieces), mean_resizing=False)
            table = side.get_input_embeddings().weight
            table[-len(rows) :] = table[rows]
            if own is not None:
                # Resizing ties mT5's own output layer to its embeddings, which ruins it.
                side.get_output_embeddings().weight = nn.Parameter(torch.cat((own, own[rows])))

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        self.tokenizer.save(str(folder / TOKENIZER_FILE))
        (folder / _PIECES_FILE).write_text(json.dumps(self.pieces))
        (folder / _FRAMING_FILE).write_bytes(msgspec.json.encode(self.framing))

    @staticmethod
    def is_saved(folder: Path) -> bool:
        return (folder / _FRAMING_FILE).exists()

    @classmethod
    def load(cls, folder: Path) -> Checkpoint:
        return cls(
            _load_network(str(folder)),
            Tokenizer.from_file(str(folder / TOKENIZER_FILE)),
            json.loads((folder / _PIECES_FILE).read_bytes()),
            msgspec.json.decode((folder / _FRAMING_FILE).read_bytes(), type=Framing),
        )


def is_encoder(name: str) -> bool:
    """False for an encoder-decoder. Any other model is refused."""
    try:
        config = AutoConfig.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ConfigError(f"cannot read the checkpoint {name}: {error}") from None
    kind = config.model_type
    sides = (config.encoder, config.decoder) if kind == "encoder-decoder" else ()
    if kind not in (*_FAMILIES, *_ENCODERS) or any(s.model_type not in _ENCODERS for s in sides):
        raise ConfigError(f"{name} is a {kind} model, not T5, mT5, M2M100, mBART or RoBERTa")
    return kind in _ENCODERS


def best_language(name: str, samples: Mapping[str, Sequence[str]]) -> str:
    """The first of the languages whose samples its tokeniser can spell the best."""
    is_encoder(name)
    tokenizer = AutoTokenizer.from_pretrained(name)

    def unspelled(code: str) -> int:
        words = " ".join(samples[code]).split()
        return sum(tokenizer.unk_token_id in tokenizer.encode(word) for word in words)

    return min(samples, key=unspelled)


def open_checkpoint(name: str, language: str, prompts: Mapping[Style, str]) -> Checkpoint:
    if is_encoder(name):
        raise ConfigError(f"{name} has no decoder; `gec-grpc train seq2seq` can give it one")
    network, tokenizer = _load_network(name), AutoTokenizer.from_pretrained(name)
    config, family = network.config, _FAMILIES[network.config.model_type]
    if getattr(config, "decoder_start_token_id", None) is None:
        start = network.generation_config.decoder_start_token_id
        fallback = tokenizer.bos_token_id if family == "roberta" else tokenizer.eos_token_id
        config.decoder_start_token_id = fallback if start is None else start
    config.pad_token_id = tokenizer.pad_token_id

    known = {index: piece for piece, index in tokenizer.get_vocab().items()}
    known |= getattr(tokenizer, "id_to_lang_token", {})
    size = network.get_output_embeddings().weight.shape[0]
    pieces = [known.get(index, f"<unused {index}>") for index in range(size)]
    source_start = target_start = tuple[str, ...]()
    if family in ("m2m100", "mbart"):
        source_start = target_start = (_language_code(pieces, language, name),)
    elif family == "roberta":
        source_start = (tokenizer.bos_token,)
        target_start = source_start if _opens_with(network, tokenizer) else ()
    sides = (config.encoder, config.decoder) if config.model_type == "encoder-decoder" else [config]
    # RoBERTa's first two positions are padding.
    limits = [getattr(side, "max_position_embeddings", 2 * _MAX_PIECES) - 2 for side in sides]
    framing = Framing(
        prompts=dict(prompts),
        source_start=source_start,
        target_start=target_start,
        end=tokenizer.eos_token,
        unknown=tokenizer.unk_token,
        max_pieces=min(*limits, _MAX_PIECES),
    )
    return Checkpoint(network, _fast(tokenizer), pieces, framing)


def _load_network(name: str) -> Any:
    # On a CPU, the fused attention's backward pass doubles the time of a step.
    attention = None if torch.cuda.is_available() else "eager"
    return AutoModelForSeq2SeqLM.from_pretrained(
        name, dtype=torch.float32, attn_implementation=attention
    ).eval()


def _language_code(pieces: list[str], language: str, name: str) -> str:
    for piece in reversed(pieces):
        if piece == f"__{language}__" or (piece[:-2] == f"{language}_" and piece[-2:].isupper()):
            return piece
    raise ConfigError(f"{name} has no code for the language {language!r}")


@torch.no_grad()
def _opens_with(network: Any, tokenizer: Any) -> bool:
    """Whether it was trained on targets that start with the begin symbol, as many are."""
    start = torch.tensor([[network.config.decoder_start_token_id]])
    logits = network(**tokenizer("A", return_tensors="pt"), decoder_input_ids=start).logits
    return bool(logits[0, -1].argmax() == tokenizer.bos_token_id)


def _fast(tokenizer: Any) -> Tokenizer:
    if tokenizer.is_fast:
        return Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    # M2M100 comes with a bare SentencePiece model.
    parts: Any = SentencePieceExtractor(tokenizer.spm_file).extract(models.BPE)
    bpe = models.BPE(parts["vocab"], parts["merges"], unk_token=tokenizer.unk_token, fuse_unk=True)
    fast = Tokenizer(bpe)
    fast.normalizer = normalizers.NFKC()
    splits = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    fast.pre_tokenizer, fast.decoder = pre_tokenizers.Sequence(splits), decoders.Metaspace()
    fast.add_special_tokens([tokenizer.unk_token, tokenizer.eos_token])
    return fast
