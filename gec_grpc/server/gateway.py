"""Starts a gateway, and stops it without losing accepted work."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc
import uvloop

from gec_grpc.config import Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.server.credentials import server_credentials
from gec_grpc.server.health import LIVE, Health
from gec_grpc.server.logs import Ports, set_up_logs
from gec_grpc.server.memory import reclaim_memory, share_heaps
from gec_grpc.server.monitoring import LOOPBACK, serve_monitoring
from gec_grpc.server.parts import Parts, make_parts
from gec_grpc.server.ports import listen
from gec_grpc.server.records import Recorder
from gec_grpc.server.stored.link import Link
from gec_grpc.store.database import Database
lazy from gec_grpc.server.web.app import make_app
lazy from gec_grpc.server.web.listener import listen_for_http

_EXTRA_GRACE_SECONDS = 10
# How long an open stream is still read while the gateway stops.
_STREAM_GRACE_SECONDS = 5
# How long the event loop may wait for a worker to let go of the interpreter.
_SWITCH_SECONDS = 0.001
# They split and assemble documents, in pure Python, so more would only slow the event loop.
_DOCUMENT_THREADS = 2

# It is called once the ports are open.
Announce = Callable[[Ports], None]

log = logging.getLogger("gec_grpc")


def serve(settings: Settings, announce: Announce) -> None:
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
            uvloop.run(_serve(engine, settings, recorder, credentials, announce))


async def _serve(
    engine: Engine,
    settings: Settings,
    recorder: Recorder,
    credentials: grpc.ServerCredentials | None,
    announce: Announce,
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
            parts = make_parts(engine, settings, recorder, link)
            await _run(parts, health, settings, credentials, stopping, announce)
    finally:
        collector.cancel()
        health.stop()


async def _run(
    parts: Parts,
    health: Health,
    settings: Settings,
    credentials: grpc.ServerCredentials | None,
    stopping: asyncio.Event,
    announce: Announce,
) -> None:
    grace, site = settings.queue_seconds + _EXTRA_GRACE_SECONDS, None
    if settings.http_port is not None:
        app = make_app(parts.checking, parts.stored, parts.info)
        site = await listen_for_http(app, settings, grace)
    server, port = await listen(parts, health, settings, credentials)
    try:
        # One of several processes shows its metrics only to their parent.
        host = LOOPBACK if settings.processes > 1 else settings.bare_host
        metrics_port = serve_monitoring(host, settings.metrics_port, health.passes)
    except ConfigError:
        await server.stop(None)
        raise
    announce(Ports(port, metrics_port, site.addresses[0][1] if site else None))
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
