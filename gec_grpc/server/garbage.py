"""Collects cyclic garbage by the clock.

Python collects when the number of objects has grown. Once the caches are full it hardly grows, so
new objects pile up, and walking them then stops every thread for a quarter of a second.
"""

import asyncio
import gc
from itertools import count

_TICK_SECONDS = 0.125
# In ticks. A full collection walks the caches, and finds little.
_MIDDLE, _FULL = 4, 4_800


async def collect_garbage() -> None:
    gc.freeze()  # the dictionaries are there for good
    gc.disable()
    for tick in count(1):
        await asyncio.sleep(_TICK_SECONDS)
        gc.collect(2 if tick % _FULL == 0 else 1 if tick % _MIDDLE == 0 else 0)
