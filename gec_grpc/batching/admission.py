"""Keeps the admitted work within a number of seconds, at the speed being measured."""

import asyncio
import threading
from typing import NamedTuple

from gec_grpc.errors import OverloadedError

# What a request costs besides its text, in characters.
_REQUEST_COST = 30
_DECAY = 0.99
# Small requests have this much more room, so that documents cannot keep them out.
_RESERVE = 0.05
_SMALL = 1_000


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


class Room(NamedTuple):
    cost: int
    in_reserve: bool


class Admission:
    """Belongs to one event loop."""

    def __init__(self, throughput: Throughput, seconds: float) -> None:
        self._throughput = throughput
        self._seconds = seconds
        self._admitted = self._reserved = 0
        self._released = asyncio.Event()
        self._waiters = asyncio.Lock()

    def seconds_of_work(self) -> float:
        return (self._admitted + self._reserved) / self._throughput.rate

    def admit(self, characters: int, *, share: float = 1.0) -> Room:
        """Take room or refuse at once."""
        if room := self._take(characters, share) or self._take_reserve(characters):
            return room
        raise OverloadedError("the server is overloaded; retry after a pause")

    async def wait(self, characters: int, *, share: float) -> Room:
        """Take room when there is some: from the reserve, or else first come first served."""
        if room := self._take_reserve(characters):
            return room
        async with self._waiters:
            while not (room := self._take(characters, share)):
                self._released.clear()
                await self._released.wait()
        return room

    def release(self, room: Room) -> None:
        if room.in_reserve:
            self._reserved -= room.cost
        else:
            self._admitted -= room.cost
            self._released.set()

    def _capacity(self, share: float) -> float:
        return self._throughput.rate * self._seconds * share

    def _take(self, characters: int, share: float) -> Room | None:
        cost = characters + _REQUEST_COST
        if self._admitted and self._admitted + cost > self._capacity(share):
            return None
        self._admitted += cost
        return Room(cost, in_reserve=False)

    def _take_reserve(self, characters: int) -> Room | None:
        cost = characters + _REQUEST_COST
        if characters > _SMALL or self._reserved + cost > self._capacity(_RESERVE):
            return None
        self._reserved += cost
        return Room(cost, in_reserve=True)
