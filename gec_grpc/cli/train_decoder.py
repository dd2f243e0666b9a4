"""`gec-grpc train seq2seq`, and the calibration of any decoder."""

import shutil
from argparse import Namespace
from pathlib import Path
from typing import Any

from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.cli.material import corrections, has_own_corrections, validation
from gec_grpc.config import Style
from gec_grpc.decoding.manifest import read_decoder_manifest
from gec_grpc.decoding.spans import PHRASES_FILE
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.ua_gec import training_pairs
from gec_grpc.languages.registry import find_language
from gec_grpc.training.chooser import calibrate_decoder
from gec_grpc.training.corpora import (
    Pair,
    data_names,
    read_clean_text,
    read_corrections,
    usable_pairs,
)
from gec_grpc.training.seq2seq.conversion import convert
from gec_grpc.training.seq2seq.recipe import Recipe, train
from gec_grpc.training.seq2seq.schedule import Material

# UA-GEC's, by style.
_LAYERS: dict[Style, str] = {"minimal": "gec-only", "fluent": "gec-fluency"}


def train_decoder(arguments: Namespace) -> None:
    language, output = find_language(arguments.language), arguments.output
    is_ua_gec = not has_own_corrections(arguments)
    gold: dict[Style, list[Pair]] = {"minimal": corrections(arguments)}
    tagger = _tagger(arguments, language.code)
    unit = arguments.unit or ("span" if arguments.tagger or tagger.exists() else "sentence")
    if unit == "span" and not tagger.exists():
        raise ConfigError(f"spans need a tagger to highlight them, and {tagger} is missing")
    if arguments.fluent_parallel:
        gold["fluent"] = read_corrections(arguments.fluent_parallel, ())
    elif is_ua_gec:
        gold["fluent"] = usable_pairs(training_pairs(_LAYERS["fluent"]))
    unique = {style: list(dict.fromkeys(pairs)) for style, pairs in gold.items()}
    material = Material(unique, read_clean_text(arguments.clean_text), language)
    given: dict[str, Any] = {name: getattr(arguments, name) for name in Recipe.__dataclass_fields__}
    given |= {"unit": unit, "tagger": tagger}
    recipe = Recipe(**given)
    work = arguments.checkpoints.expanduser() / f"decoder-{recipe.digest(material)}"
    print(f"Checkpoints go to {work}", flush=True)
    checkpoint = train(recipe, material, work)
    shutil.copyfile(work / PHRASES_FILE, output / PHRASES_FILE)
    files = [*(arguments.parallel or ()), *arguments.m2, *(arguments.fluent_parallel or ())]
    names = data_names(is_ua_gec, [*files, *arguments.clean_text])
    gaps = convert(checkpoint, output, language.code, recipe.base, names)
    print(f"Wrote {output}, which matches Transformers: {gaps}", flush=True)
    if tagger.exists():
        calibrate(arguments)


def calibrate(arguments: Namespace) -> None:
    manifest = read_decoder_manifest(arguments.output)
    tagger = _tagger(arguments, manifest.language)
    for style in manifest.framing.prompts:
        m2 = (style == "fluent" and arguments.fluent_validation) or arguments.validation
        if not (items := validation(m2, manifest.language, _LAYERS[style])):
            continue
        scores = calibrate_decoder(arguments.output, tagger, style, items).scores
        print(f"Calibrated the {style} style of {manifest.version}: {scores}", flush=True)


def _tagger(arguments: Namespace, language: str) -> Path:
    return Path(arguments.tagger or SHIPPED_MODELS / f"{language}-tagger")
