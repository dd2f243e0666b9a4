"""`gec-grpc train recurrent`, `edits` and `adversarial`."""

from argparse import Namespace
from typing import Any

from gec_grpc.cli.material import corrections, has_own_corrections
from gec_grpc.decoding.manifest import DecoderManifest, read_decoder_manifest
from gec_grpc.errors import ConfigError
from gec_grpc.languages.registry import find_language
from gec_grpc.training.corpora import data_names, read_clean_text
from gec_grpc.training.methods.adversarial import AdversarialRecipe
from gec_grpc.training.methods.model import SHAPE_FILE
from gec_grpc.training.methods.recipes import EditsRecipe, RecurrentRecipe
from gec_grpc.training.seq2seq.schedule import Material

METHODS: dict[str, Any] = {
    "recurrent": RecurrentRecipe,
    "edits": EditsRecipe,
    "adversarial": AdversarialRecipe,
}


def train_method(arguments: Namespace) -> None:
    kind, language = METHODS[arguments.recipe], find_language(arguments.language)
    origin = _origin(arguments) if kind is AdversarialRecipe else None
    recipe = kind(**{name: getattr(arguments, name) for name in kind.__dataclass_fields__})
    gold = list(dict.fromkeys(corrections(arguments)))
    material = Material({"minimal": gold}, read_clean_text(arguments.clean_text), language)
    work = arguments.checkpoints.expanduser() / f"{arguments.recipe}-{recipe.digest(material)}"
    work.mkdir(parents=True, exist_ok=True)
    print(f"Checkpoints go to {work}", flush=True)
    model, seconds = recipe.train(material, work)
    files = [*(arguments.parallel or ()), *arguments.m2, *arguments.clean_text]
    names = [
        *(origin.data if origin else ()),
        *data_names(not has_own_corrections(arguments), files),
    ]
    base = origin.base_model if origin else recipe.base
    model.export(arguments.output, language.code, base, list(dict.fromkeys(names)))
    print(f"Wrote {arguments.output}; its training took {seconds / 60:.0f} minutes of CPU")


def _origin(arguments: Namespace) -> DecoderManifest:
    start = arguments.start
    if not (start / SHAPE_FILE).exists():
        raise ConfigError(f"{start} is not the output of `gec-grpc train recurrent` or `edits`")
    origin = read_decoder_manifest(start)
    if origin.language != arguments.language:
        raise ConfigError(f"{start} is for {origin.language!r}; add --language {origin.language}")
    return origin
