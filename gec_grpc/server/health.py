"""Liveness and readiness, from probes of the models that go past the queue."""

import asyncio
import logging
import threading
import time
from collections.abc import Sequence

from grpc_health.v1 import health, health_pb2

from gec_grpc import metrics
from gec_grpc.errors import UnavailableError, log_failure
from gec_grpc.v1 import gec_pb2 as pb
lazy from gec_grpc.pipeline.models import OpenModel

# The names that the health service knows. Under the last, answers are complete.
LIVE, READY = "liveness", ""
SERVICE = pb.DESCRIPTOR.services_by_name["GecService"].full_name

PROBE_SECONDS = 2.0
_FAILURES_OF_THE_DEAD = 2
# Far longer than any batch, so that only a hang lasts it.
HANG_SECONDS = 60.0
_REFRESH_SECONDS = 0.2

log = logging.getLogger("gec_grpc")


class _Watch:
    def __init__(self, model: OpenModel) -> None:
        self.model = model
        self.has_answered = False
        self._failures = 0
        self._returned_at = time.monotonic()

    @property
    def is_up(self) -> bool:
        is_hung = time.monotonic() - self._returned_at > HANG_SECONDS
        return self.has_answered and self._failures < _FAILURES_OF_THE_DEAD and not is_hung

    def probe(self) -> None:
        try:
            self.model.probe()
            self.has_answered, self._failures = True, 0
        except Exception as error:
            if not self._failures and not isinstance(error, UnavailableError):
                log_failure(f"the probe of {self.model.version}", error)
            self._failures += 1
        self._returned_at = time.monotonic()

    def follow(self, stopping: threading.Event) -> None:
        while not stopping.wait(PROBE_SECONDS):
            self.probe()


class Health:
    """Load has no part in any of it."""

    def __init__(self, models: Sequence[OpenModel], needs_every_model: bool) -> None:
        self.servicer = health.aio.HealthServicer()
        self._watches = [*map(_Watch, models)]
        self._needs_every_model = needs_every_model
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._is_draining = False
        self._published: dict[str, bool] = {}
        self._refreshed_at = time.monotonic()

    def passes(self, name: str) -> bool:
        """For other threads, which thus see a stuck event loop too."""
        is_stuck = time.monotonic() - self._refreshed_at > HANG_SECONDS
        return self._published.get(name, False) and not is_stuck

    async def start(self) -> None:
        await asyncio.gather(*(asyncio.to_thread(watch.probe) for watch in self._watches))
        for watch in self._watches:
            thread = threading.Thread(target=watch.follow, args=(self._stopping,), daemon=True)
            thread.start()
            self._threads.append(thread)
        await self._refresh()
        self._refresher = asyncio.create_task(self._keep_fresh())

    async def drain(self) -> None:
        self._is_draining = True
        await self._refresh()

    def stop(self) -> None:
        self._refresher.cancel()
        self._stopping.set()
        # The interpreter must not exit under a thread that is inside a model.
        for thread in self._threads:
            thread.join(PROBE_SECONDS)

    async def _keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            await self._refresh()

    async def _refresh(self) -> None:
        for watch in self._watches:
            kind, version, is_remote, _ = watch.model
            metrics.MODEL_UP.labels(kind, version, "triton" if is_remote else "local").set(
                watch.is_up
            )
        # A restart cannot mend Triton.
        is_live = all(watch.is_up for watch in self._watches if not watch.model.is_remote)
        is_whole = all(watch.is_up for watch in self._watches)
        # A gateway that never reached its models must not replace one that has.
        has_been_whole = all(watch.has_answered for watch in self._watches)
        can_answer = is_whole if self._needs_every_model else is_live and has_been_whole
        is_open = not self._is_draining
        statuses = {LIVE: is_live, READY: is_open and can_answer, SERVICE: is_open and is_whole}
        for name, passes in statuses.items():
            if passes != self._published.get(name):
                status = "SERVING" if passes else "NOT_SERVING"
                if is_open and (name in self._published or not passes):
                    log.warning("health: %s is %s", name or "readiness", status)
                self._published[name] = passes
                await self.servicer.set(name, getattr(health_pb2.HealthCheckResponse, status))
        self._refreshed_at = time.monotonic()
