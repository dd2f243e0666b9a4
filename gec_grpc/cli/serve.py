"""`gec-grpc serve`."""

from argparse import Namespace

from gec_grpc.config import load_settings
from gec_grpc.server.gateway import serve


def run(arguments: Namespace) -> int:
    flags = {name: getattr(arguments, name) for name in ("host", "port", "metrics_port", "triton")}
    serve(load_settings(arguments.config, flags))
    return 0
