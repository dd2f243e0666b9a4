"""The tagger's recipe: synthetic errors first, then people's corrections."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch

from gec_grpc.languages.uk.lexicon import LEXICON
from gec_grpc.tagging.vocabulary import VOCABULARY_FILE, Vocabulary
from gec_grpc.training import data
from gec_grpc.training.loop import train_stage
from gec_grpc.training.network import TaggerNetwork, base_pieces
from gec_grpc.training.vocabulary import build_vocabulary

_BATCH_POSITIONS = 800
# The share of corrected sentences that return, with synthetic errors, in each gold epoch.
_REHEARSAL = 0.2


@dataclass(frozen=True)
class Recipe:
    base: str
    layers: int
    clean_text: tuple[Path, ...]
    clean_sentences: int
    epochs: int
    learning_rate: float
    seed: int
    parallel: tuple[Path, Path] | None = None


def train(recipe: Recipe, work: Path) -> tuple[TaggerNetwork, Vocabulary]:
    """Run the recipe, or what is left of it in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    rng = random.Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    gold = data.parallel_pairs(*recipe.parallel) if recipe.parallel else data.ua_gec_pairs()
    corrected = [target for _, target in gold]
    clean = data.sample_clean_text(recipe.clean_text, recipe.clean_sentences, rng)
    synthetic = data.synthetic_pairs(corrected, LEXICON, rng, euphony=True)
    synthetic += data.synthetic_pairs(clean, LEXICON, rng, euphony=False)
    if not (work / VOCABULARY_FILE).exists():
        build_vocabulary(gold, synthetic, base_pieces(recipe.base), LEXICON, work)
    vocabulary = Vocabulary(work, LEXICON)
    network = TaggerNetwork(recipe.base, recipe.layers, vocabulary, work)

    def batches(pairs: list[data.Pair]) -> list[list[data.Example]]:
        examples = data.make_examples(pairs, vocabulary, LEXICON)
        return data.make_batches(examples, _BATCH_POSITIONS, rng)

    train_stage(network, batches(synthetic + gold), recipe.learning_rate, work / "synthetic.pt")
    epochs = []
    for _ in range(recipe.epochs):
        rehearsed = rng.sample(corrected, int(_REHEARSAL * len(corrected)))
        epochs += batches(gold + data.synthetic_pairs(rehearsed, LEXICON, rng, euphony=True))
    train_stage(network, epochs, recipe.learning_rate / 2, work / "gold.pt")
    return network, vocabulary
