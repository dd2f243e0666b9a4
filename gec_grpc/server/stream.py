"""One stream: reads as fast as admission and the caller's own reading allow."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine

import grpc

from gec_grpc.batching.admission import Admission, Room
from gec_grpc.batching.lanes import Lane, choose_lane
from gec_grpc.v1 import gec_pb2 as pb

Context = grpc.aio.ServicerContext[pb.CorrectRequest, pb.CorrectResponse]
Pace = Callable[[int], Coroutine[None, None, None]]
Answer = Callable[[pb.CorrectRequest, Lane], Coroutine[None, None, pb.CorrectResponse]]

# The items that may be unanswered or unsent, which bounds a stalled reader's memory.
WINDOW = 128
_CHARACTERS_PER_SLOT = 3_000
# With this many items in hand, a stream is not waiting on a person's behalf.
_BACKLOG = 2
_BYTES_OF_THE_WIDEST_CHARACTER = 4


def weigh(request: pb.CorrectRequest) -> int:
    """In characters. Long lists beside a short text take time and memory too."""
    return max(len(request.text), request.ByteSize() // _BYTES_OF_THE_WIDEST_CHARACTER)


class Stream:
    def __init__(self, context: Context, admission: Admission, pace: Pace, answer: Answer) -> None:
        self._context = context
        self._admission = admission
        self._pace = pace
        self._answer = answer
        self._window = asyncio.Semaphore(WINDOW)
        self._writing = asyncio.Lock()
        self._in_hand = 0
        self._tasks = asyncio.TaskGroup()

    async def run(self, requests: AsyncIterator[pb.CorrectRequest]) -> bool:
        """Whether it got to the end of the requests."""
        async with self._tasks:
            self._reader = self._tasks.create_task(self._read(requests))
        return not self._reader.cancelled()

    def stop_reading(self) -> None:
        self._reader.cancel()

    async def _read(self, requests: AsyncIterator[pb.CorrectRequest]) -> None:
        async for request in requests:
            weight = weigh(request)
            slots = min(1 + weight // _CHARACTERS_PER_SLOT, WINDOW)
            for _ in range(slots):
                await self._window.acquire()
            await self._pace(weight)
            lane = choose_lane(weight, request.priority, is_backlog=self._in_hand >= _BACKLOG)
            self._start(request, lane, slots, await self._admission.wait(weight, lane))

    def _start(self, request: pb.CorrectRequest, lane: Lane, slots: int, room: Room) -> None:
        answer = self._tasks.create_task(self._answer(request, lane))
        self._in_hand += 1
        # A callback runs even if the task is cancelled before it starts.
        answer.add_done_callback(lambda _: self._admission.release(room))
        self._tasks.create_task(self._send(answer, slots))

    async def _send(self, answer: asyncio.Task[pb.CorrectResponse], slots: int) -> None:
        response = await answer
        self._in_hand -= 1
        async with self._writing:
            await self._context.write(response)
        for _ in range(slots):
            self._window.release()
