"""The metrics port: Prometheus's page, and the probes over HTTP, since Kubernetes' gRPC probes
cannot speak TLS."""

import socket
import threading
from collections.abc import Callable, Iterable
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import REGISTRY, CollectorRegistry, disable_created_metrics, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from gec_grpc.config import address_of
from gec_grpc.errors import ConfigError
from gec_grpc.server.health import LIVE, READY

LOOPBACK = "127.0.0.1"
PROBE_PATHS = {LIVE: "/livez", READY: "/readyz"}
_PROBES = {path: name for name, path in PROBE_PATHS.items()}


class _QuietHandler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_monitoring(
    host: str, port: int, passes: Callable[[str], bool], registry: CollectorRegistry = REGISTRY
) -> int:
    """Returns the port, which the system chooses if it is 0."""
    disable_created_metrics()  # type: ignore[no-untyped-call]
    page = make_wsgi_app(registry)

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if (name := _PROBES.get(environ["PATH_INFO"])) is None:
            return page(environ, start_response)  # type: ignore[no-any-return]
        status = "200 OK" if passes(name) else "503 Service Unavailable"
        start_response(status, [("Content-Type", "text/plain")])
        return [f"{status}\n".encode()]

    class Server(ThreadingWSGIServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    try:
        server = make_server(host, port, application, Server, _QuietHandler)
    except OSError as error:
        raise ConfigError(f"metrics port {address_of(host, port)}: {error.strerror}") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port
