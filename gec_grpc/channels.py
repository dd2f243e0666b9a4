"""What a channel needs to follow a changing set of pods, from a client or from a gateway."""

import grpc

from gec_grpc.tls import Tls

KEEPALIVE_MILLISECONDS = 10_000


def channel_options(service_config: str) -> list[tuple[str, str | int]]:
    return [
        ("grpc.service_config", service_config),
        # Each would otherwise be half a minute or more.
        ("grpc.dns_min_time_between_resolutions_ms", 1_000),
        ("grpc.initial_reconnect_backoff_ms", 200),
        ("grpc.max_reconnect_backoff_ms", 1_000),
        # A node that vanishes closes no connections.
        ("grpc.keepalive_time_ms", KEEPALIVE_MILLISECONDS),
        ("grpc.keepalive_timeout_ms", KEEPALIVE_MILLISECONDS),
        ("grpc.http2.ping_timeout_ms", KEEPALIVE_MILLISECONDS),
        ("grpc.http2.max_pings_without_data", 0),
        # A larger request is not retried.
        ("grpc.per_rpc_retry_buffer_size", 4 << 20),
    ]


def channel_credentials(tls: Tls) -> grpc.ChannelCredentials:
    return grpc.ssl_channel_credentials(*tls.read())
