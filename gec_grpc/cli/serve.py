"""`gec-grpc serve`."""

from argparse import Namespace
from functools import partial

from gec_grpc.cli.main import prepare_process
from gec_grpc.config import load_settings
from gec_grpc.server.logs import log_serving
lazy from gec_grpc.server.gateway import serve
lazy from gec_grpc.server.processes import serve_in_processes


def run(arguments: Namespace) -> int:
    names = ("host", "port", "metrics_port", "http_port", "triton", "database", "processes")
    flags = {name: getattr(arguments, name) for name in names}
    settings = load_settings(arguments.config, flags)
    if settings.processes > 1:
        serve_in_processes(settings, prepare_process)
    else:
        serve(settings, partial(log_serving, settings))
    return 0
