"""`gec-grpc triton`: runs a real Triton server on the model repository."""

import os
import secrets
import sys
import tempfile
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

import ctranslate2

from gec_grpc.backends.repository import weights_of
from gec_grpc.channels import KEEPALIVE_MILLISECONDS
from gec_grpc.cli.training_arguments import CACHE
from gec_grpc.cli.triton_install import TRITON, Python, find_python, install
from gec_grpc.decoding.manifest import read_any_manifest
from gec_grpc.errors import ConfigError
from gec_grpc.tls import Tls

# Gateways need none of these, and they reach the server's files and memory.
_CLOSED_APIS = "shared-memory,model-repository,trace,logging"


def run(arguments: Namespace) -> int:
    has_gpu = ctranslate2.get_cuda_device_count() > 0
    if arguments.device == "cuda" and not (has_gpu or arguments.install_only):
        raise ConfigError("the device is set to cuda, but there is no GPU")
    device = arguments.device if arguments.device != "auto" else "cuda" if has_gpu else "cpu"
    python = find_python(arguments.python)
    home = (arguments.home or CACHE.expanduser() / f"triton-{python.version}-{device}").absolute()
    if arguments.install_only:
        install(python, device, home)
    else:
        _serve(arguments, python, device, home)
    return 0


def _serve(arguments: Namespace, python: Python, device: str, home: Path) -> NoReturn:
    versions = _versions(arguments.repository.resolve(), dict(arguments.weights))
    tls_flags = _tls_flags(arguments)
    print(f"Serving {', '.join(versions)} on {device}", file=sys.stderr, flush=True)
    install(python, device, home)
    links = Path(tempfile.mkdtemp(prefix="gec-grpc-triton-"))
    _link(links, versions)
    flags = {
        "model-repository": links,
        "backend-directory": home / TRITON / "backends",
        # It clears what a killed server of this name left in shared memory.
        "backend-config": f"python,shm-region-prefix-name=gec_grpc_{arguments.port}_",
        "allow-http": "false",
        "grpc-address": arguments.host,
        "grpc-port": arguments.port,
        "grpc-max-connection-age": arguments.connection_seconds * 1_000,
        "grpc-http2-min-recv-ping-interval-without-data": KEEPALIVE_MILLISECONDS // 2,
        "grpc-restricted-protocol": f"{_CLOSED_APIS}:key={secrets.token_hex()}",
        "metrics-address": arguments.host,
        "metrics-port": arguments.metrics_port,
        **tls_flags,
        **({"model-config-name": "cpu"} if device == "cpu" else {}),
    }
    server = home / TRITON / "bin" / "tritonserver"
    command = [str(server), "--disable-auto-complete-config"]
    command += [f"--{name}={value}" for name, value in flags.items()]
    # The backend finds its Python by PATH alone.
    paths = {"PATH": str(home / "bin"), "LD_LIBRARY_PATH": python.libraries}
    variables = {n: os.pathsep.join(filter(None, (p, os.environ.get(n)))) for n, p in paths.items()}
    os.execve(server, command, os.environ | variables)


def _versions(repository: Path, added: Mapping[str, Path]) -> dict[str, tuple[Path, Path]]:
    """For each name such as "uk-tagger/1", the folder of its code and its model folder."""
    stored = {
        f"{path.parent.parent.name}/{path.parent.name}": path.parent
        for path in sorted(repository.glob("*/*/model.py"))
    }
    # An entry that waits for the operator's weights is left out.
    found = {name: (code, weights_of(code)) for name, code in stored.items()}
    found = {name: folders for name, folders in found.items() if folders[1].exists()}
    for name, weights in added.items():
        entry = name.partition("/")[0]
        code = stored.get(name) or next(
            (p for p in stored.values() if p.parent.name == entry), None
        )
        if not code:
            raise ConfigError(f"{repository} has no entry {entry}")
        read_any_manifest(weights)
        found[name] = code, weights.absolute()
    if not found:
        raise ConfigError(f"{repository} holds no models; name a folder with --repository")
    return found


def _link(links: Path, versions: Mapping[str, tuple[Path, Path]]) -> None:
    """Choosing entries by Triton's own means would let any caller load code into it."""
    for name, (code, weights) in versions.items():
        version = links / name
        version.mkdir(parents=True)
        (version / "weights").symlink_to(weights)
        own = {version / path.name: path for path in code.iterdir()}
        shared = {version.parent / p.name: p for p in code.parent.iterdir() if not p.name.isdigit()}
        for link, target in (own | shared).items():
            if not link.is_symlink():
                link.symlink_to(target)


def _tls_flags(arguments: Namespace) -> dict[str, object]:
    ca, certificate, key = arguments.tls_client_ca, arguments.tls_certificate, arguments.tls_key
    if not Tls(ca=ca, certificate=certificate, key=key).read_for_server():
        return {}
    flags = {"grpc-use-ssl": "true", "grpc-server-cert": certificate, "grpc-server-key": key}
    return flags | ({"grpc-use-ssl-mutual": "true", "grpc-root-cert": ca} if ca else {})
