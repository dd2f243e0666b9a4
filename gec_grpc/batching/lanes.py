"""The kinds of work that must not hold one another up."""

from enum import StrEnum, auto

from gec_grpc.api import Priority

# In characters: about one batch on a CPU.
SMALL_TEXT = 1_000


class Lane(StrEnum):
    SMALL = auto()
    LARGE = auto()
    # Items of a stream that sends faster than it is answered.
    BACKLOG = auto()
    BULK = auto()


def choose_lane(characters: int, priority: Priority | int, *, is_backlog: bool = False) -> Lane:
    if priority == Priority.BULK:
        return Lane.BULK
    if is_backlog:
        return Lane.BACKLOG
    return Lane.SMALL if characters <= SMALL_TEXT else Lane.LARGE
