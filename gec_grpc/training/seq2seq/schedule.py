"""What any corrector that writes text learns from: synthetic errors, then people's corrections."""

import hashlib
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from gec_grpc.config import Style
from gec_grpc.languages.language import Language
from gec_grpc.training.corpora import Pair
from gec_grpc.training.examples import Example
from gec_grpc.training.loop import Stage
from gec_grpc.training.noise import noise_of
from gec_grpc.training.stages import DENSE_RATES, MAX_GOLD_POSITIONS, chunked_stage

Lesson = tuple[Pair, Style]
# From some lessons, and whether their errors are synthetic.
ToExamples = Callable[[Sequence[Lesson], bool], list[Example]]
_VOCABULARY_SENTENCES = 30_000


@dataclass(frozen=True)
class Material:
    gold: Mapping[Style, Sequence[Pair]]
    clean: Sequence[str]
    language: Language

    def lessons(self) -> list[Lesson]:
        return [(pair, style) for style, pairs in self.gold.items() for pair in pairs]

    def sample_texts(self) -> list[str]:
        """Enough to choose a vocabulary by."""
        gold = {text for pair, _ in self.lessons() for text in pair}
        return [*sorted(gold), *self.clean[:: len(self.clean) // _VOCABULARY_SENTENCES + 1]]


@dataclass(frozen=True, kw_only=True)
class Schedule:
    clean_sentences: int
    epochs: float
    learning_rate: float
    batch_positions: int
    seed: int

    def digest(self, material: Material) -> str:
        """It changes with any setting or data, so a run resumes only its own checkpoints."""
        settings = repr((self, material.gold, material.clean, material.language.code))
        return hashlib.sha256(settings.encode()).hexdigest()[:12]

    def stages(self, material: Material, examples: ToExamples) -> Iterator[Stage]:
        if material.clean:
            yield self._synthetic(material, examples)
        yield self.corrections("gold", material, examples)

    def corrections(self, name: str, material: Material, examples: ToExamples) -> Stage:
        once, lessons, rng = material.lessons(), list[Lesson](), random.Random(self.seed)
        while missing := round(self.epochs * len(once)) - len(lessons):
            lessons += rng.sample(once, min(missing, len(once)))

        def gold(chunk: int, size: int, _: random.Random) -> list[Example]:
            return examples(lessons[chunk * size : (chunk + 1) * size], False)

        positions = min(self.batch_positions, MAX_GOLD_POSITIONS)
        return chunked_stage(name, len(lessons), positions, self.learning_rate, gold, self.seed)

    def _synthetic(self, material: Material, examples: ToExamples) -> Stage:
        styles = list(material.gold)
        noise = noise_of(material.language, material.gold["minimal"])(*DENSE_RATES)

        def synthetic(_: int, size: int, rng: random.Random) -> list[Example]:
            texts = rng.choices(material.clean, k=size)
            return examples([((noise.corrupt(t, rng), t), rng.choice(styles)) for t in texts], True)

        sentences, positions = self.clean_sentences, self.batch_positions
        return chunked_stage(
            "synthetic", sentences, positions, self.learning_rate, synthetic, self.seed
        )
