"""The rendered manifests."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
K8S = ROOT / "deploy" / "k8s"


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


@cache
def render(folder):
    return [*yaml.safe_load_all(subprocess.check_output(["kubectl", "kustomize", K8S / folder]))]


def find(folder, kind, name=""):
    of_kind = (one for one in render(folder) if one["kind"] == kind)
    return [one for one in of_kind if one["metadata"]["name"].startswith(name)]


def write_rules(path):
    (rules,) = find("overlays/gpu", "PrometheusRule")
    path.write_text(yaml.safe_dump(rules["spec"]))
    return rules["spec"]["groups"]
