"""Backends that call a model on a Triton server."""

import json
import logging
import math
import threading
import time
from collections.abc import Mapping, Sequence
from itertools import batched
from typing import Any

import msgspec
import numpy as np
from tritonclient import grpc as triton
from tritonclient.utils import InferenceServerException

from gec_grpc import metrics
from gec_grpc.backends import rows
from gec_grpc.backends.interface import DEADLINE, Decoded, Encoded, Floats, ParseScores, Prompt
from gec_grpc.channels import channel_credentials, channel_options
from gec_grpc.errors import UnavailableError
from gec_grpc.tls import Tls

_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    # A server that stops or dies leaves its batches to the others.
    "methodConfig": [
        {
            "name": [{}],
            "retryPolicy": {
                "maxAttempts": 4,
                "initialBackoff": "0.01s",
                "maxBackoff": "0.05s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],
            },
        }
    ],
}
_ANY_SIZE = ("grpc.max_receive_message_length", -1)
# Of a caller's remaining time; the rest is for answering without this model.
_DEADLINE_SHARE = 0.8
_PROBE_SECONDS = 0.25
_PROBE_INTERVAL_SECONDS = 1.0
_SERVERS_TO_TRY = 10
# What a server says while it finishes its batches, and then while it unloads its models.
_STOPPING = ("is stopping", "unknown model")
_TIMED_OUT = "StatusCode.DEADLINE_EXCEEDED"

log = logging.getLogger("gec_grpc")


class TritonModel:
    """Failures raise `UnavailableError`. A server that hangs is not waited for again until it
    says that it is ready, lest every worker be left waiting."""

    def __init__(
        self,
        address: str,
        name: str,
        expected: Mapping[str, str],
        timeout: float,
        tls: Tls | None = None,
    ) -> None:
        options = [*channel_options(json.dumps(_SERVICE_CONFIG)), _ANY_SIZE]
        self._client = triton.InferenceServerClient(
            address, creds=channel_credentials(tls) if tls else None, channel_args=options
        )
        self._name, self._expected, self._timeout = name, dict(expected), timeout
        # Triton's number for the expected model. At first it is the latest.
        self._version = ""
        self._lock = threading.Lock()
        self._wasted_seconds = self._next_probe = 0.0
        self._is_failing = False
        self._answered_at = -math.inf

    def call[Answer](self, inputs: Sequence[Any], kind: type[Answer]) -> list[Answer]:
        if not self._is_worth_calling():
            raise self._failure("unresponsive")
        timeout = min(self._timeout, _DEADLINE_SHARE * (DEADLINE.get() - time.monotonic()))
        if timeout <= 0:
            raise self._failure("timeout")
        encoded = batched(map(msgspec.msgpack.encode, inputs), rows.MAX_ROWS, strict=False)
        try:
            answers = [row for part in encoded for row in self._any_version(part, timeout)]
        except InferenceServerException as error:
            if timeout == self._timeout or error.status() != _TIMED_OUT:
                self._note_failure(error)
            if error.status() == _TIMED_OUT:
                self._wasted_seconds += timeout
                self._next_probe = time.monotonic() + _PROBE_INTERVAL_SECONDS
                raise self._failure("timeout") from None
            raise self._failure("mismatch" if _is_mismatch(error) else "unavailable") from None
        self._note_answer()
        metrics.TRITON_CALLS.labels(self._name, "ok").inc()
        return [msgspec.msgpack.decode(row, type=kind) for row in answers]

    def probe(self) -> None:
        """An overloaded server may turn a probe away, so any answer in the meantime counts."""
        since = time.monotonic() - _PROBE_INTERVAL_SECONDS
        if self._answered_at > since:
            return
        try:
            self._any_version([rows.WARM_UP], self._timeout)
        except InferenceServerException as error:
            if self._answered_at <= since:
                self._note_failure(error)
                raise UnavailableError(f"Triton's {self._name} did not answer") from None
        self._note_answer()

    def close(self) -> None:
        self._client.close()

    def _note_answer(self) -> None:
        if self._is_failing:
            log.info("Triton's %s answers again", self._name)
        self._is_failing, self._wasted_seconds = False, 0.0
        self._answered_at = time.monotonic()

    def _note_failure(self, error: InferenceServerException) -> None:
        if not self._is_failing:
            self._is_failing = True
            log.warning("Triton's %s is failing: %s", self._name, error)

    def _failure(self, outcome: str) -> UnavailableError:
        metrics.TRITON_CALLS.labels(self._name, outcome).inc()
        return UnavailableError(f"Triton's {self._name} did not answer: {outcome}")

    def _is_worth_calling(self) -> bool:
        with self._lock:
            if self._wasted_seconds < self._timeout:
                return True
            if time.monotonic() < self._next_probe:
                return False
            self._next_probe = time.monotonic() + _PROBE_INTERVAL_SECONDS
        try:
            return bool(self._client.is_model_ready(self._name, client_timeout=_PROBE_SECONDS))
        except InferenceServerException:
            return False

    def _any_version(self, part: Sequence[bytes], timeout: float) -> list[bytes]:
        """During an upgrade, the expected model is one of the versions that Triton holds."""
        try:
            return self._any_server(part, self._version, timeout)
        except InferenceServerException as error:
            if not _is_mismatch(error):
                raise
            refusal = error
        for version in self._client.get_model_metadata(self._name, client_timeout=timeout).versions:
            try:
                return self._any_server(part, version, timeout)
            except InferenceServerException as error:
                if not _is_mismatch(error):
                    raise
        raise refusal

    def _any_server(self, part: Sequence[bytes], version: str, timeout: float) -> list[bytes]:
        """A server that is stopping keeps its port open, so gRPC's few retries may all go to it."""
        for _ in range(_SERVERS_TO_TRY - 1):
            try:
                return self._infer(part, version, timeout)
            except InferenceServerException as error:
                if not any(sign in error.message() for sign in _STOPPING):
                    raise
        return self._infer(part, version, timeout)

    def _infer(self, part: Sequence[bytes], version: str, timeout: float) -> list[bytes]:
        tensor = triton.InferInput(rows.INPUT, [len(part), 1], "BYTES")
        tensor.set_data_from_numpy(np.array(part, object)[:, None])
        result = self._client.infer(
            self._name,
            [tensor],
            version,
            # The first is for Triton's queue, in microseconds.
            timeout=max(int(timeout * 1e6), 1),
            client_timeout=timeout,
            parameters=self._expected,
        )
        self._version = result.get_response().model_version
        return [*result.as_numpy(rows.OUTPUT).flat]


def _is_mismatch(error: InferenceServerException) -> bool:
    return rows.OTHER_MODEL in error.message() or " version " in error.message()


class TritonTagger:
    def __init__(self, model: TritonModel) -> None:
        self._model = model

    def tag(self, batch: Sequence[Encoded]) -> dict[str, Floats]:
        answers = self._model.call([("tag", item) for item in batch], dict[str, rows.Packed])
        return {head: np.vstack([rows.unpack(a[head]) for a in answers]) for head in answers[0]}

    def parse(self, batch: Sequence[Encoded]) -> list[ParseScores]:
        answers = self._model.call([("parse", item) for item in batch], list[rows.Packed])
        return [ParseScores(*map(rows.unpack, answer)) for answer in answers]


class TritonDecoder:
    def __init__(self, model: TritonModel) -> None:
        self._model = model

    def decode(self, batch: Sequence[Prompt]) -> list[list[Decoded]]:
        return self._model.call(batch, list[Decoded])
