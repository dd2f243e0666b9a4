"""The errors that callers see, the same in the process and over gRPC."""

import logging
import traceback


class GecError(Exception):
    """A request failed. `code` is a gRPC status number."""

    code = 13

    @staticmethod
    def from_status(code: int, message: str) -> "GecError":
        kinds = {kind.code: kind for kind in GecError.__subclasses__()}
        error = kinds.get(code, GecError)(message)
        error.code = code
        return error


class InvalidArgumentError(GecError):
    code = 3


class DeadlineExceededError(GecError):
    code = 4


class NotFoundError(GecError):
    """Also for what belongs to another account, or has expired."""

    code = 5


class PermissionDeniedError(GecError):
    code = 7


class OverloadedError(GecError):
    """The queue is full, or the account is over its rate. It is safe to retry."""

    code = 8


class FailedPreconditionError(GecError):
    code = 9


class ConflictError(GecError):
    code = 10


class AnswerTooLargeError(GecError):
    code = 11


class UnavailableError(GecError):
    code = 14


class UnauthenticatedError(GecError):
    code = 16


class ConfigError(Exception):
    """A setting, or a file that the user named, is wrong."""


def describe_failure(error: BaseException) -> str:
    """Where an exception came from. Its message is left out: it may quote a user's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}\n{frames}"


def log_failure(what: str, error: BaseException) -> None:
    logging.getLogger("gec_grpc").error("%s raised %s", what, describe_failure(error))
