"""The command line's grammar. It imports little, so that --help is quick."""

from argparse import ArgumentParser, ArgumentTypeError
from importlib.metadata import version
from pathlib import Path

from gec_grpc.api import Category
from gec_grpc.cli.training_arguments import add_data, add_model, add_train


def _category(name: str) -> Category:
    try:
        return Category[name.upper().removeprefix("CATEGORY_")]
    except KeyError:
        choices = ", ".join(category.name.lower() for category in Category)
        raise ArgumentTypeError(f"unknown category {name!r}; choose from {choices}") from None


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="gec-grpc", description="Corrects Ukrainian text.")
    parser.add_argument("--version", action="version", version=version("gec-grpc"))
    commands = parser.add_subparsers(dest="command", required=True)
    _add_serve(commands.add_parser("serve", help="run the gRPC gateway"))
    _add_correct(commands.add_parser("correct", help="correct files, text or standard input"))
    _add_evaluate(commands.add_parser("evaluate", help="score the pipeline on a corpus"))
    add_data(commands.add_parser("data", help="make or clean training data"))
    add_train(commands.add_parser("train", help="train a model"))
    add_model(commands.add_parser("model", help="list or import models"))
    _add_triton(commands.add_parser("triton", help="run the models on a local Triton server"))
    return parser


def _add_triton(parser: ArgumentParser) -> None:
    add, default = parser.add_argument, "default: %(default)s"
    add("--repository", type=Path, default="model_repository", metavar="FOLDER", help=default)
    add("--device", choices=("auto", "cpu", "cuda"), default="auto", help=default)
    add("--host", default="127.0.0.1", help=default)
    add("--port", type=int, default=8001, help=default)
    add("--metrics-port", type=int, default=8002, help=default)
    add("--python", metavar="COMMAND", help="for Triton; default: python3.12 or python3.11")


def _add_serve(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", help="default: 127.0.0.1")
    add("--port", type=int, help="default: 50051; 0 picks a free port")
    add("--metrics-port", type=int, help="default: 9464; 0 picks a free port")
    add("--triton", metavar="ADDRESS", help="run the models there, not in this process")
    add("--config", metavar="FILE", help="settings and profiles, in TOML")


def _add_request_options(parser: ArgumentParser) -> None:
    backend = parser.add_mutually_exclusive_group()
    backend.add_argument("--server", metavar="ADDRESS", help="use a gateway, not this process")
    backend.add_argument("--config", metavar="FILE", help="settings and profiles, in TOML")
    add = parser.add_argument
    add("--language", default="", help="default: detect")
    add("--profile", default="", help="default: fast")
    add("--min-confidence", type=float, metavar="P", help="default: the model's threshold")
    add("--allow", action="append", default=[], metavar="WORD", help="never flag this word")
    add("--disable-rule", action="append", default=[], metavar="ID")
    add("--disable-category", action="append", default=[], type=_category, metavar="NAME")


def _add_correct(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("files", nargs="*", default=[], metavar="FILE", help="UTF-8 plain text")
    source.add_argument("--text")
    parser.add_argument("--output", choices=("text", "diff", "json", "m2"), default="text")
    parser.add_argument("--n-best", type=int, default=1, help="hypotheses a sentence, in JSON")
    _add_request_options(parser)


def _add_evaluate(parser: ArgumentParser) -> None:
    corpus = parser.add_mutually_exclusive_group()
    splits = ("train", "validation", "test")
    corpus.add_argument("--ua-gec", choices=splits, help="default: validation")
    corpus.add_argument("--m2", metavar="FILE")
    corpus.add_argument("--reference", action="append", metavar="FILE", help="with --source")
    add = parser.add_argument
    add("--layer", choices=("gec-only", "gec-fluency"), default="gec-only", help="of UA-GEC")
    add("--source", metavar="FILE", help="the sentences as they were written, one a line")
    add("--hypothesis", metavar="FILE", help="score these lines instead of the pipeline")
    add("--save", metavar="FILE", type=Path, help="write the corrected lines here")
    add("--json", action="store_true")
    add("--n-best", type=int, default=10, help="the length of the list for MRR; default: 10")
    _add_request_options(parser)
