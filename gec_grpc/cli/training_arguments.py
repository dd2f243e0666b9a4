"""The grammar of `gec-grpc data`, `train` and `model`."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

CACHE = Path("~/.cache/gec-grpc")
_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PROMPT = "goes before each input"
_DEFAULT = "default: %(default)s"


def bounded(kind: type[float], least: float, most: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most or math.isinf(value):
            allowed = f"{least} or more" if math.isinf(most) else f"{least} to {most}"
            raise ArgumentTypeError(f"{text!r} must be {allowed}")
        return value

    return number


def _add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, required=True, metavar="FOLDER")


def _add_corrections(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--parallel", nargs=2, type=Path, metavar=("SOURCE", "TARGET"), help="default: UA-GEC")
    add("--m2", nargs="+", type=Path, default=[], metavar="FILE", help="corrections, in M2")
    parser.add_argument("--language", default="uk", help=_DEFAULT)
    _add_output(parser)


def add_data(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    corrupt = actions.add_parser("corrupt", help="put errors into clean text, as people make them")
    add = corrupt.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a sentence a line; plain or .xz")
    add("--rate", type=bounded(float, 0), default=1, help="multiplies the odds of every error")
    add("--word-rate", type=bounded(float, 0), default=1, help="and again, of typos and forms")
    add("--seed", type=int, default=1)
    _add_corrections(corrupt)

    prepare = actions.add_parser("prepare", help="clean a corpus of corrections")
    add = prepare.add_argument
    add("--min-similarity", type=bounded(float, 0, 1), default=0.87, help=f"0 is off; {_DEFAULT}")
    add("--embedder", default=_MINILM, help="a sentence encoder: a name or a folder")
    add("--flatten", action="store_true", help="make a pair for each edit")
    _add_corrections(prepare)


def add_train(parser: ArgumentParser) -> None:
    recipes = parser.add_subparsers(dest="recipe", required=True)
    teacher = recipes.add_parser("teacher", help="a large tagger to distil; run again to resume")
    _add_network(teacher)
    teacher.set_defaults(
        base="FacebookAI/xlm-roberta-large",
        clean_sentences=800_000,
        learning_rate=4e-5,
        teacher=None,
        start=None,
        units=None,
        width=None,
        teacher_share=1,
    )

    tagger = recipes.add_parser("tagger", help="the edit tagger; run it again to resume")
    tagger.add_argument("--teacher", type=Path, metavar="FOLDER", help="distil this teacher")
    tagger.add_argument(
        "--start", type=Path, metavar="FOLDER", help="go on from this model, not from --base"
    )
    tagger.add_argument(
        "--units", type=bounded(int, 1), help="narrow --start to so many feed-forward units a layer"
    )
    tagger.add_argument(
        "--width", type=bounded(int, 1), help="project --start's states onto so many dimensions"
    )
    tagger.add_argument(
        "--teacher-share",
        type=bounded(float, 0, 1),
        default=1,
        help=f"the teacher's part in the targets, beside that of --start; {_DEFAULT}",
    )
    _add_network(tagger)
    tagger.set_defaults(base=_MINILM, layers=6, clean_sentences=260_000, learning_rate=2.5e-4)

    decoder = recipes.add_parser("seq2seq", help="an encoder-decoder; run it again to resume")
    _add_decoder(decoder)

    _add_methods(recipes.add_parser)

    chooser = recipes.add_parser("chooser", help="a copy of a model with new confidences")
    chooser.add_argument("--model", type=Path, required=True, metavar="FOLDER")
    _add_output(chooser)
    for recipe in (teacher, tagger, decoder, chooser):
        recipe.add_argument("--validation", metavar="M2", help="default: UA-GEC's")
    for recipe in (decoder, chooser):
        add = recipe.add_argument
        add("--fluent-validation", metavar="M2", help="for a decoder's fluent style")
        add("--tagger", type=Path, metavar="FOLDER", help="before the decoder; default: shipped")
    _add_corrections(recipes.add_parser("speller", help="the weights that rank suggestions"))


def add_model(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("list", help="describe model folders").add_argument
    add("folders", nargs="*", type=Path, help="default: the shipped models")
    importing = actions.add_parser("import", help="convert a Hugging Face encoder-decoder")
    add = importing.add_argument
    add("checkpoint", metavar="NAME_OR_FOLDER")
    add("--output", type=Path, metavar="FOLDER", help="default: its name, with -gec after it")
    add("--language", help="default: uk, or en if it cannot spell Ukrainian")
    add("--prompt", default="", metavar="TEXT", help=_PROMPT)
    add("--fluent-prompt", metavar="TEXT", help="the prefix that asks it for better wording")


def _add_network(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--base", help=f"a BERT or RoBERTa encoder: a name or a folder; {_DEFAULT}")
    add("--epochs", type=bounded(int, 0), default=3, help=f"on people's corrections; {_DEFAULT}")
    add("--treebank", type=Path, metavar="CONLLU", help="trains the parsing head")
    add("--validation-treebank", type=Path, metavar="CONLLU", help="scores the parsing head")
    _add_layers(parser)
    _add_clean_text(parser)
    _add_run(parser)


def _add_decoder(parser: ArgumentParser) -> None:
    add, positive = parser.add_argument, bounded(int, 1)
    add("--base", required=True, help="an encoder-decoder or a RoBERTa encoder: a name or a folder")
    add("--unit", choices=("span", "sentence"), help="default: span, if there is a tagger")
    add("--prompt", default="", metavar="TEXT", help=_PROMPT)
    add("--fluent-parallel", nargs=2, type=Path, metavar=("SOURCE", "TARGET"), help="rewordings")
    _add_epochs(parser)
    _add_layers(parser)
    add("--decoder-layers", type=positive, help="for an encoder; default: 1")
    add("--units", type=positive, help="narrow an encoder to so many feed-forward units a layer")
    add("--pieces", type=positive, help="keep so many of an encoder's pieces")
    _add_clean_text(parser)
    _add_run(parser)
    parser.set_defaults(clean_sentences=100_000, learning_rate=1.5e-4)


def _add_methods(add_recipe: Callable[..., ArgumentParser]) -> None:
    positive = bounded(int, 1)
    recurrent = add_recipe("recurrent", help="an LSTM encoder-decoder, for `compare`")
    add = recurrent.add_argument
    add("--attention", choices=("none", "dot", "general", "concat"), help=_DEFAULT)
    add("--width", type=bounded(int, 2), help=f"an even number; {_DEFAULT}")
    edits = add_recipe("edits", help="a decoder of edits that points at spans, for `compare`")
    _add_layers(edits)
    for method in (recurrent, edits):
        add = method.add_argument
        add("--base", default=_MINILM, help=f"an encoder with XLM-R's tokeniser; {_DEFAULT}")
        add("--pieces", type=positive, help=f"keep so many of its pieces; {_DEFAULT}")
        _add_epochs(method)
        _add_clean_text(method)
        _add_run(method)
    recurrent.set_defaults(attention="general", width=256, pieces=4_000)
    recurrent.set_defaults(clean_sentences=135_000, epochs=4, learning_rate=1.5e-3)
    edits.set_defaults(layers=6, pieces=10_000)
    edits.set_defaults(clean_sentences=12_000, epochs=2, learning_rate=2.5e-4)

    adversarial = add_recipe("adversarial", help="fine-tune either against a discriminator")
    add, share = adversarial.add_argument, bounded(float, 0, 1)
    add("--start", type=Path, required=True, metavar="FOLDER", help="the model to fine-tune")
    add("--roll-outs", type=positive, default=2, help=f"for each reward; {_DEFAULT}")
    add("--policy-share", type=share, default=0.5, help=f"the rest is likelihood; {_DEFAULT}")
    _add_epochs(adversarial)
    _add_run(adversarial)
    adversarial.set_defaults(clean_text=[], clean_sentences=0, epochs=0.4, learning_rate=2e-4)


def _add_epochs(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--epochs", type=bounded(float, 0), default=1, help=f"on people's corrections; {_DEFAULT}")


def _add_layers(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--layers", type=bounded(int, 1), help=f"keep so many of an encoder's layers; {_DEFAULT}")


def _add_clean_text(parser: ArgumentParser) -> None:
    add, positive = parser.add_argument, bounded(int, 1)
    add("--clean-text", nargs="+", type=Path, default=[], metavar="FILE", help="plain or .xz")
    add("--clean-sentences", type=positive, help=f"in the first stage; {_DEFAULT}")


def _add_run(parser: ArgumentParser) -> None:
    add, positive = parser.add_argument, bounded(int, 1)
    add("--learning-rate", type=bounded(float, 0, 1), help=_DEFAULT)
    add("--batch-positions", type=positive, default=800, help=_DEFAULT)
    add("--seed", type=int, default=1)
    add("--checkpoints", type=Path, default=CACHE, metavar="FOLDER", help=_DEFAULT)
    _add_corrections(parser)
