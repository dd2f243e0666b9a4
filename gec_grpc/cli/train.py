"""`gec-grpc train`."""

from argparse import Namespace
from pathlib import Path

from gec_grpc.evaluation.corpus import read_m2
from gec_grpc.evaluation.ua_gec import read_ua_gec
from gec_grpc.languages.uk.language import UKRAINIAN
from gec_grpc.training.calibration import calibrate
from gec_grpc.training.data import gold_pairs
from gec_grpc.training.export import check_output, export
from gec_grpc.training.speller import train_speller
from gec_grpc.training.tagger import Recipe, train


def run(arguments: Namespace) -> int:
    parallel = arguments.parallel and tuple(arguments.parallel)
    if arguments.recipe == "speller":
        train_speller(gold_pairs(parallel), UKRAINIAN, arguments.output)
        return 0
    check_output(arguments.output)
    m2 = arguments.validation
    validation = read_m2(m2) if m2 else read_ua_gec("validation", "gec-only")
    recipe = Recipe(
        arguments.base,
        arguments.layers,
        tuple(arguments.clean_text),
        arguments.clean_sentences,
        arguments.epochs,
        arguments.learning_rate,
        arguments.seed,
        parallel,
    )
    work = (arguments.checkpoints or Path.home() / ".cache" / "gec-grpc") / recipe.name()
    print(f"Checkpoints go to {work}", flush=True)
    export(train(recipe, work), work, arguments.output, recipe.base, recipe.data_names())
    manifest = calibrate(arguments.output, validation)
    print(f"Wrote {manifest.version} to {arguments.output}: {manifest.scores}")
    return 0
