"""`gec-grpc train`."""

import shutil
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gec_grpc.cli.material import corrections, data_used, start_of, validation
from gec_grpc.cli.train_decoder import calibrate, train_decoder
from gec_grpc.cli.train_method import METHODS, train_method
from gec_grpc.decoding.manifest import read_any_manifest
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item
from gec_grpc.languages.registry import find_language
from gec_grpc.tagging.manifest import read_manifest
from gec_grpc.tagging.vocabulary import VOCABULARY_FILES, Vocabulary
from gec_grpc.training.chooser import calibrate_tagger
from gec_grpc.training.corpora import (
    check_output,
    read_clean_text,
    reference_pairs,
)
from gec_grpc.training.examples import Labeller
from gec_grpc.training.export import export
from gec_grpc.training.network import WEIGHTS_FILE
from gec_grpc.training.speller import train_speller
from gec_grpc.training.tag_scores import score_network
from gec_grpc.training.tagger import Material, Recipe, train
from gec_grpc.training.treebank import read_trees
from gec_grpc.training.variation import common_words


def run(arguments: Namespace) -> int:
    output: Path = arguments.output
    if arguments.recipe == "speller":
        language = find_language(arguments.language)
        train_speller(corrections(arguments), language.typos, language.lexicon, output)
        return 0
    check_output(output)
    if arguments.recipe == "seq2seq":
        train_decoder(arguments)
        return 0
    if arguments.recipe in METHODS:
        train_method(arguments)
        return 0
    manifest = read_any_manifest(arguments.model) if arguments.recipe == "chooser" else None
    if manifest:
        arguments.language = manifest.language
    held = validation(arguments.validation, arguments.language)
    if manifest:
        if not held:
            raise ConfigError(f"for {manifest.language!r}, name the data with --validation")
        shutil.copytree(arguments.model, output, dirs_exist_ok=True)
        if manifest.kind == "decoder":
            calibrate(arguments)
            return 0
    else:
        _train_network(arguments, held)
    if arguments.recipe != "teacher":
        scores = calibrate_tagger(output, held).scores
        print(f"Wrote {read_manifest(output).version} to {output}: {scores}")
    return 0


def _train_network(arguments: Namespace, items: Sequence[Item]) -> None:
    teacher, language = arguments.teacher, find_language(arguments.language)
    lexicon = language.lexicon
    if teacher and not (teacher / WEIGHTS_FILE).exists():
        raise ConfigError(f"{teacher} is not the output of `gec-grpc train teacher`")
    if not (teacher or arguments.width or arguments.epochs or arguments.clean_text):
        raise ConfigError("with --epochs 0, training needs --clean-text or --teacher")
    if (arguments.units or arguments.width) and not arguments.start:
        raise ConfigError("--units and --width narrow a trained model, so they need --start")
    if arguments.teacher_share < 1 and not (teacher and arguments.start):
        raise ConfigError("--teacher-share needs both --teacher and --start")
    if (origin := start_of(arguments)) and origin.kind != "tagger":
        raise ConfigError(f"{arguments.start} is not a tagger")
    recipe = Recipe(
        is_teacher=arguments.recipe == "teacher",
        base=origin.base_model if origin else arguments.base,
        layers=arguments.layers,
        clean_sentences=arguments.clean_sentences,
        epochs=arguments.epochs,
        learning_rate=arguments.learning_rate,
        batch_positions=arguments.batch_positions,
        seed=arguments.seed,
        teacher=teacher,
        start=arguments.start,
        units=arguments.units,
        width=arguments.width,
        teacher_share=arguments.teacher_share,
    )
    # Synthetic corrections bring no words of their own.
    needs_words = recipe.is_distilled or (language.mistakes and not recipe.is_teacher)
    material = Material(
        gold=list(dict.fromkeys(corrections(arguments))),
        clean=read_clean_text(arguments.clean_text),
        trees=read_trees(arguments.treebank) if arguments.treebank else [],
        frequencies=common_words(language.code, lexicon) if needs_words else {},
        language=language,
    )
    held_trees = read_trees(path) if (path := arguments.validation_treebank) else []
    work = arguments.checkpoints.expanduser() / recipe.name(material)
    print(f"Checkpoints go to {work}", flush=True)
    network = train(recipe, material, work)

    labeller = Labeller.of(Vocabulary(work, lexicon), lexicon)
    held = [
        *map(labeller.corrected, reference_pairs(items) if items else ()),
        *map(labeller.parsed, held_trees),
    ]
    print(f"The network's own scores: {score_network(network, held)}", flush=True)
    for name in VOCABULARY_FILES:
        shutil.copyfile(work / name, arguments.output / name)
    if recipe.is_teacher:
        network.save(arguments.output)
    else:
        names = data_used(arguments, arguments.treebank)
        export(network, arguments.output, language.code, recipe.base, names)
