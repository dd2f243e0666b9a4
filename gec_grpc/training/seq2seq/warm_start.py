"""Starts an encoder-decoder from a RoBERTa encoder.

Transformers' BART has RoBERTa's very layers, with a causal decoder and tied output embeddings,
and without the masked-word head that CTranslate2 has no place for. So the result is stored as one.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, BartConfig, BartForConditionalGeneration

from gec_grpc.errors import ConfigError
from gec_grpc.training.examples import Batch
from gec_grpc.training.loop import on_device
from gec_grpc.training.narrowing import narrow_layers

MAX_POSITIONS = 256
_PARTS = {
    "self_attn.q_proj": "attention.self.query",
    "self_attn.k_proj": "attention.self.key",
    "self_attn.v_proj": "attention.self.value",
    "self_attn.out_proj": "attention.output.dense",
    "self_attn_layer_norm": "attention.output.LayerNorm",
    "fc1": "intermediate.dense",
    "fc2": "output.dense",
    "final_layer_norm": "output.LayerNorm",
}
_RIDGE = 0.01
# How much the copied piece outweighs the decoder's own input, and the logit that it starts with.
_COPY_GAIN = 2.0
_COPY_LOGIT = 20.0


def pruned(tokenizer: Tokenizer, texts: Iterable[str], size: int) -> Tokenizer:
    """Keeps the commonest pieces of `texts`, and each letter, so that any word can be spelled."""
    stored = json.loads(tokenizer.to_str())
    if stored["model"]["type"] != "Unigram":
        raise ConfigError("--pieces needs a unigram tokeniser, such as XLM-R's")
    encoded = tokenizer.encode_batch(list(texts), add_special_tokens=False)
    counts = Counter(piece for one in encoded for piece in one.tokens)
    letters = Counter(letter for piece, n in counts.items() for letter in piece * n)
    kept = dict.fromkeys(token["content"] for token in stored["added_tokens"])
    kept |= dict.fromkeys(letter for letter, n in letters.items() if n > 2)
    for piece, _ in counts.most_common():
        if len(kept) < size:
            kept[piece] = None
    vocabulary = stored["model"]["vocab"] = [p for p in stored["model"]["vocab"] if p[0] in kept]
    ids = {piece: index for index, (piece, _) in enumerate(vocabulary)}
    for token in stored["added_tokens"]:
        token["id"] = ids.setdefault(token["content"], len(ids))
    return Tokenizer.from_str(json.dumps(stored))


@torch.no_grad()
def from_encoder(
    base: str,
    rows: Sequence[int],
    layers: int | None,
    decoder_layers: int,
    start: int,
    dropout: float,
) -> Any:
    """`rows` has the base's id of each piece, and `start` is the decoder's first input."""
    depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    roberta = AutoModel.from_pretrained(base, add_pooling_layer=False, **depth)
    old, embeddings = roberta.config, roberta.embeddings
    if decoder_layers > old.num_hidden_layers:
        raise ConfigError("--decoder-layers is more than the encoder's layers")
    shape: dict[str, Any] = {
        "vocab_size": len(rows),
        "d_model": old.hidden_size,
        "encoder_layers": old.num_hidden_layers,
        "decoder_layers": decoder_layers,
        "max_position_embeddings": min(old.max_position_embeddings - 2, MAX_POSITIONS),
        "decoder_start_token_id": start,
        "forced_eos_token_id": None,
        "dropout": dropout,
    }
    for side in ("encoder", "decoder"):
        shape[f"{side}_attention_heads"] = old.num_attention_heads
        shape[f"{side}_ffn_dim"] = old.intermediate_size
    network: Any = BartForConditionalGeneration(BartConfig(**shape))
    # What all pieces share would only blur the output, so the positions carry it.
    pieces = embeddings.word_embeddings.weight[list(rows)]
    shared = pieces.mean(dim=0) + embeddings.token_type_embeddings.weight[0]
    network.model.shared.weight.copy_(pieces - pieces.mean(dim=0))
    for stack in (network.model.encoder, network.model.decoder):
        positions = stack.embed_positions.weight
        positions.copy_(embeddings.position_embeddings.weight[: len(positions)] + shared)
        for layer, pretrained in zip(stack.layers, roberta.encoder.layer, strict=False):
            for own, theirs in _PARTS.items():
                layer.get_submodule(own).load_state_dict(
                    pretrained.get_submodule(theirs).state_dict()
                )
    network.model.encoder.layernorm_embedding.load_state_dict(embeddings.LayerNorm.state_dict())
    return network.eval()


@torch.no_grad()
def fit_to_text(network: Any, batches: Sequence[Batch], units: int | None) -> None:
    """Narrows the network, and makes it copy, which training would take hours to discover."""
    encoder, decoder, device = network.model.encoder, network.model.decoder, network.device
    inputs = [on_device(batch, device) for batch in batches]

    def read(batch: dict[str, Tensor]) -> Any:
        return encoder(batch["ids"], batch["mask"]).last_hidden_state

    if units:
        parts = [(layer.fc1, layer.fc2) for layer in encoder.layers]
        narrow_layers(parts, units, inputs, read)
        for layer, twin in zip(decoder.layers, encoder.layers, strict=False):
            layer.fc1, layer.fc2 = (_copy_of(part) for part in (twin.fc1, twin.fc2))
        network.config.encoder_ffn_dim = network.config.decoder_ffn_dim = units

    pieces = network.model.shared.weight
    states, own, previous = [], [], []
    for batch in inputs:
        real = batch["mask"][:, 1:] == 1
        states.append(read(batch)[:, 1:][real])
        own.append(batch["ids"][:, 1:][real])
        previous.append(batch["ids"][:, :-1][real])
    standard = nn.functional.layer_norm(pieces, pieces.shape[1:])
    for layer in decoder.layers:
        # Each part starts silent, and keeps the pretrained weights that feed it.
        for part in (layer.self_attn.out_proj, layer.fc2, layer.encoder_attn.out_proj):
            part.weight.zero_()
            part.bias.zero_()
        layer.self_attn_layer_norm.reset_parameters()
        layer.final_layer_norm.reset_parameters()
    decoder.embed_positions.weight.sub_(decoder.embed_positions.weight.mean(dim=0))
    # The last layer looks for the place after the piece that it last wrote, and copies from there.
    last = decoder.layers[-1]
    attention, identity = last.encoder_attn, torch.eye(pieces.shape[1])
    attention.q_proj.weight.copy_(identity)
    attention.out_proj.weight.copy_(_COPY_GAIN * identity)
    _regress(attention.k_proj, torch.cat(states), standard[torch.cat(previous)])
    _regress(attention.v_proj, torch.cat(states), standard[torch.cat(own)])
    reach = pieces.norm(dim=1).mean() * pieces.shape[1] ** 0.5
    last.final_layer_norm.weight.fill_(_COPY_LOGIT / reach)


def _copy_of(linear: nn.Linear) -> nn.Linear:
    copy = nn.Linear(linear.in_features, linear.out_features)
    copy.load_state_dict(linear.state_dict())
    return copy


def _regress(linear: nn.Linear, inputs: Tensor, outputs: Tensor) -> None:
    """Fit by ridge regression, and scale the result to unit variance."""
    centred = (inputs - inputs.mean(dim=0)).double()
    gram = centred.T @ centred
    gram.diagonal().add_(_RIDGE * gram.diagonal().median())
    weights = torch.linalg.solve(gram, centred.T @ outputs.double())
    weights /= (centred @ weights).std()
    linear.weight.copy_(weights.T)
    linear.bias.copy_(-inputs.mean(dim=0).double() @ weights)
