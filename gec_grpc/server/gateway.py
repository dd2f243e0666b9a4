"""Runs the gateway: gRPC with health and reflection, the HTTP port, and the metrics port."""

import asyncio
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

import grpc
import uvloop
from grpc_health.v1 import health_pb2_grpc
from grpc_health.v1.health import SERVICE_NAME as HEALTH_SERVICE
from grpc_reflection.v1alpha import reflection

from gec_grpc.api import Info
from gec_grpc.channels import KEEPALIVE_MILLISECONDS
from gec_grpc.config import Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.server.callers import Callers
from gec_grpc.server.checking import Checking
from gec_grpc.server.credentials import server_credentials
from gec_grpc.server.health import LIVE, Health
from gec_grpc.server.logs import set_up_logs
from gec_grpc.server.memory import reclaim_memory, share_heaps
from gec_grpc.server.monitoring import serve_monitoring
from gec_grpc.server.records import Recorder
from gec_grpc.server.service import GecService, stored_services
from gec_grpc.server.stored.accounts import AccountMethods
from gec_grpc.server.stored.jobs import JobMethods
from gec_grpc.server.stored.link import Link
from gec_grpc.server.stored.methods import StoredMethods
from gec_grpc.server.stored.runner import JobRunner
from gec_grpc.store.database import Database
from gec_grpc.v1.gec_pb2 import DESCRIPTOR
from gec_grpc.v1.gec_pb2_grpc import add_GecServiceServicer_to_server
lazy from gec_grpc.server.web.app import make_app
lazy from gec_grpc.server.web.listener import listen_for_http

_GRPC_OPTIONS = (
    # Far above the text limit, so that over-long text is told so. gRPC's own refusal is
    # RESOURCE_EXHAUSTED, which would invite a retry.
    ("grpc.max_receive_message_length", 64 << 20),
    # Admission is ours; by default gRPC cancels part of a burst before any handler sees it.
    ("grpc.server.max_pending_requests", 100_000),
    ("grpc.server.max_pending_requests_hard_limit", 100_000),
    # A second server on the port must fail, not take half of the calls.
    ("grpc.so_reuseport", 0),
    # What gRPC takes in ahead of a stream's handler; by default it grows to many megabytes.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 256 << 10),
    # Let clients ping, and drop the streams of those that have vanished.
    ("grpc.http2.min_ping_interval_without_data_ms", KEEPALIVE_MILLISECONDS // 2),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.keepalive_time_ms", 120_000),
)
_EXTRA_GRACE_SECONDS = 10
# How long an open stream is still read while the gateway stops.
_STREAM_GRACE_SECONDS = 5
# How long the event loop may wait for a worker to let go of the interpreter.
_SWITCH_SECONDS = 0.001
# They split and assemble documents, in pure Python, so more would only slow the event loop.
_DOCUMENT_THREADS = 2

log = logging.getLogger("gec_grpc")


def serve(settings: Settings) -> None:
    """Run until SIGINT or SIGTERM, then finish the accepted calls."""
    # Until the event loop takes over. A container's first process ignores an unhandled signal.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    set_up_logs(settings.log_format)
    credentials = server_credentials(settings)
    sys.setswitchinterval(_SWITCH_SECONDS)
    share_heaps(settings.thread_count)
    with Engine(settings) as engine:
        engine.warm_up()
        profiles = {profile.name for profile in engine.info().profiles}
        with closing(Recorder(settings, profiles)) as recorder:
            uvloop.run(_serve(engine, settings, recorder, credentials))


async def _serve(
    engine: Engine,
    settings: Settings,
    recorder: Recorder,
    credentials: grpc.ServerCredentials | None,
) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(_DOCUMENT_THREADS))
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stopping.set)
    health = Health(engine.models, settings.on_triton_failure == "fail")
    await health.start()
    collector = asyncio.create_task(reclaim_memory())
    try:
        if not health.passes(LIVE):
            raise ConfigError("a model loads, but does not answer")
        with closing(Link(Database(settings.database))) as link:
            parts = _assemble(engine, settings, recorder, link)
            await _run(parts, health, settings, credentials, stopping)
    finally:
        collector.cancel()
        health.stop()


class _Parts(NamedTuple):
    info: Info
    checking: Checking
    service: GecService
    stored: StoredMethods
    runner: JobRunner


def _assemble(engine: Engine, settings: Settings, recorder: Recorder, link: Link) -> _Parts:
    info, callers = engine.info(), Callers(link, settings)
    checking = Checking(engine, settings.queue_seconds, recorder, callers)
    runner = JobRunner(link, engine, checking, settings)
    stored = StoredMethods(
        callers,
        AccountMethods(link, callers, info, settings.open_registration),
        JobMethods(link, engine, runner.lifetime, runner.wake),
    )
    return _Parts(info, checking, GecService(checking, info), stored, runner)


async def _run(
    parts: _Parts,
    health: Health,
    settings: Settings,
    credentials: grpc.ServerCredentials | None,
    stopping: asyncio.Event,
) -> None:
    grace, site = settings.queue_seconds + _EXTRA_GRACE_SECONDS, None
    if settings.http_port is not None:
        app = make_app(parts.checking, parts.stored, parts.info)
        site = await listen_for_http(app, settings, grace)
    server = await _listen(parts, health, settings, credentials)
    jobs = asyncio.create_task(parts.runner.run())
    await stopping.wait()
    await health.drain()
    log.info("stopping")
    # Another gateway will take over, or this one when it starts again.
    jobs.cancel()
    # Load balancers take a moment to notice.
    await asyncio.sleep(settings.shutdown_delay_seconds)
    asyncio.get_running_loop().call_later(_STREAM_GRACE_SECONDS, parts.service.end_streams)
    await asyncio.gather(server.stop(grace), *([site.cleanup()] if site else []))


async def _listen(
    parts: _Parts,
    health: Health,
    settings: Settings,
    credentials: grpc.ServerCredentials | None,
) -> grpc.aio.Server:
    # A client looks for new gateways only when a connection ends. Calls on it run to their end.
    age = int(settings.connection_seconds * 1_000)
    options = [*_GRPC_OPTIONS, *([("grpc.max_connection_age_ms", age)] if age else [])]
    server = grpc.aio.server(options=options)
    add_GecServiceServicer_to_server(parts.service, server)
    server.add_generic_rpc_handlers([*stored_services(parts.stored)])
    health_pb2_grpc.add_HealthServicer_to_server(health.servicer, server)
    services = (service.full_name for service in DESCRIPTOR.services_by_name.values())
    reflection.enable_server_reflection(
        (*services, HEALTH_SERVICE, reflection.SERVICE_NAME), server
    )

    bare_host = settings.host.strip("[]")
    host = f"[{bare_host}]" if ":" in bare_host else bare_host
    address = f"{host}:{settings.port}"
    try:
        if credentials:
            port = server.add_secure_port(address, credentials)
        else:
            port = server.add_insecure_port(address)
    except RuntimeError:
        raise ConfigError(f"cannot listen on {address}; is it in use?") from None
    await server.start()
    try:
        monitoring = serve_monitoring(bare_host, settings.metrics_port, health)
    except OSError as error:
        await server.stop(None)
        raise ConfigError(
            f"metrics port {host}:{settings.metrics_port}: {error.strerror}"
        ) from None
    threads = {"threads": settings.thread_count}
    log.info(
        "serving on %s:%d, metrics on %s:%d",
        host,
        port,
        host,
        monitoring.server_port,
        extra=threads,
    )
    return server
