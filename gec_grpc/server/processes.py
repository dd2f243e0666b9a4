"""Several gateways on one port, since one interpreter can keep only two or so cores busy."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait

from msgspec import structs

from gec_grpc.config import Settings, address_of
from gec_grpc.errors import ConfigError, GecError
from gec_grpc.server.logs import Ports, log_serving, set_up_logs
from gec_grpc.server.monitoring import serve_monitoring
from gec_grpc.server.relay import Relay
lazy from gec_grpc.server.gateway import serve


def serve_in_processes(settings: Settings, prepare: Callable[[], None]) -> None:
    """If one process ends, all do, so that whatever runs the gateway starts it again.
    Each calls `prepare` before it imports the models' libraries."""
    if sys.platform != "linux":
        raise ConfigError("only Linux shares a port among processes; set processes to 1")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    set_up_logs(settings.log_format)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        port = stack.enter_context(_reserved(settings.bare_host, settings.port))
        http_port = settings.http_port
        if http_port is not None:
            http_port = stack.enter_context(_reserved(settings.bare_host, http_port))
        threads = max(settings.thread_count // settings.processes, 1)
        own = structs.replace(
            settings, port=port, http_port=http_port, metrics_port=0, threads=threads
        )
        pipes = stack.enter_context(_running(own, prepare))
        relay = Relay([_metrics_port(pipe) for pipe in pipes])
        metrics_port = serve_monitoring(
            settings.bare_host, settings.metrics_port, relay.passes, relay
        )
        log_serving(settings, Ports(port, metrics_port, http_port))
        wait(pipes)
        raise GecError("one of the gateway's processes ended")


@contextmanager
def _reserved(host: str, port: int) -> Iterator[int]:
    """A port that is free, since a shared one would give half of its calls to any other server."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        holder = socket.socket(family)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        holder.bind(address)
    except OSError:
        raise ConfigError(f"cannot listen on {address_of(host, port)}; is it in use?") from None
    with holder:
        yield holder.getsockname()[1]


@contextmanager
def _running(settings: Settings, prepare: Callable[[], None]) -> Iterator[list[Connection]]:
    """Each pipe carries its process's metrics port, or why it failed, and closes at its end."""
    context, processes, pipes = multiprocessing.get_context("spawn"), [], []
    try:
        for _ in range(settings.processes):
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve_one, args=(settings, prepare, theirs))
                process.start()
            processes.append(process)
            pipes.append(ours)
        yield pipes
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _metrics_port(pipe: Connection) -> int:
    try:
        message: int | str = pipe.recv()
    except EOFError:
        raise GecError("one of the gateway's processes ended as it started") from None
    if isinstance(message, str):
        raise ConfigError(message)
    return message


def _serve_one(settings: Settings, prepare: Callable[[], None], pipe: Connection) -> None:
    def stop_with_parent() -> None:
        wait([pipe])
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=stop_with_parent, daemon=True).start()
    prepare()
    try:
        with suppress(KeyboardInterrupt):
            serve(settings, lambda ports: pipe.send(ports.metrics))
    except (ConfigError, GecError) as error:
        pipe.send(str(error))
