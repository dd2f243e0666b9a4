"""Keeps a long-running gateway's memory level, without long pauses."""

import asyncio
import ctypes
import gc
import platform
from itertools import count

_TICK_SECONDS = 0.125
# In ticks. A full collection walks the caches, and finds little.
_TRIM, _FULL = 80, 4_800
_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_heaps(threads: int) -> None:
    """glibc gives each thread a heap, and each heap grows to the largest batch that it has met."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, threads)


async def reclaim_memory() -> None:
    """Python collects when the number of objects has grown. Once the caches are full it hardly
    grows, so new objects would pile up, and walking them would stop every thread."""
    gc.freeze()  # the dictionaries are there for good
    gc.disable()
    for tick in count(1):
        await asyncio.sleep(_TICK_SECONDS)
        gc.collect(2 if tick % _FULL == 0 else 1)
        # glibc keeps the pages of the holes in its heaps.
        if _GLIBC and tick % _TRIM == 0:
            await asyncio.to_thread(_GLIBC.malloc_trim, 0)
