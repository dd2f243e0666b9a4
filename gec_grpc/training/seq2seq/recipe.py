"""The recipe of a decoder, from a checkpoint or from an encoder."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from msgspec import structs
from torch import Tensor, nn
from transformers import AutoTokenizer

from gec_grpc.config import Style
from gec_grpc.decoding.codec import CLOSE, FLUENT, OPEN, SAME, TOKENIZER_FILE, Codec
from gec_grpc.decoding.manifest import Framing, Unit
from gec_grpc.decoding.spans import PHRASES_FILE
from gec_grpc.errors import ConfigError
from gec_grpc.training.examples import make_batches
from gec_grpc.training.loop import best_device, train_stage
from gec_grpc.training.seq2seq import warm_start
from gec_grpc.training.seq2seq.checkpoints import Checkpoint, is_encoder, open_checkpoint
from gec_grpc.training.seq2seq.examples import ExampleMaker, reworded_phrases
from gec_grpc.training.seq2seq.schedule import Material, Schedule
from gec_grpc.training.stages import dropout_for

# Each marker starts as the vector of a like piece.
_MARKERS = {OPEN: "[", CLOSE: "]", SAME: "=", FLUENT: "~"}
_FITTING_SENTENCES = 1_500


@dataclass(frozen=True, kw_only=True)
class Recipe(Schedule):
    base: str
    unit: Unit
    prompt: str
    tagger: Path
    # The shape of one that starts from an encoder.
    layers: int | None = None
    decoder_layers: int | None = None
    units: int | None = None
    pieces: int | None = None


class _Likelihood(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Mapping[str, Tensor], progress: float) -> Any:
        config, labels = self.network.config, batch["labels"]
        # Left alone, mBART would start each target with its last piece.
        shifted = nn.functional.pad(labels[:, :-1], (1, 0), value=config.decoder_start_token_id)
        logits = self.network(
            batch["ids"],
            batch["mask"],
            decoder_input_ids=shifted.masked_fill(shifted < 0, config.pad_token_id),
            use_cache=False,
        ).logits
        return nn.functional.cross_entropy(logits.flatten(0, 1).float(), labels.flatten())


def train(recipe: Recipe, material: Material, work: Path) -> Checkpoint:
    """Run the recipe, or what is left of it in `work`."""
    torch.manual_seed(recipe.seed)
    is_warm_start = is_encoder(recipe.base)
    if not Checkpoint.is_saved(work):
        work.mkdir(parents=True, exist_ok=True)
        _start(recipe, material, work, is_warm_start).save(work)
    checkpoint = Checkpoint.load(work)
    for stage in recipe.stages(material, _maker(checkpoint, recipe, material, work).examples):
        stage = replace(stage, is_new=lambda name: is_warm_start and ".encoder." not in name)
        train_stage(_Likelihood(checkpoint.network), stage, work)
    checkpoint.network.cpu().eval()
    checkpoint.save(work / "trained")
    return checkpoint


def _maker(checkpoint: Checkpoint, recipe: Recipe, material: Material, work: Path) -> ExampleMaker:
    phrases = frozenset((work / PHRASES_FILE).read_text(encoding="utf-8").splitlines())
    codec = Codec(work, checkpoint.framing)
    return ExampleMaker(codec, checkpoint.ids, material.language, recipe.tagger, phrases)


def _start(recipe: Recipe, material: Material, work: Path, is_warm_start: bool) -> Checkpoint:
    prompts: dict[Style, str] = {"minimal": recipe.prompt, "fluent": FLUENT + recipe.prompt}
    prompts = {style: prompts[style] for style in material.gold}
    phrases = reworded_phrases(material.gold.get("fluent", ()), material.language)
    (work / PHRASES_FILE).write_text("".join(f"{p}\n" for p in phrases), encoding="utf-8")
    if not is_warm_start:
        if recipe.layers or recipe.decoder_layers or recipe.units or recipe.pieces:
            raise ConfigError(f"{recipe.base} has a decoder already, so its shape is fixed")
        checkpoint = open_checkpoint(recipe.base, material.language.code, prompts)
        checkpoint.framing = structs.replace(checkpoint.framing, unit=recipe.unit)
        checkpoint.add_pieces(_MARKERS)
        return checkpoint

    checkpoint = _from_encoder(recipe, material.sample_texts(), prompts)
    checkpoint.tokenizer.save(str(work / TOKENIZER_FILE))
    lessons = material.lessons()
    lessons = lessons[:: len(lessons) // _FITTING_SENTENCES + 1]
    examples = _maker(checkpoint, recipe, material, work).examples(lessons, every_error=True)
    batches = list(make_batches(examples, recipe.batch_positions))
    warm_start.fit_to_text(checkpoint.network.to(best_device()), batches, recipe.units)
    return checkpoint


def _from_encoder(recipe: Recipe, texts: Iterable[str], prompts: dict[Style, str]) -> Checkpoint:
    original = AutoTokenizer.from_pretrained(recipe.base)
    ids, tokenizer = original.get_vocab(), original.backend_tokenizer
    if recipe.pieces:
        tokenizer = warm_start.pruned(tokenizer, texts, recipe.pieces)
    tokenizer.add_special_tokens(list(_MARKERS))
    vocabulary = tokenizer.get_vocab()
    pieces = sorted(vocabulary, key=vocabulary.__getitem__)
    rows = [ids.get(_MARKERS.get(piece, piece), original.unk_token_id) for piece in pieces]
    start = pieces.index(OPEN if recipe.unit == "span" else original.bos_token)
    network = warm_start.from_encoder(
        recipe.base,
        rows,
        recipe.layers,
        recipe.decoder_layers or 1,
        start,
        dropout_for(recipe.epochs),
    )
    framing = Framing(
        unit=recipe.unit,
        prompts=prompts,
        source_start=(original.bos_token,),
        end=original.eos_token,
        unknown=original.unk_token,
        max_pieces=network.config.max_position_embeddings,
    )
    return Checkpoint(network, tokenizer, pieces, framing)
