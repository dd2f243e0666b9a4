"""What each stage of training reads."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.tokens import tokenize
from gec_grpc.training.corpora import Pair
from gec_grpc.training.examples import Batch, Example, Labeller, make_batches
from gec_grpc.training.loop import Stage
from gec_grpc.training.noise import MakeNoise, Noise
from gec_grpc.training.treebank import Tree, with_errors
from gec_grpc.training.variation import Variation

# From the number of a chunk and its count of sentences to its examples.
MakeExamples = Callable[[int, int, random.Random], list[Example]]
# Sentences are made, sorted by length and batched a chunk at a time.
_BATCHES_A_CHUNK = 12
_POSITIONS_A_SENTENCE = 24
# Errors are rare, and wrong forms and typos rarer, so training sees more than people make.
_RATES = 1.5, 3.0
# The first stage can take far more, since people's corrections then restore the odds.
DENSE_RATES = 2.5, 12.0
# Shares of a chunk, beside its own sentences.
_TREES = 0.03
_REHEARSAL = 0.15
# The share of a student's sentences that people's corrections supply: the only modern text.
_MODERN = 0.5
# But a student that met each of them more often than this would learn them by heart.
_MOST_REPEATS = 25
_SWAPPED_WORDS = (0.0, 0.0, 0.2, 0.5)
# A GPU's large batches would leave people's corrections too few steps.
MAX_GOLD_POSITIONS = 2_000


def dropout_for(epochs: float) -> float:
    """A single epoch has no time to overfit, and dropout would only slow it."""
    return 0.1 if epochs > 1 else 0.0


@dataclass(frozen=True)
class Curriculum:
    gold: Sequence[Pair]
    clean: Sequence[str]
    trees: Sequence[Tree]
    labeller: Labeller
    make_noise: MakeNoise
    seed: int

    def synthetic(self, sentences: int, positions: int, rate: float) -> Stage:
        """Clean text with errors. It has no gold sentence, lest the next stage find them known."""
        noise = self._noise(DENSE_RATES)

        def examples(_: int, size: int, rng: random.Random) -> list[Example]:
            return self._corrupted(size, noise, rng) + self._parsed(size, noise, rng)

        return self._stage("synthetic", sentences, positions, rate, examples)

    def corrections(self, epochs: int, positions: int, rate: float) -> Stage:
        noise, rng = self._noise(), random.Random(self.seed)
        pairs = [pair for _ in range(epochs) for pair in rng.sample(self.gold, len(self.gold))]

        def examples(chunk: int, size: int, rng: random.Random) -> list[Example]:
            own = map(self.labeller.corrected, pairs[chunk * size : (chunk + 1) * size])
            rehearsed = self._corrupted(int(_REHEARSAL * size), noise, rng)
            return [*own, *rehearsed, *self._parsed(size, noise, rng)]

        return self._stage("gold", len(pairs), positions, rate, examples)

    def lessons(
        self, teacher: Vocabulary, variation: Variation, sentences: int, positions: int, rate: float
    ) -> Stage:
        """Any text will do, since the teacher labels it."""
        noise, modern = self._noise(), min(_MODERN, _MOST_REPEATS * len(self.gold) / sentences)

        def sentence(rng: random.Random) -> str:
            is_modern = not self.clean or rng.random() < modern
            text = rng.choice(rng.choice(self.gold) if is_modern else self.clean)
            return noise.corrupt(variation.vary(text, rng.choice(_SWAPPED_WORDS), rng), rng)

        def examples(_: int, size: int, rng: random.Random) -> list[Example]:
            return [self.labeller.unlabelled(tokenize(sentence(rng)), teacher) for _ in range(size)]

        return self._stage("distillation", sentences, positions, rate, examples)

    def _noise(self, rates: tuple[float, float] = _RATES) -> Noise:
        return self.make_noise(*rates)

    def _corrupted(self, count: int, noise: Noise, rng: random.Random) -> list[Example]:
        texts = rng.choices(self.clean, k=count) if self.clean else []
        return [self.labeller.corrected((noise.corrupt(text, rng), text)) for text in texts]

    def _parsed(self, size: int, noise: Noise, rng: random.Random) -> list[Example]:
        trees = rng.choices(self.trees, k=math.ceil(_TREES * size)) if self.trees else []
        return [self.labeller.parsed(with_errors(tree, noise, rng)) for tree in trees]

    def _stage(
        self, name: str, sentences: int, positions: int, rate: float, examples: MakeExamples
    ) -> Stage:
        return chunked_stage(name, sentences, positions, rate, examples, self.seed)


def chunked_stage(
    name: str, sentences: int, positions: int, rate: float, examples: MakeExamples, seed: int
) -> Stage:
    size = max(_BATCHES_A_CHUNK * positions // _POSITIONS_A_SENTENCE, 1)

    def batches(chunk: int) -> list[Batch]:
        rng = random.Random(f"{seed} {name} {chunk}")
        made = list(make_batches(examples(chunk, size, rng), positions))
        return rng.sample(made, len(made))

    return Stage(name, math.ceil(sentences / size), batches, rate)
