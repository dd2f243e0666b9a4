"""`gec-grpc serve`."""

from argparse import Namespace

from gec_grpc.config import load_settings
from gec_grpc.server.gateway import serve


def run(arguments: Namespace) -> int:
    names = ("host", "port", "metrics_port", "http_port", "triton", "database")
    flags = {name: getattr(arguments, name) for name in names}
    serve(load_settings(arguments.config, flags))
    return 0
