"""Runs load.js in k6, which must be on the PATH."""

import json
import math
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

SCRIPT = Path(__file__).with_name("load.js")


@dataclass(frozen=True)
class Load:
    rate: float  # calls a second
    seconds: int
    sentences: int = 1  # in a call, or on a stream, where each is an item
    stream: bool = False
    profile: str = ""
    priority: str = "PRIORITY_INTERACTIVE"
    deadline: float = 30
    # Calls that can be under way at once. Any that finds no caller is counted as not sent.
    callers: int = 200


class Times(NamedTuple):
    """In milliseconds."""

    count: int = 0
    p50: float = math.nan
    p99: float = math.nan
    most: float = math.nan


class Result(NamedTuple):
    answered: Times
    refused: Times
    failed: int
    unsent: int  # of all the loads in the run


class Generator:
    """Goes through the sentences in order, and starts again only when they run out."""

    def __init__(self, sentences):
        self._sentences = sentences
        self._position = 0

    def run(self, address, **loads):
        """All the loads at once. Returns each one's result by its name."""
        planned = {}
        for name, load in loads.items():
            planned[name] = asdict(load) | {"first_sentence": self._position}
            self._position += math.ceil(load.rate * load.seconds + 1) * load.sentences
        with tempfile.TemporaryDirectory() as folder:
            plan, sentences, result = (Path(folder, name) for name in ("plan", "text", "result"))
            sentences.write_text(json.dumps(self._sentences))
            files = {"sentences": str(sentences), "result": str(result)}
            plan.write_text(json.dumps({"address": address, "loads": planned} | files))
            flags = ["--quiet", "--no-usage-report", "--address=", "--env", f"PLAN={plan}"]
            subprocess.run(["k6", "run", *flags, SCRIPT], check=True)
            values = {name: one["values"] for name, one in json.loads(result.read_text()).items()}

        def times(name):
            found = values.get(name)
            return Times(*map(found.get, ("count", "med", "p(99)", "max"))) if found else Times()

        return {
            name: Result(
                times(f"{name}_answered"),
                times(f"{name}_refused"),
                values.get(f"{name}_failed", {}).get("count", 0),
                values.get("dropped_iterations", {}).get("count", 0),
            )
            for name in loads
        }
