"""The gateway's log, as text or as JSON lines."""

import logging
from typing import NamedTuple

lazy from pythonjsonlogger.json import JsonFormatter

from gec_grpc.config import Settings, address_of
from gec_grpc.errors import describe_failure

log = logging.getLogger("gec_grpc")


class Ports(NamedTuple):
    grpc: int
    metrics: int
    http: int | None


def log_serving(settings: Settings, ports: Ports) -> None:
    host = settings.bare_host
    if ports.http:
        scheme = "https" if settings.tls_certificate else "http"
        log.info("the editor is on %s://%s", scheme, address_of(host, ports.http))
    addresses = address_of(host, ports.grpc), address_of(host, ports.metrics)
    log.info("serving on %s, metrics on %s", *addresses, extra={"threads": settings.thread_count})


def set_up_logs(log_format: str) -> None:
    logging.captureWarnings(True)
    for handler in logging.getLogger().handlers:
        handler.addFilter(_without_exception_messages)
        if log_format == "json":
            names = {"levelname": "level", "name": "logger"}
            fields = ["levelname", "name", "message"]
            handler.setFormatter(JsonFormatter(fields, rename_fields=names, timestamp="time"))


def _without_exception_messages(record: logging.LogRecord) -> bool:
    """gRPC and asyncio log the exceptions that reach them, which may quote a user's text."""
    if record.exc_info and (error := record.exc_info[1]):
        record.msg, record.args = "%s saw %s", (record.name, describe_failure(error))
        record.exc_info = record.exc_text = None
    return True
