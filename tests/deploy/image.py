"""Follows the Dockerfiles in a folder that stands for /opt, with no container engine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from dockerfile_parse import DockerfileParser

from tests.deploy.manifests import ROOT


class Image:
    """Each Dockerfile goes on from the last, and its stages share the folder."""

    def __init__(self, folder):
        self.folder = folder
        own = {name: value for name, value in os.environ.items() if not name.startswith("GEC_")}
        # The base image's python3 is this Python.
        base = Path(sys.base_prefix, "bin")
        self.env = own | {"PATH": f"{base}{os.pathsep}{own['PATH']}"}
        self.entrypoint = []

    def moved(self, text):
        return text.replace("/opt/", f"{self.folder}/").replace("0.0.0.0", "127.0.0.1")

    def build(self, name, **arguments):
        with (ROOT / "deploy" / "docker" / name).open("rb") as file:
            steps = DockerfileParser(fileobj=file).structure
        for step in steps:
            value = self.moved(step["value"])
            match step["instruction"], value.split():
                case "COPY", [*sources, target] if not value.startswith("--from"):
                    for source in sources:
                        _copy(ROOT / source, Path(target))
                # The machine's own packages are not a test's to change.
                case "RUN", words if words[0] != "apt-get":
                    subprocess.run(value, shell=True, env=self.env | arguments, check=True)
                case "ENV", pairs:
                    for key, _, new in (pair.partition("=") for pair in pairs):
                        self.env[key] = new.replace(f"${key}", self.env.get(key, ""))
                case "ENTRYPOINT", _:
                    self.entrypoint = json.loads(value)

    def files(self):
        return {path: path.lstat().st_mtime_ns for path in self.folder.rglob("*")}


def _copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__", "weights"))
    else:
        target.mkdir(parents=True, exist_ok=True)
        source.copy_into(target)
