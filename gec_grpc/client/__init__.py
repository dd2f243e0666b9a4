"""Typed clients of the gateways, blocking and asynchronous."""

from gec_grpc.client.asynchronous import AsyncClient
from gec_grpc.client.blocking import Client
from gec_grpc.client.connection import DEFAULT_ADDRESS
from gec_grpc.client.ledger import StreamItem
from gec_grpc.tls import Tls

__all__ = ["DEFAULT_ADDRESS", "AsyncClient", "Client", "StreamItem", "Tls"]
