"""What a stream has sent and what has been answered, so that another call can take it over."""

import itertools
import random
import time
from collections.abc import Iterator

import grpc

from gec_grpc import wire
from gec_grpc.api import Correction, Options
from gec_grpc.errors import GecError
from gec_grpc.v1 import gec_pb2 as pb

# The position of a text in the input, and its correction or the reason why it has none.
StreamItem = tuple[int, Correction | GecError]

# A call stays on one gateway, so a long stream is a series of calls, which reach new gateways.
CALL_SECONDS = 30.0
# How long to go on without an answer: at first, and once a gateway has been reached.
_FIRST_PATIENCE_SECONDS = 1.5
_PATIENCE_SECONDS = 30.0
_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 1.0
# A connection that breaks in the middle of a write gives INTERNAL.
_BROKEN = {
    grpc.StatusCode[name].value[0]
    for name in ("UNAVAILABLE", "CANCELLED", "INTERNAL", "RESOURCE_EXHAUSTED")
}


class Ledger:
    """One thread may add texts while another settles answers."""

    def __init__(self, options: Options, timeout: float | None, retries: bool) -> None:
        self._options = options
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._retries = retries
        self.unanswered: dict[int, pb.CorrectRequest] = {}
        self.added = 0
        self.is_complete = False
        self._input_error: Exception | None = None
        self._patience = _FIRST_PATIENCE_SECONDS
        self._failing_since: float | None = None
        self._call_started = 0.0

    def add(self, text: str) -> None:
        self.unanswered[self.added] = wire.encode_request(text, self._options, str(self.added))
        self.added += 1

    def complete(self, error: Exception | None = None) -> None:
        """There are no more texts. An error is raised after the answers to the earlier ones."""
        self._input_error, self.is_complete = error, True

    def needs_a_call(self) -> bool:
        if self.is_complete and not self.unanswered and self._input_error:
            raise self._input_error
        return not self.is_complete or bool(self.unanswered)

    def start_call(self) -> tuple[Iterator[int], float | None]:
        """The positions for a call to send, where they are unanswered, and its timeout."""
        now = self._call_started = time.monotonic()
        # The count is read first, since a text may be added meanwhile.
        first = min([self.added, *self.unanswered.copy()])
        positions = itertools.takewhile(
            lambda index: index == first or time.monotonic() < now + CALL_SECONDS,
            itertools.count(first),
        )
        return positions, None if self._deadline is None else self._deadline - now

    def settle(self, response: pb.CorrectResponse) -> StreamItem:
        index = int(response.request_id)
        del self.unanswered[index]
        self._failing_since, self._patience = None, _PATIENCE_SECONDS
        if response.HasField("error"):
            return index, GecError.from_status(response.error.code, response.error.message)
        return index, wire.decode_response(response)

    def pause_after(self, error: GecError) -> float:
        """The seconds to wait before the next call. Raises the error if there should be none."""
        now = time.monotonic()
        was_idle = not self.unanswered and now - self._call_started > _LONGEST_PAUSE_SECONDS
        if self._failing_since is None or was_idle:
            self._failing_since = now
        waited = now - self._failing_since
        pause = min(_FIRST_PAUSE_SECONDS + waited, _LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
        is_late = self._deadline is not None and now + pause > self._deadline
        if not self._retries or error.code not in _BROKEN or waited > self._patience or is_late:
            raise error
        return pause
