"""`gec-grpc train`."""

import shutil
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import Item, read_m2
from gec_grpc.evaluation.ua_gec import read_ua_gec
from gec_grpc.languages.uk.language import UKRAINIAN
from gec_grpc.tagging.manifest import read_manifest
from gec_grpc.tagging.vocabulary import VOCABULARY_FILES, Vocabulary
from gec_grpc.training.chooser import fit_chooser
from gec_grpc.training.corpora import (
    check_output,
    read_clean_text,
    read_corrections,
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
        train_speller(read_corrections(arguments.parallel, arguments.m2), UKRAINIAN, output)
        return 0
    check_output(output)
    m2 = arguments.validation
    validation = read_m2(m2) if m2 else read_ua_gec("validation", "gec-only")
    if arguments.recipe == "chooser":
        read_manifest(arguments.model)
        shutil.copytree(arguments.model, output, dirs_exist_ok=True)
    else:
        _train_network(arguments, validation)
    if arguments.recipe != "teacher":
        manifest = fit_chooser(output, validation, UKRAINIAN)
        print(f"Wrote {manifest.version} to {output}: {manifest.scores}")
    return 0


def _train_network(arguments: Namespace, validation: Sequence[Item]) -> None:
    teacher, lexicon = arguments.teacher, UKRAINIAN.lexicon
    if teacher and not (teacher / WEIGHTS_FILE).exists():
        raise ConfigError(f"{teacher} is not the output of `gec-grpc train teacher`")
    if not (teacher or arguments.epochs or arguments.clean_text):
        raise ConfigError("with --epochs 0, training needs --clean-text or --teacher")
    if arguments.units and not arguments.start:
        raise ConfigError("--units narrows a trained model, so it needs --start")
    if arguments.teacher_share < 1 and not (teacher and arguments.start):
        raise ConfigError("--teacher-share needs both --teacher and --start")
    origin = read_manifest(arguments.start) if arguments.start else None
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
        teacher_share=arguments.teacher_share,
    )
    material = Material(
        gold=list(dict.fromkeys(read_corrections(arguments.parallel, arguments.m2))),
        clean=read_clean_text(arguments.clean_text),
        trees=read_trees(arguments.treebank) if arguments.treebank else [],
        frequencies=common_words(UKRAINIAN.code, lexicon) if teacher else {},
        lexicon=lexicon,
    )
    held_trees = read_trees(path) if (path := arguments.validation_treebank) else []
    work = (arguments.checkpoints or Path.home() / ".cache" / "gec-grpc") / recipe.name(material)
    print(f"Checkpoints go to {work}", flush=True)
    network = train(recipe, material, work)

    labeller = Labeller.of(Vocabulary(work, lexicon), lexicon)
    held = [
        *map(labeller.corrected, reference_pairs(validation)),
        *map(labeller.parsed, held_trees),
    ]
    print(f"The network's own scores: {score_network(network, held)}", flush=True)
    for name in VOCABULARY_FILES:
        shutil.copyfile(work / name, arguments.output / name)
    if recipe.is_teacher:
        network.save(arguments.output)
    else:
        files = [
            *(arguments.parallel or ()),
            arguments.m2,
            *arguments.clean_text,
            arguments.treebank,
        ]
        names = [] if arguments.parallel or arguments.m2 else ["UA-GEC 2"]
        names = [*(origin.data if origin else ()), *names, *(file.name for file in files if file)]
        export(network, arguments.output, recipe.base, list(dict.fromkeys(names)))
