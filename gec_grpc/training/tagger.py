"""The tagger's recipe: synthetic errors first, then people's corrections."""

import hashlib
import random
from dataclasses import dataclass, replace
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

    def name(self) -> str:
        """It changes with any setting or file, so a run resumes only its own checkpoints."""
        settings = replace(self, clean_text=(), parallel=None)
        digest = hashlib.sha256(repr((settings, self.parallel is None)).encode())
        for path in (*self.clean_text, *(self.parallel or ())):
            digest.update(hashlib.sha256(path.read_bytes()).digest())
        return f"tagger-{digest.hexdigest()[:12]}"

    def data_names(self) -> list[str]:
        gold = [path.name for path in self.parallel] if self.parallel else ["UA-GEC 2"]
        return gold + [path.name for path in self.clean_text]


def train(recipe: Recipe, work: Path) -> TaggerNetwork:
    """Run the recipe, or what is left of it in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    rng = random.Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    gold = data.gold_pairs(recipe.parallel)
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
    return network
