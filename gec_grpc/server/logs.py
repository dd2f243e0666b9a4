"""The gateway's log, as text or as JSON lines."""

import logging

lazy from pythonjsonlogger.json import JsonFormatter

from gec_grpc.errors import describe_failure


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
