"""Each account's rate limit, on this gateway."""

import time
from dataclasses import dataclass, field

from cachetools import LRUCache

from gec_grpc import metrics
from gec_grpc.errors import OverloadedError

# What a call costs besides its text, in characters.
CALL_COST = 50
_ACCOUNTS = 100_000
# Jobs leave this share of the allowance to the account's other calls.
_JOB_FLOOR = 0.5


@dataclass(slots=True)
class Bucket:
    """It holds a minute's allowance. A call may overdraw it, so that any size of text can pass."""

    a_minute: int
    _spent: float = 0
    _since: float = field(default_factory=time.monotonic)

    def seconds_to_wait(self, floor: float = 0) -> float:
        if not self.a_minute:
            return 0
        return max(self._outstanding() / self.a_minute - (1 - floor), 0) * 60

    def spend(self, cost: int) -> None:
        self._spent, self._since = self._outstanding() + cost, time.monotonic()

    def spend_or_refuse(self, cost: int) -> None:
        if wait := self.seconds_to_wait():
            metrics.REFUSALS.labels("rate_limit").inc()
            raise OverloadedError(f"over the rate limit; retry in {wait + 0.05:.1f} seconds")
        self.spend(cost)

    def _outstanding(self) -> float:
        repaid = (time.monotonic() - self._since) / 60 * self.a_minute
        return max(self._spent - repaid, 0) if self.a_minute else 0


class Buckets:
    def __init__(self) -> None:
        self._buckets: LRUCache[str, Bucket] = LRUCache(_ACCOUNTS)
        self._with_jobs: dict[str, Bucket] = {}

    def of(self, account: str, a_minute: int) -> Bucket:
        bucket = self._buckets.setdefault(account, Bucket(a_minute))
        bucket.a_minute = a_minute
        return bucket

    def spend_on_job(self, account: str, bucket: Bucket, cost: int) -> None:
        bucket.spend(cost)
        self._with_jobs[account] = bucket

    def resting(self) -> list[str]:
        """The accounts whose jobs must wait."""
        spent = self._with_jobs.items()
        self._with_jobs = {name: one for name, one in spent if one.seconds_to_wait(_JOB_FLOOR)}
        return [*self._with_jobs]
