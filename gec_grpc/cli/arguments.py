"""The command line's grammar. It imports little, so that --help is quick."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from importlib.metadata import version
from pathlib import Path

from gec_grpc.api import Category
from gec_grpc.cli.training_arguments import add_data, add_model, add_train, bounded

_DATABASE = "a SQLite file or postgresql://…; default: a file in your data folder"


def _category(name: str) -> Category:
    try:
        return Category[name.upper().removeprefix("CATEGORY_")]
    except KeyError:
        choices = ", ".join(category.name.lower() for category in Category)
        raise ArgumentTypeError(f"unknown category {name!r}; choose from {choices}") from None


def _rate(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise ArgumentTypeError("it must be a whole number, 0 or more")
    return int(text)


def _weights(text: str) -> tuple[str, Path]:
    if not (match := re.fullmatch(r"([\w-]+/[1-9]\d*)=(.+)", text)):
        raise ArgumentTypeError("it must look like uk-tagger/2=FOLDER")
    return match[1], Path(match[2])


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="gec-grpc", description="Corrects Ukrainian and English text.")
    parser.add_argument("--version", action="version", version=version("gec-grpc"))
    commands = parser.add_subparsers(dest="command", required=True)
    _add_serve(commands.add_parser("serve", help="run the gRPC gateway"))
    _add_correct(commands.add_parser("correct", help="correct files, text or standard input"))
    _add_account(commands.add_parser("account", help="manage accounts and their keys"))
    _add_evaluate(commands.add_parser("evaluate", help="score the pipeline on a corpus"))
    _add_compare(commands.add_parser("compare", help="score one model, as a row of a table"))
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
    add(
        "--weights",
        action="append",
        default=[],
        type=_weights,
        metavar="ENTRY/N=FOLDER",
        help="serve a model folder as a version of an entry",
    )
    add("--home", type=Path, metavar="FOLDER", help="where Triton is installed; default: a cache")
    add("--install-only", action="store_true", help="for an image; it needs no GPU")
    add("--connection-seconds", type=int, default=30, help="then gateways look for new servers")
    _add_identity(parser)
    add("--tls-client-ca", default="", metavar="FILE", help="demand certificates that it signed")


def _add_identity(parser: ArgumentParser) -> None:
    parser.add_argument("--tls-certificate", default="", metavar="FILE", help="in PEM")
    parser.add_argument("--tls-key", default="", metavar="FILE", help="in PEM")


def _add_serve(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", help="default: 127.0.0.1")
    add("--port", type=int, help="default: 50051; 0 picks a free port")
    add("--metrics-port", type=int, help="default: 9464; 0 picks a free port")
    add("--http-port", type=int, help="serve the editor and LanguageTool's API there")
    add("--processes", type=int, help="that share the ports; one uses about 2 cores; default: 1")
    add("--database", metavar="FILE_OR_URL", help=_DATABASE)
    add("--triton", metavar="ADDRESS", help="run the models there, not in this process")
    add("--config", metavar="FILE", help="settings and profiles, in TOML")


def _add_account(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)

    def action(name: str, summary: str) -> ArgumentParser:
        own = actions.add_parser(name, help=summary, description=summary)
        if name != "list":
            own.add_argument("name")
        own.add_argument("--database", metavar="FILE_OR_URL", help=_DATABASE)
        own.add_argument("--config", metavar="FILE", help="the gateway's settings, in TOML")
        return own

    rate = "characters a minute; 0 means no limit"
    action("create", "make an account, and print its key").add_argument(
        "--rate", type=_rate, default=2_000_000, help=f"{rate}; default: %(default)s"
    )
    action("list", "list the accounts, and the ids of their keys")
    action("add-key", "print a new key")
    action("revoke", "revoke its keys").add_argument("--key", metavar="ID", help="only this one")
    action("set-rate", "change its rate limit").add_argument("rate", type=_rate, help=rate)
    action("export", "write its feedback as parallel text").add_argument(
        "--output", type=Path, required=True, metavar="FOLDER"
    )
    action("delete", "delete it, with all that it stored")


def _add_request_options(parser: ArgumentParser) -> None:
    backend = parser.add_mutually_exclusive_group()
    backend.add_argument("--server", metavar="ADDRESS", help="use a gateway, not this process")
    backend.add_argument("--config", metavar="FILE", help="settings and profiles, in TOML")
    add = parser.add_argument
    add("--tls", action="store_true", help="reach --server by TLS; the next three imply it")
    add("--tls-ca", default="", metavar="FILE", help="default: the public authorities")
    _add_identity(parser)
    add("--language", default="", help="default: detect")
    add("--profile", default="", help="default: fast")
    add("--min-confidence", type=float, metavar="P", help="default: the model's threshold")
    add("--allow", action="append", default=[], metavar="WORD", help="never flag this word")
    add("--disable-rule", action="append", default=[], metavar="ID")
    add("--disable-category", action="append", default=[], type=_category, metavar="NAME")


def _add_correct(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "files", nargs="*", default=[], metavar="FILE", help="in UTF-8, or a folder"
    )
    source.add_argument("--text")
    parser.add_argument(
        "--output",
        choices=("text", "diff", "json", "m2"),
        help="default: text; diff for a folder or --check",
    )
    parser.add_argument(
        "--format", choices=("plain", "markdown", "html"), help="default: by the file's extension"
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--in-place", action="store_true", help="write the corrections into the files"
    )
    action.add_argument("--check", action="store_true", help="exit with 4 if anything would change")
    parser.add_argument("--n-best", type=int, default=1, help="hypotheses a sentence, in JSON")
    _add_request_options(parser)


def _add_corpus(parser: ArgumentParser) -> None:
    corpus = parser.add_mutually_exclusive_group()
    splits = ("train", "validation", "test")
    corpus.add_argument("--ua-gec", choices=splits, help="default: validation")
    corpus.add_argument("--m2", metavar="FILE")
    corpus.add_argument("--reference", action="append", metavar="FILE", help="with --source")
    add = parser.add_argument
    add("--layer", choices=("gec-only", "gec-fluency"), default="gec-only", help="of UA-GEC")
    add("--source", metavar="FILE", help="the sentences as they were written, one a line")


def _add_compare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="FOLDER", help="trained or imported")
    add("--table", type=Path, metavar="FILE", help="put the row into this Markdown file")
    add("--name", help="of the row; default: the folder's")
    add("--min-confidence", type=float, metavar="P", help="default: that with the best F0.5")
    add("--with-fast", action="store_true", help="beside the stages of the fast profile")
    add(
        "--rerank",
        type=bounded(float, 0),
        default=0,
        metavar="WEIGHT",
        help="of an adversarial model's discriminator",
    )
    _add_corpus(parser)


def _add_evaluate(parser: ArgumentParser) -> None:
    _add_corpus(parser)
    add = parser.add_argument
    add("--hypothesis", metavar="FILE", help="score these lines instead of the pipeline")
    add("--save", metavar="FILE", type=Path, help="write the corrected lines here")
    add("--report", metavar="FILE", type=Path, help="write an HTML page of plots and errors")
    add("--compare", metavar="FILE", help="another system's lines, to set beside these on it")
    add("--json", action="store_true")
    add("--n-best", type=int, default=10, help="the length of the list for MRR; default: 10")
    _add_request_options(parser)
