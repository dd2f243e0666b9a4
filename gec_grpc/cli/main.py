"""The `gec-grpc` command. Each subcommand's module is imported only when it runs."""

import gc
import importlib
import logging
import os
import sys
from collections.abc import Sequence

from gec_grpc.cli.arguments import make_parser
from gec_grpc.errors import ConfigError, GecError

# The extra that a command or its action needs.
_EXTRAS = {"evaluate": "evaluate"} | dict.fromkeys(("compare", "data", "train", "import"), "train")
# Checking makes many small objects and few cycles; at the default, collection takes a tenth.
_ALLOCATIONS_A_COLLECTION = 50_000


def prepare_process(*, needs_torch: bool = False) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("gec_grpc").setLevel(logging.INFO)
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    if not needs_torch:
        # CTranslate2 imports these wherever they are installed, which takes seconds.
        sys.modules.update(dict.fromkeys({"torch", "transformers"} - set(sys.modules)))  # type: ignore[arg-type]


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    extra = _EXTRAS.get(arguments.command) or _EXTRAS.get(getattr(arguments, "action", ""))
    prepare_process(needs_torch=extra == "train")
    try:
        status: int = importlib.import_module(f"gec_grpc.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
        return status
    except ModuleNotFoundError as error:
        if not extra:
            raise
        message = f"{error}; in the project's folder, run: pip install '.[{extra}]'"
    except (ConfigError, GecError) as error:
        message = str(error)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        message = f"{error.filename}: {error.strerror}"
    except KeyboardInterrupt:
        return 130
    print(f"gec-grpc: {message}", file=sys.stderr)
    return 1
