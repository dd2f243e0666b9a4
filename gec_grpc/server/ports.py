"""Opens the gRPC port, with health and reflection."""

import grpc
from grpc_health.v1 import health_pb2_grpc
from grpc_health.v1.health import SERVICE_NAME as HEALTH_SERVICE
from grpc_reflection.v1alpha import reflection

from gec_grpc.channels import KEEPALIVE_MILLISECONDS
from gec_grpc.config import Settings, address_of
from gec_grpc.errors import ConfigError
from gec_grpc.server.health import Health
from gec_grpc.server.parts import Parts
from gec_grpc.server.service import stored_services
from gec_grpc.v1.gec_pb2 import DESCRIPTOR
from gec_grpc.v1.gec_pb2_grpc import add_GecServiceServicer_to_server

_GRPC_OPTIONS = (
    # Far above the text limit, so that over-long text is told so. gRPC's own refusal is
    # RESOURCE_EXHAUSTED, which would invite a retry.
    ("grpc.max_receive_message_length", 64 << 20),
    # Admission is ours; by default gRPC cancels part of a burst before any handler sees it.
    ("grpc.server.max_pending_requests", 100_000),
    ("grpc.server.max_pending_requests_hard_limit", 100_000),
    # What gRPC takes in ahead of a stream's handler; by default it grows to many megabytes.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 256 << 10),
    # Let clients ping, and drop the streams of those that have vanished.
    ("grpc.http2.min_ping_interval_without_data_ms", KEEPALIVE_MILLISECONDS // 2),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.keepalive_time_ms", 120_000),
)


async def listen(
    parts: Parts,
    health: Health,
    settings: Settings,
    credentials: grpc.ServerCredentials | None,
) -> tuple[grpc.aio.Server, int]:
    # A client looks for new gateways only when a connection ends. Calls on it run to their end.
    age = int(settings.connection_seconds * 1_000)
    options = [*_GRPC_OPTIONS, *([("grpc.max_connection_age_ms", age)] if age else [])]
    # A second server on the port must fail, not take half of the calls.
    options.append(("grpc.so_reuseport", int(settings.processes > 1)))
    server = grpc.aio.server(options=options)
    add_GecServiceServicer_to_server(parts.service, server)
    server.add_generic_rpc_handlers([*stored_services(parts.stored)])
    health_pb2_grpc.add_HealthServicer_to_server(health.servicer, server)
    services = (service.full_name for service in DESCRIPTOR.services_by_name.values())
    reflection.enable_server_reflection(
        (*services, HEALTH_SERVICE, reflection.SERVICE_NAME), server
    )

    address = address_of(settings.bare_host, settings.port)
    try:
        if credentials:
            port = server.add_secure_port(address, credentials)
        else:
            port = server.add_insecure_port(address)
    except RuntimeError:
        raise ConfigError(f"cannot listen on {address}; is it in use?") from None
    await server.start()
    return server, port
