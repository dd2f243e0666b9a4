"""The recipe of a decoder: synthetic errors first, then people's corrections."""

import hashlib
import random
from collections.abc import Iterable, Mapping, Sequence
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
from gec_grpc.languages.language import Language
from gec_grpc.training.corpora import Pair
from gec_grpc.training.examples import Example, make_batches
from gec_grpc.training.loop import best_device, train_stage
from gec_grpc.training.noise import noise_of
from gec_grpc.training.seq2seq import warm_start
from gec_grpc.training.seq2seq.checkpoints import Checkpoint, is_encoder, open_checkpoint
from gec_grpc.training.seq2seq.examples import ExampleMaker, Lesson, reworded_phrases
from gec_grpc.training.stages import (
    DENSE_RATES,
    MAX_GOLD_POSITIONS,
    MakeExamples,
    chunked_stage,
    dropout_for,
)

# Each marker starts as the vector of a like piece.
_MARKERS = {OPEN: "[", CLOSE: "]", SAME: "=", FLUENT: "~"}
_VOCABULARY_SENTENCES = 30_000
_FITTING_SENTENCES = 1_500


@dataclass(frozen=True)
class Material:
    gold: Mapping[Style, Sequence[Pair]]
    clean: Sequence[str]
    language: Language

    def lessons(self) -> list[Lesson]:
        return [(pair, style) for style, pairs in self.gold.items() for pair in pairs]


@dataclass(frozen=True)
class Recipe:
    base: str
    unit: Unit
    prompt: str
    tagger: Path
    clean_sentences: int
    epochs: float
    learning_rate: float
    batch_positions: int
    seed: int
    # The shape of one that starts from an encoder.
    layers: int | None = None
    decoder_layers: int | None = None
    units: int | None = None
    pieces: int | None = None

    def name(self, material: Material) -> str:
        """It changes with any setting or data, so a run resumes only its own checkpoints."""
        settings = repr((self, material.gold, material.clean, material.language.code))
        return f"decoder-{hashlib.sha256(settings.encode()).hexdigest()[:12]}"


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
    maker, rng = _maker(checkpoint, recipe, material, work), random.Random(recipe.seed)

    def run(name: str, sentences: int, positions: int, examples: MakeExamples) -> None:
        stage = chunked_stage(
            name, sentences, positions, recipe.learning_rate, examples, recipe.seed
        )
        stage = replace(stage, is_new=lambda name: is_warm_start and ".encoder." not in name)
        train_stage(_Likelihood(checkpoint.network), stage, work)

    if material.clean:
        styles = list(material.gold)
        noise = noise_of(material.language, material.gold["minimal"])(*DENSE_RATES)

        def synthetic(_: int, size: int, rng: random.Random) -> list[Example]:
            texts = rng.choices(material.clean, k=size)
            made = [((noise.corrupt(text, rng), text), rng.choice(styles)) for text in texts]
            return maker.examples(made, every_error=True)

        run("synthetic", recipe.clean_sentences, recipe.batch_positions, synthetic)

    once, lessons = material.lessons(), list[Lesson]()
    while missing := round(recipe.epochs * len(once)) - len(lessons):
        lessons += rng.sample(once, min(missing, len(once)))

    def gold(chunk: int, size: int, _: random.Random) -> list[Example]:
        return maker.examples(lessons[chunk * size : (chunk + 1) * size])

    run("gold", len(lessons), min(recipe.batch_positions, MAX_GOLD_POSITIONS), gold)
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

    checkpoint = _from_encoder(recipe, _sample_texts(material), prompts)
    checkpoint.tokenizer.save(str(work / TOKENIZER_FILE))
    lessons = material.lessons()
    lessons = lessons[:: len(lessons) // _FITTING_SENTENCES + 1]
    examples = _maker(checkpoint, recipe, material, work).examples(lessons, every_error=True)
    batches = list(make_batches(examples, recipe.batch_positions))
    warm_start.fit_to_text(checkpoint.network.to(best_device()), batches, recipe.units)
    return checkpoint


def _sample_texts(material: Material) -> list[str]:
    gold = {text for pair, _ in material.lessons() for text in pair}
    return [*sorted(gold), *material.clean[:: len(material.clean) // _VOCABULARY_SENTENCES + 1]]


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
