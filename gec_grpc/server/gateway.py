"""Runs the gateway: gRPC with health and reflection, and the metrics port."""

import asyncio
import gc
import logging
import signal
import sys

import grpc
import uvloop
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from prometheus_client import start_http_server

from gec_grpc.config import Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.server.service import GecService
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import add_GecServiceServicer_to_server

_SERVICE = pb.DESCRIPTOR.services_by_name["GecService"].full_name
_GRPC_OPTIONS = (
    # Far above the text limit, so that over-long text is told so. gRPC's own refusal is
    # RESOURCE_EXHAUSTED, which would invite a retry.
    ("grpc.max_receive_message_length", 64 << 20),
    # Admission is ours; by default gRPC cancels part of a burst before any handler sees it.
    ("grpc.server.max_pending_requests", 100_000),
    ("grpc.server.max_pending_requests_hard_limit", 100_000),
    # A second server on the port must fail, not take half of the calls.
    ("grpc.so_reuseport", 0),
)
_EXTRA_GRACE_SECONDS = 10
# How long the event loop may wait for a worker to let go of the interpreter.
_SWITCH_SECONDS = 0.001

log = logging.getLogger("gec_grpc")


def serve(settings: Settings) -> None:
    """Run until SIGINT or SIGTERM, then finish the accepted calls."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    with Engine(settings) as engine:
        engine.warm_up()
        gc.freeze()  # full collections would walk the dictionaries
        uvloop.run(_serve(engine, settings))


async def _serve(engine: Engine, settings: Settings) -> None:
    server = grpc.aio.server(options=_GRPC_OPTIONS)
    add_GecServiceServicer_to_server(GecService(engine, settings.queue_seconds), server)
    health_service = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    await health_service.set(_SERVICE, health_pb2.HealthCheckResponse.SERVING)
    names = (_SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME)
    reflection.enable_server_reflection(names, server)

    bare_host = settings.host.strip("[]")
    host = f"[{bare_host}]" if ":" in bare_host else bare_host
    try:
        port = server.add_insecure_port(f"{host}:{settings.port}")
    except RuntimeError:
        raise ConfigError(f"cannot listen on {host}:{settings.port}; is it in use?") from None
    try:
        metrics_server, _ = start_http_server(settings.metrics_port, bare_host)
    except OSError as error:
        raise ConfigError(
            f"metrics port {host}:{settings.metrics_port}: {error.strerror}"
        ) from None

    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await server.start()
    log.info("serving on %s:%d, metrics on %s:%d", host, port, host, metrics_server.server_port)
    await stopping.wait()
    await health_service.enter_graceful_shutdown()
    await server.stop(settings.queue_seconds + _EXTRA_GRACE_SECONDS)
