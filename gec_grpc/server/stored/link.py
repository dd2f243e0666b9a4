"""The event loop's way to the database."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Concatenate

from gec_grpc.errors import ConfigError, UnavailableError
from gec_grpc.store.database import Database

_THREADS = 4
_SECONDS_A_WARNING = 30


class Link:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._threads = ThreadPoolExecutor(_THREADS)
        self._next_warning = 0.0

    async def __call__[**Given, Result](
        self,
        work: Callable[Concatenate[Any, Given], Result],
        *arguments: Given.args,
        **named: Given.kwargs,
    ) -> Result:
        transaction = partial(self.database.run, work, *arguments, **named)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, transaction)
        except ConfigError as error:
            if time.monotonic() >= self._next_warning:
                self._next_warning = time.monotonic() + _SECONDS_A_WARNING
                logging.getLogger("gec_grpc").warning("%s", error)
            raise UnavailableError("the database is unavailable") from None

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self.database.close()
