"""What is told of a request, to the metrics, the log and the traces. Never its text."""

import logging
import random
import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import product

from grpc import StatusCode

from gec_grpc import api, metrics
from gec_grpc.batching.lanes import SMALL_TEXT
from gec_grpc.config import Settings
from gec_grpc.errors import GecError, log_failure
from gec_grpc.pipeline.guards import GUARD_REASONS
from gec_grpc.timing import Step
from gec_grpc.v1 import gec_pb2 as pb
lazy from gec_grpc.server.traces import Tracer

ID_HEADER = "x-request-id"
STATUS = {status.value[0]: status for status in StatusCode}
_PLAIN_ID = re.compile(r"[A-Za-z0-9_.:-]{1,64}")
_MEDIUM_TEXT = 10_000
_METHODS = ("Correct", "CorrectStream")
# Admission counts its own refusals, by their reasons.
_REFUSALS = {
    StatusCode.INVALID_ARGUMENT: "invalid",
    StatusCode.OUT_OF_RANGE: "answer_too_large",
}
_REASONS = (
    "queue_full",
    "deadline",
    "rate_limit",
    "too_many_streams",
    "too_long",
    *_REFUSALS.values(),
)
_FAULTS = {StatusCode.INTERNAL, StatusCode.UNAVAILABLE}
# These took as long as the caller was willing to wait, or less.
_TIMED = {StatusCode.OK, StatusCode.DEADLINE_EXCEEDED}
_PROBLEMS_A_SECOND = 10

log = logging.getLogger("gec_grpc.requests")


@dataclass(slots=True)
class Call:
    method: str
    headers: Mapping[str, str | bytes]
    key: str = field(default="", repr=False)
    # Whether a check with no key is the local account's, and not nobody's.
    needs_account: bool = False
    id: str = field(init=False)

    def __post_init__(self) -> None:
        given = self.headers.get(ID_HEADER)
        self.id = _loggable(given) if isinstance(given, str) else f"{random.getrandbits(64):016x}"

    def failure(self, error: Exception) -> GecError:
        """What the caller may be told of an exception."""
        if isinstance(error, GecError):
            return error
        log_failure(f"the call {self.id}", error)
        return GecError("internal error")


@dataclass(slots=True)
class Record:
    call: Call
    request: pb.CorrectRequest
    characters: int
    timeline: list[Step] | None
    started: float = field(default_factory=time.monotonic)
    status: StatusCode = StatusCode.CANCELLED
    skipped_stages: Collection[str] = ()


def _loggable(identifier: str) -> str:
    """An id that is not a plain token may be text."""
    if _PLAIN_ID.fullmatch(identifier):
        return identifier
    return f"hash:{blake2b(identifier.encode(), digest_size=8).hexdigest()}"


class Recorder:
    def __init__(self, settings: Settings, profiles: Collection[str]) -> None:
        self._profiles = profiles
        self._log_requests = settings.log_requests
        self._tracer = Tracer() if settings.traces else None
        self._second = self._problems = 0
        # A series that starts at its first event would hide that event from `rate`.
        codes = [status.name for status in (*_TIMED, *_FAULTS, StatusCode.RESOURCE_EXHAUSTED)]
        for labels in product(_METHODS, ("interactive", "bulk"), codes):
            metrics.REQUESTS.labels(*labels)
        for reason in _REASONS:
            metrics.REFUSALS.labels(reason)
        for reason in GUARD_REASONS:
            metrics.GUARD_REJECTIONS.labels(reason)
        for profile in profiles:
            metrics.DEGRADED_ANSWERS.labels(profile)

    def start(self, call: Call, request: pb.CorrectRequest, characters: int) -> Record:
        return Record(call, request, characters, [] if self._tracer else None)

    def finish(self, record: Record) -> None:
        ended, request, status = time.monotonic(), record.request, record.status
        profile = request.profile or api.DEFAULT_PROFILE
        profile = profile if profile in self._profiles else "unknown"
        priority = "bulk" if request.priority == pb.PRIORITY_BULK else "interactive"
        method, characters = record.call.method, record.characters
        metrics.series(metrics.REQUESTS, method, priority, status.name).inc()
        if status in _TIMED:
            size = _size_class(characters)
            metrics.series(metrics.REQUEST_SECONDS, method, profile, priority, size).observe(
                ended - record.started
            )
        elif reason := _REFUSALS.get(status):
            is_long = characters > api.MAX_TEXT_CODE_POINTS
            metrics.REFUSALS.labels("too_long" if is_long else reason).inc()
        is_logged = self._is_logged(record, ended)
        if not (is_logged or self._tracer):
            return
        fields: dict[str, str | int | float] = {
            "request_id": _loggable(request.request_id) if request.request_id else record.call.id,
            "call_id": record.call.id,
            "method": method,
            "code": status.name,
            "profile": profile,
            "priority": priority,
            "characters": characters,
            "milliseconds": round(1_000 * (ended - record.started), 1),
        }
        if record.skipped_stages:
            fields["skipped"] = ",".join(sorted(record.skipped_stages))
        if self._tracer:
            whole = Step(method, record.started, ended)
            fields["trace_id"] = self._tracer.export(
                whole, record.timeline or (), record.call.headers, fields, status in _FAULTS
            )
        if is_logged:
            line = " ".join(f"{name}={value}" for name, value in fields.items())
            log.log(logging.WARNING if status in _FAULTS else logging.INFO, line, extra=fields)

    def close(self) -> None:
        if self._tracer:
            self._tracer.close()

    def _is_logged(self, record: Record, now: float) -> bool:
        if self._log_requests != "problems":
            return self._log_requests == "all"
        # Logging each refusal would add to an overload.
        usual = (StatusCode.OK, StatusCode.RESOURCE_EXHAUSTED, StatusCode.CANCELLED)
        if record.status in usual and not record.skipped_stages:
            return False
        if int(now) != self._second:
            self._second, self._problems = int(now), 0
        self._problems += 1
        return self._problems <= _PROBLEMS_A_SECOND


def _size_class(characters: int) -> str:
    if characters <= SMALL_TEXT:
        return "small"
    return "medium" if characters <= _MEDIUM_TEXT else "large"
