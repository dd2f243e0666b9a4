"""The recipes of a teacher and of a tagger: clean text first, then people's corrections."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from gec_grpc.backends.encoder import HEADS_FILE
from gec_grpc.backends.interface import TAG_HEADS
from gec_grpc.languages.language import Language
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.training import vocabulary as vocabularies
from gec_grpc.training.corpora import Pair
from gec_grpc.training.examples import Labeller, make_batches
from gec_grpc.training.loop import best_device, train_stage
from gec_grpc.training.narrowing import narrow
from gec_grpc.training.network import WEIGHTS_FILE, TaggerNetwork
from gec_grpc.training.noise import noise_of
from gec_grpc.training.objectives import Distillation, Supervision
from gec_grpc.training.pretrained import base_pieces, start_network
from gec_grpc.training.restore import restore_network
from gec_grpc.training.slimming import slim
from gec_grpc.training.stages import MAX_GOLD_POSITIONS, Curriculum, dropout_for
from gec_grpc.training.teachers import blended, teaching
from gec_grpc.training.treebank import Tree
from gec_grpc.training.variation import Variation

# Gold text is the only modern, everyday text, so its words count for more.
_GOLD_WEIGHT = 4
# The vocabulary is chosen on this many clean sentences, and as if on this many modern words.
_VOCABULARY_SENTENCES = 200_000
_MODERN_WORDS = 3_000_000
# Narrowing watches the units at work on about this many.
_NARROWING_SENTENCES = 3_000
# Slimming keeps the rows of every module, so it watches one batch in this many.
_SLIMMING_STRIDE = 4
# In the work folder: the start as it was, before it was made smaller.
_WHOLE_START = "start"
# A model that was trained further does better when averaged with the one that it started from.
_START_SHARE = 0.25
# The start may lack these heads, and would then add only its random weights.
_MAY_BE_NEW = ("heads.detection", "heads.relation", "heads.dependent", "heads.governor")


@dataclass(frozen=True)
class Material:
    gold: Sequence[Pair]
    clean: Sequence[str]
    trees: Sequence[Tree]
    frequencies: Mapping[str, float]
    language: Language


@dataclass(frozen=True)
class Recipe:
    is_teacher: bool
    base: str
    layers: int | None
    clean_sentences: int
    epochs: int
    learning_rate: float
    batch_positions: int
    seed: int
    # The folder of the teacher to distil.
    teacher: Path | None = None
    # A model folder to go on from, in place of `base`.
    start: Path | None = None
    # The feed-forward units that each layer of `start` keeps.
    units: int | None = None
    # The dimensions that its hidden states keep.
    width: int | None = None
    # The teacher's part in a student's targets; the rest is `start`'s.
    teacher_share: float = 1.0

    @property
    def is_distilled(self) -> bool:
        """With no other teacher, a slimmed start learns from its whole self."""
        return bool(self.teacher or self.width)

    def name(self, material: Material) -> str:
        """It changes with any setting or data, so a run resumes only its own checkpoints."""
        settings = (
            replace(self, teacher=None, start=None),
            material.gold,
            material.clean,
            material.trees,
        )
        digest = hashlib.sha256(repr(settings).encode())
        for folder, name in ((self.teacher, WEIGHTS_FILE), (self.start, HEADS_FILE)):
            if folder:
                with (folder / name).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"{'teacher' if self.is_teacher else 'tagger'}-{digest.hexdigest()[:12]}"


def start(recipe: Recipe, material: Material, work: Path) -> None:
    """Write a vocabulary and an untrained network to `work`."""
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    lexicon = material.language.lexicon
    classes = (
        Vocabulary(recipe.teacher, lexicon).classes
        if recipe.teacher
        else vocabularies.choose_classes(material.gold, material.trees, lexicon)
    )
    if recipe.start:
        network = restore_network(recipe.start, classes, lexicon, work)
        network.save(work / _WHOLE_START)
        _shrunk(network, recipe, material, Vocabulary(work, lexicon)).save(work)
        return
    seen = vocabularies.count_tokens((source for source, _ in material.gold), _GOLD_WEIGHT)
    seen += vocabularies.count_tokens(
        material.clean[:: len(material.clean) // _VOCABULARY_SENTENCES + 1]
    )
    if material.frequencies:
        seen.update({(w, False): int(f * _MODERN_WORDS) for w, f in material.frequencies.items()})
    sizes = vocabularies.TEACHER if recipe.is_teacher else vocabularies.STUDENT
    pieces = base_pieces(recipe.base, seen, work)
    spellings = vocabularies.build_vocabulary(seen, classes, sizes, pieces, lexicon, work)
    dropout = dropout_for(recipe.epochs) if recipe.is_teacher else 0.0
    vocabulary = Vocabulary(work, lexicon)
    start_network(recipe.base, recipe.layers, dropout, vocabulary, spellings).save(work)


def _shrunk(
    network: TaggerNetwork, recipe: Recipe, material: Material, vocabulary: Vocabulary
) -> TaggerNetwork:
    pairs = material.gold[:: len(material.gold) // _NARROWING_SENTENCES + 1]
    examples = list(map(Labeller.of(vocabulary, material.language.lexicon).corrected, pairs))
    batches = list(make_batches(examples, min(recipe.batch_positions, MAX_GOLD_POSITIONS)))
    if recipe.units:
        narrow(network, recipe.units, batches)
    if recipe.width:
        return slim(network, vocabulary, recipe.width, batches[::_SLIMMING_STRIDE])
    return network


def train(recipe: Recipe, material: Material, work: Path) -> TaggerNetwork:
    """Run the recipe, or what is left of it in `work`."""
    if not (work / WEIGHTS_FILE).exists():
        start(recipe, material, work)
    torch.manual_seed(recipe.seed)
    gold, lexicon = material.gold, material.language.lexicon
    vocabulary = Vocabulary(work, lexicon)
    network = TaggerNetwork.load(work, vocabulary)
    # A piece that training never meets must stay in step with those that it does.
    network.entries.requires_grad_(not recipe.is_teacher)
    labeller, noise = Labeller.of(vocabulary, lexicon), noise_of(material.language, gold)
    curriculum = Curriculum(gold, material.clean, material.trees, labeller, noise, recipe.seed)
    pace = recipe.clean_sentences, recipe.batch_positions, recipe.learning_rate

    if recipe.is_distilled:
        teachers_vocabulary = Vocabulary(recipe.teacher or work, lexicon)
        teacher = TaggerNetwork.load(recipe.teacher or work / _WHOLE_START, teachers_vocabulary)
        teach = teaching(teacher, work)
        if recipe.start and recipe.teacher_share < 1:
            can_parse = Vocabulary(recipe.start, lexicon).relations
            heads = (*TAG_HEADS, "arc", "relation") if can_parse else TAG_HEADS
            shares = dict.fromkeys(heads, recipe.teacher_share)
            teach = blended(teach, TaggerNetwork.load(work / _WHOLE_START, vocabulary), shares)
        width, inflect_tag = teacher.entries.embedding_dim, vocabulary.word_tags.index(tags.INFLECT)
        objective = Distillation(network, teach, width, inflect_tag)
        variation = Variation(material.frequencies, lexicon)
        train_stage(objective, curriculum.lessons(teachers_vocabulary, variation, *pace), work)
    elif material.clean:
        train_stage(Supervision(network), curriculum.synthetic(*pace), work)
    if recipe.epochs:
        positions = min(recipe.batch_positions, MAX_GOLD_POSITIONS)
        stage = curriculum.corrections(recipe.epochs, positions, recipe.learning_rate / 2)
        train_stage(Supervision(network), stage, work)
    # A slimmed start is too rough to average with.
    if recipe.start and not recipe.width:
        first = torch.load(work / WEIGHTS_FILE, map_location=best_device())
        for name, weight in network.state_dict().items():
            if not name.startswith(_MAY_BE_NEW):
                weight.lerp_(first[name], _START_SHARE)
    return network
