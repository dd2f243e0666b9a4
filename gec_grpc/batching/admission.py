"""Keeps the admitted work within a number of seconds, at the speed being measured."""

import asyncio
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

from gec_grpc import metrics
from gec_grpc.batching.lanes import Lane
from gec_grpc.errors import OverloadedError

# What a request costs besides its text, in characters.
_REQUEST_COST = 30
_DECAY = 0.99
# Streams and bulk calls leave part of the queue to interactive calls.
_STREAM_SHARE = 0.5
_BULK_SHARE = 0.75
# Each kind of request has this much of it whatever the others hold, so none can be kept out.
_RESERVE = 0.05
# The most of a caller's time that the queue may be expected to take.
_DEADLINE_SHARE = 0.5


class Throughput:
    """Characters checked a second, averaged over the last hundred batches or so."""

    def __init__(self, workers: int, initial_rate: float) -> None:
        self._workers = workers
        self._initial_rate = initial_rate
        self._lock = threading.Lock()
        self.reset()

    def reset(self) -> None:
        self._characters, self._seconds = self._initial_rate, 1.0

    def record(self, characters: int, seconds: float) -> None:
        with self._lock:
            self._characters = self._characters * _DECAY + characters
            self._seconds = self._seconds * _DECAY + seconds / self._workers

    @property
    def rate(self) -> float:
        return self._characters / self._seconds


@dataclass(slots=True)
class _Holding:
    """What the calls of one lane have been given, or its streams."""

    # How full the queue may be for it to take more.
    share: float
    cost: int = 0
    requests: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Room(NamedTuple):
    holding: _Holding
    cost: int


class Admission:
    """One limit for calls and stream items. Belongs to one event loop."""

    def __init__(self, throughput: Throughput, seconds: float) -> None:
        self._throughput = throughput
        self._seconds = seconds
        self._admitted = 0
        self._calls = {lane: _Holding(_BULK_SHARE if lane == Lane.BULK else 1) for lane in Lane}
        self._streams = {lane: _Holding(_STREAM_SHARE) for lane in Lane}
        self._released = asyncio.Event()

    def seconds_of_work(self) -> float:
        return self._admitted / self._throughput.rate

    def admit(self, characters: int, lane: Lane, timeout: float | None = None) -> Room:
        """Take room or refuse at once."""
        holding, cost = self._calls[lane], characters + _REQUEST_COST
        if not self._fits(holding, cost):
            raise _refusal("queue_full", "the server is overloaded")
        # In a fair queue, no request delays this one by more than this one's own size.
        ahead = min(holding.cost, holding.requests * cost) / self._throughput.rate
        if timeout is not None and ahead > timeout * _DEADLINE_SHARE:
            raise _refusal("deadline", "the server is too busy to answer by the deadline")
        return self._take(holding, cost)

    async def wait(self, characters: int, lane: Lane) -> Room:
        """Take room for a stream's item when there is some, first come first served."""
        holding, cost = self._streams[lane], characters + _REQUEST_COST
        async with holding.turn:
            while not self._fits(holding, cost):
                self._released.clear()
                await self._released.wait()
        return self._take(holding, cost)

    def release(self, room: Room) -> None:
        self._admitted -= room.cost
        room.holding.cost -= room.cost
        room.holding.requests -= 1
        self._released.set()

    def _fits(self, holding: _Holding, cost: int) -> bool:
        capacity = self._throughput.rate * self._seconds
        return (
            not holding.requests
            or holding.cost + cost <= capacity * _RESERVE
            or self._admitted + cost <= capacity * holding.share
        )

    def _take(self, holding: _Holding, cost: int) -> Room:
        self._admitted += cost
        holding.cost += cost
        holding.requests += 1
        return Room(holding, cost)


def _refusal(reason: str, message: str) -> OverloadedError:
    metrics.REFUSALS.labels(reason).inc()
    return OverloadedError(f"{message}; retry after a pause")
