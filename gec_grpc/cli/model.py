"""`gec-grpc model`."""

from argparse import Namespace
from pathlib import Path

from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.config import Style
from gec_grpc.decoding.manifest import read_any_manifest
from gec_grpc.languages.registry import find_language
from gec_grpc.tagging.manifest import MANIFEST_FILE, megabytes_of

# Only an import needs torch.
lazy from gec_grpc.training.corpora import check_output
lazy from gec_grpc.training.seq2seq.checkpoints import best_language, open_checkpoint
lazy from gec_grpc.training.seq2seq.conversion import SAMPLES, convert


def run(arguments: Namespace) -> int:
    if arguments.action == "import":
        _import(arguments)
        return 0
    shipped = sorted(path.parent for path in SHIPPED_MODELS.glob(f"*/{MANIFEST_FILE}"))
    for folder in arguments.folders or shipped:
        _describe(folder)
    return 0


def _import(arguments: Namespace) -> None:
    name = arguments.checkpoint
    code = find_language(arguments.language or best_language(name, SAMPLES)).code
    output: Path = arguments.output or Path(Path(name).resolve().name + "-gec")
    prompts: dict[Style, str] = {"minimal": arguments.prompt}
    if arguments.fluent_prompt is not None:
        prompts["fluent"] = arguments.fluent_prompt
    checkpoint = open_checkpoint(name, code, prompts)
    check_output(output)
    gaps = convert(checkpoint, output, code, name)
    print(f"It matches Transformers: {gaps}")
    _describe(output)


def _describe(folder: Path) -> None:
    manifest = read_any_manifest(folder)
    size = f"{megabytes_of(folder):.0f} MB"
    fields = manifest.version, manifest.kind, manifest.language, size, folder
    print(*fields, sep="\t")
