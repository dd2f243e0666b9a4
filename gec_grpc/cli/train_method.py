"""`gec-grpc train recurrent`, `edits` and `adversarial`."""

from argparse import Namespace
from typing import Any

from gec_grpc.cli.material import corrections, data_used, start_of
from gec_grpc.errors import ConfigError
from gec_grpc.languages.registry import find_language
from gec_grpc.training.corpora import read_clean_text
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
    if kind is AdversarialRecipe and not (arguments.start / SHAPE_FILE).exists():
        raise ConfigError(
            f"{arguments.start} is not the output of `gec-grpc train recurrent` or `edits`"
        )
    origin = start_of(arguments)
    recipe = kind(**{name: getattr(arguments, name) for name in kind.__dataclass_fields__})
    gold = list(dict.fromkeys(corrections(arguments)))
    material = Material({"minimal": gold}, read_clean_text(arguments.clean_text), language)
    work = arguments.checkpoints.expanduser() / f"{arguments.recipe}-{recipe.digest(material)}"
    work.mkdir(parents=True, exist_ok=True)
    print(f"Checkpoints go to {work}", flush=True)
    model, seconds = recipe.train(material, work)
    base = origin.base_model if origin else recipe.base
    model.export(arguments.output, language.code, base, data_used(arguments))
    print(f"Wrote {arguments.output}; its training took {seconds / 60:.0f} minutes of CPU")
