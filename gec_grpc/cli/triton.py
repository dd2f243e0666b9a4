"""`gec-grpc triton`: a real Triton server, from NVIDIA's wheel, with no container."""

import os
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple, NoReturn

import ctranslate2

import gec_grpc
from gec_grpc.backends.repository import weights_of
from gec_grpc.cli.training_arguments import CACHE
from gec_grpc.errors import ConfigError

_SERVER = "nvidia-pytriton==0.7.0"
_TRITON = Path("server", "pytriton", "tritonserver")
_LIBRARIES = ("ctranslate2>=4.9,<5", "msgspec", "numpy<2", "threadpoolctl")
_CUBLAS = "nvidia-cublas-cu12"
# The wheel's Python backend needs NumPy 1, which no later Python has.
_VERSIONS = ("3.12", "3.11")
_DESCRIBE = "import sysconfig as s; print(*s.get_config_vars('VERSION', 'LIBDIR'), sep='\\n')"


class _Python(NamedTuple):
    command: str
    version: str
    libraries: str


def run(arguments: Namespace) -> NoReturn:
    repository: Path = arguments.repository.resolve()
    # An entry that waits for the operator's weights is left out.
    versions = (path.parent for path in repository.glob("*/*/model.py"))
    names = sorted({version.parent.name for version in versions if weights_of(version).exists()})
    if not names:
        raise ConfigError(f"{repository} holds no models; name a folder with --repository")
    has_gpu = ctranslate2.get_cuda_device_count() > 0
    if arguments.device == "cuda" and not has_gpu:
        raise ConfigError("the device is set to cuda, but there is no GPU")
    device = "cuda" if has_gpu and arguments.device != "cpu" else "cpu"
    print(f"Serving {', '.join(names)} on {device}", file=sys.stderr, flush=True)
    python = _find_python(arguments.python)
    home = _install(python, device)
    host, triton = arguments.host, home / _TRITON
    # Choosing entries by Triton's own means would let any caller load code into it.
    links = home / f"repository-{arguments.port}"
    shutil.rmtree(links, ignore_errors=True)
    links.mkdir()
    for name in names:
        (links / name).symlink_to(repository / name)
    flags = {
        "model-repository": links,
        "backend-directory": triton / "backends",
        # It clears what a killed server of this name left in shared memory.
        "backend-config": f"python,shm-region-prefix-name=gec_grpc_{arguments.port}_",
        "allow-http": "false",
        "grpc-address": host,
        "grpc-port": arguments.port,
        "metrics-address": host,
        "metrics-port": arguments.metrics_port,
        **({"model-config-name": "cpu"} if device == "cpu" else {}),
    }
    server = triton / "bin" / "tritonserver"
    command = [str(server), "--disable-auto-complete-config"]
    command += [f"--{name}={value}" for name, value in flags.items()]
    # The backend finds its Python by PATH alone.
    paths = {"PATH": str(home / "bin"), "LD_LIBRARY_PATH": python.libraries}
    variables = {n: os.pathsep.join(filter(None, (p, os.environ.get(n)))) for n, p in paths.items()}
    os.execve(server, command, os.environ | variables)


def _find_python(named: str | None) -> _Python:
    for command in [named] if named else [f"python{version}" for version in _VERSIONS]:
        if shutil.which(command):
            asked = subprocess.run([command, "-c", _DESCRIBE], capture_output=True, text=True)
            version, _, libraries = asked.stdout.strip().partition("\n")
            if version in _VERSIONS and Path(libraries, f"libpython{version}.so.1.0").exists():
                return _Python(command, version, libraries)
    raise ConfigError("Triton needs Python 3.12 or 3.11 with its shared library; see --python")


def _install(python: _Python, device: str) -> Path:
    """An environment with the server and what our backends import, made on first use."""
    package = Path(gec_grpc.__file__).parent
    home = CACHE.expanduser() / f"triton-{python.version}-{device}"
    link = home / "lib" / f"python{python.version}" / "site-packages" / package.name
    if not link.is_symlink():
        print(f"Installing {_SERVER} in {home}", file=sys.stderr)
        pip = [str(home / "bin" / "python"), "-m", "pip", "install", "--quiet"]
        for step in (
            [python.command, "-m", "venv", "--clear", str(home)],
            [*pip, *_LIBRARIES, *([_CUBLAS] if device == "cuda" else [])],
            [*pip, "--no-deps", "--target", str(home / "server"), _SERVER],
        ):
            if subprocess.run(step).returncode:
                raise ConfigError(f"could not install Triton in {home}")
        server = home / _TRITON
        stubs = server / "python_backend_stubs" / python.version
        shutil.copy(stubs / "triton_python_backend_stub", server / "backends" / "python")
    link.unlink(missing_ok=True)
    link.symlink_to(package)
    return home
