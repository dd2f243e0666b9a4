"""What the two clients share: the channel, the key, and the names of failures."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from types import ModuleType
from typing import Any

import grpc
from google.protobuf.message import Message

from gec_grpc.api import KEY_PREFIX
from gec_grpc.channels import channel_credentials, channel_options
from gec_grpc.errors import FailedPreconditionError, GecError, UnauthenticatedError
from gec_grpc.tls import Tls
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.wire import STORED_METHODS

DEFAULT_ADDRESS = "localhost:50051"
_KEY = re.compile(rf"{KEY_PREFIX}[\w-]+", re.ASCII)
# A page of a job holds its markup too, however much there is.
_PAGES_OF_ANY_SIZE = ("grpc.max_receive_message_length", -1)
# Clients would otherwise share one, and so one of a gateway's processes.
_OWN_CONNECTIONS = ("grpc.use_local_subchannel_pool", 1)


def open_channel(flavour: ModuleType, address: str, tls: Tls | None, retries: bool) -> Any:
    """`flavour` is `grpc` or `grpc.aio`."""
    service_config = files().joinpath("service_config.json").read_text("utf-8")
    options = [
        *channel_options(service_config),
        ("grpc.enable_retries", retries),
        _PAGES_OF_ANY_SIZE,
        _OWN_CONNECTIONS,
    ]
    if tls is None:
        return flavour.insecure_channel(address, options)
    return flavour.secure_channel(address, channel_credentials(tls), options)


def key_metadata(key: str) -> tuple[tuple[str, str], ...]:
    if key and not _KEY.fullmatch(key.strip()):
        raise UnauthenticatedError(f"that is no API key; one starts with {KEY_PREFIX}")
    return (("authorization", f"Bearer {key.strip()}"),) if key else ()


def stored_method(channel: Any, request: Message) -> Any:
    method = STORED_METHODS[request.DESCRIPTOR.name.removesuffix("Request")]
    return channel.unary_unary(
        f"/{method.service}/{method.name}",
        method.request.SerializeToString,
        method.response.FromString,
    )


def pause_for(job: pb.Job) -> float | None:
    """How long to wait for a job, or None if it is done."""
    if job.state in (pb.JOB_STATE_CANCELLED, pb.JOB_STATE_FAILED):
        raise FailedPreconditionError(job.error or "the job was cancelled")
    return None if job.state == pb.JOB_STATE_DONE else job.wait_seconds


@contextmanager
def typed_errors() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise GecError.from_status(error.code().value[0], error.details() or "") from None
