"""Expresses a RoBERTa `EncoderDecoderModel` for CTranslate2, which has no converter for it."""

from typing import Any

import torch
from ctranslate2.specs import common_spec, transformer_spec
from ctranslate2.specs.model_spec import index_spec
from torch import nn

from gec_grpc.errors import ConfigError
from gec_grpc.training.export import layer_parts, set_weights


def roberta_spec(network: Any) -> Any:
    encoder, decoder, head = network.encoder, network.decoder.roberta, network.decoder.lm_head
    shapes = {
        (side.hidden_size, side.num_attention_heads, side.hidden_act)
        for side in (encoder.config, decoder.config)
    }
    if len(shapes) > 1 or encoder.config.hidden_act != "gelu":
        raise ConfigError("the encoder and the decoder must have one width and heads, and use GELU")
    spec = transformer_spec.TransformerSpec.from_config(
        (len(encoder.encoder.layer), len(decoder.encoder.layer) + 1),
        encoder.config.num_attention_heads,
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    spec.config.layer_norm_epsilon = encoder.config.layer_norm_eps
    _set_stack(spec.encoder, spec.encoder.embeddings[0], encoder)
    _set_stack(spec.decoder, spec.decoder.embeddings, decoder)
    _set_head(spec.decoder.layer[-2], spec.decoder.layer[-1], head)
    set_weights(spec.decoder.projection, [head.decoder])
    return spec


def _set_stack(spec: Any, table: Any, roberta: Any) -> None:
    embeddings = roberta.embeddings
    spec.scale_embeddings = False
    table.weight = embeddings.word_embeddings.weight.clone()
    spec.position_encodings.encodings = (
        embeddings.position_embeddings.weight[embeddings.padding_idx + 1 :]
        + embeddings.token_type_embeddings.weight[0]
    )
    set_weights(spec.layernorm_embedding, [embeddings.LayerNorm])
    for target, layer in zip(spec.layer, roberta.encoder.layer, strict=False):
        parts = layer_parts(layer)
        if cross := getattr(layer, "crossattention", None):
            parts |= {
                "attention/linear_0": [cross.self.query],
                "attention/linear_1": [cross.self.key, cross.self.value],
                "attention/linear_2": [cross.output.dense],
                "attention/layer_norm": [cross.output.LayerNorm],
            }
        for path, modules in parts.items():
            set_weights(index_spec(target, path), modules)


def _set_head(last: Any, extra: Any, head: Any) -> None:
    """The masked-word head is one more layer, whose attention is zero."""
    size = head.dense.in_features
    for attention, widths in ((extra.self_attention, (3, 1)), (extra.attention, (1, 2, 1))):
        for linear, width in zip(attention.linear, widths, strict=True):
            linear.weight = torch.zeros(width * size, size)
    # Normalising twice changes nothing, so the last layer's scale and shift wait for the third.
    extra.attention.layer_norm.gamma = last.ffn.layer_norm.gamma
    extra.attention.layer_norm.beta = last.ffn.layer_norm.beta
    for norm in (last.ffn.layer_norm, extra.self_attention.layer_norm):
        set_weights(norm, [nn.LayerNorm(size)])
    # gelu(x) - gelu(-x) = x, which cancels the layer's residual.
    identity = torch.eye(size)
    extra.ffn.linear_0.weight = torch.cat((head.dense.weight, identity, -identity))
    extra.ffn.linear_0.bias = torch.cat((head.dense.bias, torch.zeros(2 * size)))
    extra.ffn.linear_1.weight = torch.cat((identity, -identity, identity), dim=1)
    set_weights(extra.ffn.layer_norm, [head.layer_norm])
