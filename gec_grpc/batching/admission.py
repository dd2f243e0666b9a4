"""Keeps the admitted work within a number of seconds, at the speed being measured."""

import asyncio
import threading

from gec_grpc.errors import OverloadedError

# What a request costs besides its text, in characters.
_REQUEST_COST = 30
_DECAY = 0.99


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


class Admission:
    """Belongs to one event loop."""

    def __init__(self, throughput: Throughput, seconds: float) -> None:
        self._throughput = throughput
        self._seconds = seconds
        self._admitted = 0
        self._released = asyncio.Event()
        self._waiters = asyncio.Lock()

    def seconds_of_work(self) -> float:
        return self._admitted / self._throughput.rate

    def _has_room(self, cost: int, share: float) -> bool:
        capacity = self._throughput.rate * self._seconds * share
        return not self._admitted or self._admitted + cost <= capacity

    def admit(self, characters: int, *, share: float = 1.0) -> int:
        """Take room or refuse at once. Returns the cost to release."""
        cost = characters + _REQUEST_COST
        if not self._has_room(cost, share):
            raise OverloadedError("the server is overloaded; retry after a pause")
        self._admitted += cost
        return cost

    async def wait(self, characters: int, *, share: float) -> int:
        """Take room when there is some, first come first served."""
        async with self._waiters:
            while not self._has_room(characters + _REQUEST_COST, share):
                self._released.clear()
                await self._released.wait()
            self._admitted += characters + _REQUEST_COST
        return characters + _REQUEST_COST

    def release(self, cost: int) -> None:
        self._admitted -= cost
        self._released.set()
