"""Opens a client's channel, and names its failures."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from types import ModuleType
from typing import Any

import grpc

from gec_grpc.channels import channel_credentials, channel_options
from gec_grpc.errors import GecError
from gec_grpc.tls import Tls

DEFAULT_ADDRESS = "localhost:50051"


def open_channel(flavour: ModuleType, address: str, tls: Tls | None, retries: bool) -> Any:
    """`flavour` is `grpc` or `grpc.aio`."""
    service_config = files().joinpath("service_config.json").read_text("utf-8")
    options = [*channel_options(service_config), ("grpc.enable_retries", retries)]
    if tls is None:
        return flavour.insecure_channel(address, options)
    return flavour.secure_channel(address, channel_credentials(tls), options)


@contextmanager
def typed_errors() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise GecError.from_status(error.code().value[0], error.details() or "") from None
