"""Starts a tagger from a model folder, undoing its export."""

import json
import shutil
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, BertConfig

from gec_grpc.backends.encoder import ENCODER_FOLDER, HEADS_FILE
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import PIECES_FILE, VOCABULARY_FILE, Vocabulary
from gec_grpc.training.export import layer_parts
from gec_grpc.training.network import TaggerNetwork

# CTranslate2's data types, by their numbers in a model file.
_DTYPES = ("f4", "i1", "i2", "i4", "f2")
# The one tag for all slots is likelier than the mean of a tag for each.
_INFLECT_BIAS = 2.0


@torch.no_grad()
def restore_network(
    model: Path, classes: Mapping[str, Sequence[str]], lexicon: Lexicon, work: Path
) -> TaggerNetwork:
    """Writes the model's vocabulary to `work`, with `classes` in place of its own."""
    stored = json.loads((model / VOCABULARY_FILE).read_bytes()) | dict(classes)
    (work / VOCABULARY_FILE).write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")
    shutil.copyfile(model / PIECES_FILE, work / PIECES_FILE)
    vocabulary = Vocabulary(work, lexicon)
    network = _with_encoder(model / ENCODER_FOLDER, vocabulary)
    with np.load(model / HEADS_FILE) as arrays:
        heads = {name: torch.tensor(arrays[name].T).float() for name in arrays.files}
    _restore_heads(network, heads, Vocabulary(model, lexicon), vocabulary)
    return network


def _read_variables(path: Path) -> dict[str, Tensor]:
    """CTranslate2 writes model files from Python, but has no reader there."""
    arrays = {}
    with path.open("rb") as file:

        def number(kind: str) -> int:
            return int(struct.unpack(kind, file.read(struct.calcsize(kind)))[0])

        def string() -> str:
            return file.read(number("H"))[:-1].decode()

        _version, _spec, _revision = number("I"), string(), number("I")
        for _ in range(number("I")):
            name, shape = string(), [number("I") for _ in range(number("B"))]
            dtype = _DTYPES[number("B")]
            arrays[name] = np.frombuffer(file.read(number("I")), dtype).reshape(shape)
    return {
        name.removeprefix("encoder/"): torch.tensor(
            array / arrays[f"{name}_scale"][:, None] if f"{name}_scale" in arrays else array
        ).float()
        for name, array in arrays.items()
    }


def _with_encoder(folder: Path, vocabulary: Vocabulary) -> TaggerNetwork:
    """Export folds the positions' offset away, which leaves any base in the shape of BERT."""
    found = _read_variables(folder / "model.bin")
    positions = found["position_encodings/encodings"]
    shape: dict[str, Any] = {
        "vocab_size": 2,
        "max_position_embeddings": positions.shape[0],
        "hidden_size": positions.shape[1],
        "num_hidden_layers": sum(name.endswith("ffn/linear_0/bias") for name in found),
        "num_attention_heads": int(found["num_heads"]),
        "intermediate_size": len(found["layer_0/ffn/linear_0/bias"]),
        "layer_norm_eps": json.loads((folder / "config.json").read_bytes())["layer_norm_epsilon"],
        "hidden_dropout_prob": 0.0,
        "attention_probs_dropout_prob": 0.0,
    }
    encoder = AutoModel.from_config(BertConfig(**shape), add_pooling_layer=False)
    network = TaggerNetwork(encoder, vocabulary)
    network.entries.weight.copy_(found["embeddings_0/weight"])
    sums = network.membership.double(), found["embeddings_1/weight"].double()
    network.features.copy_(torch.linalg.lstsq(*sums, driver="gelsd").solution)
    encoder.embeddings.position_embeddings.weight.copy_(positions)
    encoder.embeddings.token_type_embeddings.weight.zero_()
    parts = {"layernorm_embedding": [encoder.embeddings.LayerNorm]}
    for number, layer in enumerate(encoder.encoder.layer):
        parts |= {f"layer_{number}/{name}": part for name, part in layer_parts(layer).items()}
    for path, modules in parts.items():
        names = ("gamma", "beta") if isinstance(modules[0], nn.LayerNorm) else ("weight", "bias")
        weights, biases = (found[f"{path}/{name}"].chunk(len(modules)) for name in names)
        for module, weight, bias in zip(modules, weights, biases, strict=True):
            module.load_state_dict({"weight": weight, "bias": bias})
    return network


def _restore_heads(
    network: TaggerNetwork, stored: Mapping[str, Tensor], old: Vocabulary, new: Vocabulary
) -> None:
    """A head that the model lacks stays as it was drawn."""
    # In format 1, each slot is a word tag.
    slots = ("inflection", old.slots, new.slots)
    if not old.slots:
        slots = ("word", old.word_tags, [f"{tags.INFLECT}:{slot}" for slot in new.slots])
    by_class = {
        "word_head": ("word", old.word_tags, new.word_tags),
        "gap_head": ("gap", old.gap_tags, new.gap_tags),
        "inflection_head": slots,
        "relation_head": ("relation", old.relations, new.relations),
    }
    for name, head in network.heads.items():
        source, known, wanted = by_class.get(name, ("", [], []))
        prefix = f"{source}_head" if source else name
        if f"{prefix}.bias" not in stored:
            continue
        state = {part: stored[f"{prefix}.{part}"] for part in ("weight", "bias")}
        if source:
            rows = [_rows_like(tag, known) for tag in wanted]
            state = {
                part: torch.stack([x[r].mean(dim=0) for r in rows]) for part, x in state.items()
            }
        if name == "word_head" and tags.INFLECT not in known:
            state["bias"][wanted.index(tags.INFLECT)] += _INFLECT_BIAS
        head.load_state_dict(state)


def _rows_like(tag: str, known: Sequence[str]) -> list[int]:
    """A new class starts as the mean of its nearest old ones."""
    if tag in known:
        return [known.index(tag)]
    if tag == tags.RESPELL:
        return [known.index(tags.UNFIXABLE)]
    narrower = [row for row, name in enumerate(known) if name.startswith(f"{tag}:")]
    return narrower or list(range(1, len(known)))
