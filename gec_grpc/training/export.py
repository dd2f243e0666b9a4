"""Writes a trained tagger as a model folder: a CTranslate2 int8 encoder, and its heads."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2.specs import common_spec, transformer_spec
from ctranslate2.specs.model_spec import index_spec

from gec_grpc.backends.encoder import ENCODER_FOLDER, HEADS_FILE
from gec_grpc.backends.fingerprint import vocabulary_digest
from gec_grpc.tagging.manifest import Manifest, write_manifest
from gec_grpc.training.network import TaggerNetwork


@torch.no_grad()
def export(
    network: TaggerNetwork, folder: Path, language: str, base: str, data: Sequence[str]
) -> None:
    export_encoder(network, folder)
    heads: dict[str, Any] = {
        name: np.ascontiguousarray(weight.numpy().T, dtype=np.float16)
        for name, weight in network.heads.state_dict().items()
    }
    np.savez(folder / HEADS_FILE, **heads)
    version = f"{language}-tagger-{digest_of(folder / ENCODER_FOLDER)}"
    manifest = Manifest(
        language=language,
        version=version,
        vocabulary=vocabulary_digest(folder),
        base_model=base,
        data=(*data,),
    )
    write_manifest(folder, manifest)


@torch.no_grad()
def export_encoder(network: TaggerNetwork, folder: Path) -> None:
    save_spec(_encoder_spec(network.cpu()), folder / ENCODER_FOLDER)


def save_spec(spec: Any, folder: Path, quantization: str = "int8") -> None:
    """This overwrites the tensors that `spec` was given."""
    folder.mkdir(parents=True, exist_ok=True)
    spec.validate()
    spec.optimize(quantization=quantization)
    spec.save(str(folder))


def digest_of(folder: Path) -> str:
    with (folder / "model.bin").open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:8]


def _encoder_spec(network: TaggerNetwork) -> Any:
    # CTranslate2's converters read whole checkpoints, and cannot take our embedding tables.
    config, embeddings = network.encoder.config, network.encoder.embeddings
    encoder = transformer_spec.TransformerEncoderSpec(
        config.num_hidden_layers,
        config.num_attention_heads,
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    # Quantisation overwrites what it is given.
    encoder.embeddings[0].weight = network.entries.weight.clone()
    encoder.embeddings[1].weight = network.membership @ network.features
    # RoBERTa counts positions from past its padding index.
    first = getattr(embeddings, "padding_idx", -1) + 1
    encoder.position_encodings.encodings = (
        embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
    )
    set_weights(encoder.layernorm_embedding, [embeddings.LayerNorm])
    for target, layer in zip(encoder.layer, network.encoder.encoder.layer, strict=True):
        for path, modules in layer_parts(layer).items():
            set_weights(index_spec(target, path), modules)
    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(i) for i in range(network.entries.num_embeddings)])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config.layer_norm_eps
    return spec


def layer_parts(layer: Any) -> dict[str, list[Any]]:
    """The modules behind each of CTranslate2's names in a layer."""
    attention = layer.attention
    return {
        "self_attention/linear_0": [attention.self.query, attention.self.key, attention.self.value],
        "self_attention/linear_1": [attention.output.dense],
        "self_attention/layer_norm": [attention.output.LayerNorm],
        "ffn/linear_0": [layer.intermediate.dense],
        "ffn/linear_1": [layer.output.dense],
        "ffn/layer_norm": [layer.output.LayerNorm],
    }


def set_weights(spec: Any, modules: Sequence[Any]) -> None:
    weight, bias = torch.cat([m.weight for m in modules]), torch.cat([m.bias for m in modules])
    if isinstance(modules[0], torch.nn.LayerNorm):
        spec.gamma, spec.beta = weight, bias
    else:
        spec.weight, spec.bias = weight, bias
