"""The metrics port: Prometheus's page, and the probes over HTTP, since Kubernetes' gRPC probes
cannot speak TLS."""

import socket
import threading
from collections.abc import Iterable
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import disable_created_metrics, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from gec_grpc.server.health import LIVE, READY, Health

_PROBES = {"/livez": LIVE, "/readyz": READY}


class _QuietHandler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_monitoring(host: str, port: int, health: Health) -> WSGIServer:
    disable_created_metrics()  # type: ignore[no-untyped-call]
    page = make_wsgi_app()

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if (name := _PROBES.get(environ["PATH_INFO"])) is None:
            return page(environ, start_response)  # type: ignore[no-any-return]
        status = "200 OK" if health.passes(name) else "503 Service Unavailable"
        start_response(status, [("Content-Type", "text/plain")])
        return [f"{status}\n".encode()]

    class Server(ThreadingWSGIServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    server = make_server(host, port, application, Server, _QuietHandler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
