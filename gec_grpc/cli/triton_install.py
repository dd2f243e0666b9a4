"""Installs a real Triton server from NVIDIA's wheel, with no container."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import gec_grpc
from gec_grpc.errors import ConfigError

_SERVER = "nvidia-pytriton==0.7.0"
TRITON = Path("server", "pytriton", "tritonserver")
_LIBRARIES = ("ctranslate2>=4.9,<5", "msgspec", "numpy<2", "threadpoolctl")
_CUBLAS = "nvidia-cublas-cu12"
# The wheel's Python backend needs NumPy 1, which no later Python has.
_VERSIONS = ("3.12", "3.11")
_DESCRIBE = "import sysconfig as s; print(*s.get_config_vars('VERSION', 'LIBDIR'), sep='\\n')"


class Python(NamedTuple):
    command: str
    version: str
    libraries: str


def find_python(named: str | None) -> Python:
    for command in [named] if named else [f"python{version}" for version in _VERSIONS]:
        if shutil.which(command):
            asked = subprocess.run([command, "-c", _DESCRIBE], capture_output=True, text=True)
            version, _, libraries = asked.stdout.strip().partition("\n")
            if version in _VERSIONS and Path(libraries, f"libpython{version}.so.1.0").exists():
                return Python(command, version, libraries)
    raise ConfigError("Triton needs Python 3.12 or 3.11 with its shared library; see --python")


def install(python: Python, device: str, home: Path) -> None:
    """An environment with the server and what our backends import, made on first use."""
    package = Path(gec_grpc.__file__).parent
    link = home / "lib" / f"python{python.version}" / "site-packages" / package.name
    if not link.is_symlink():
        if home.exists() and any(home.iterdir()) and not (home / "pyvenv.cfg").exists():
            raise ConfigError(f"{home} is not empty; name a new folder")
        print(f"Installing {_SERVER} in {home}", file=sys.stderr)
        pip = [str(home / "bin" / "python"), "-m", "pip", "install", "--quiet"]
        for step in (
            [python.command, "-m", "venv", str(home)],
            [*pip, *_LIBRARIES, *([_CUBLAS] if device == "cuda" else [])],
            [*pip, "--no-deps", "--upgrade", "--target", str(home / "server"), _SERVER],
        ):
            if subprocess.run(step).returncode:
                raise ConfigError(f"could not install Triton in {home}")
        server = home / TRITON
        stubs = server / "python_backend_stubs" / python.version
        shutil.copy(stubs / "triton_python_backend_stub", server / "backends" / "python")
    # In a container, the link is right already and cannot be written.
    if link.resolve() != package.resolve():
        link.unlink(missing_ok=True)
        link.symlink_to(package)
