"""Finds the method of a call, names its caller, and keeps the calls within bounds."""

from collections import Counter
from typing import Any

from google.protobuf.message import Message

from gec_grpc import metrics
from gec_grpc.errors import OverloadedError
from gec_grpc.server.callers import Callers
from gec_grpc.server.rates import CALL_COST
from gec_grpc.server.records import STATUS, Call
from gec_grpc.server.stored.accounts import AccountMethods
from gec_grpc.server.stored.jobs import JobMethods

# Apart from admission, so that a slow database cannot keep checks out.
_MAX_CALLS = 200
_MAX_CALLS_AN_ACCOUNT = 50


class StoredMethods:
    def __init__(self, callers: Callers, accounts: AccountMethods, jobs: JobMethods) -> None:
        self._callers = callers
        self._accounts = accounts
        self._jobs = jobs
        self._in_hand: Counter[str] = Counter()

    async def call(self, call: Call, request: Any) -> Message:
        """Failures raise `GecError`."""
        status = "CANCELLED"
        try:
            response = await self._call(call, request)
            status = "OK"
            return response
        except Exception as error:
            failure = call.failure(error)
            status = STATUS[failure.code].name
            raise failure from None
        finally:
            metrics.STORED_CALLS.labels(call.method, status).inc()

    async def _call(self, call: Call, request: Any) -> Message:
        if call.method == "Register":
            return await self._accounts.Register(request)
        account, _, bucket = await self._callers.storing(call.key)
        if self._in_hand.total() >= _MAX_CALLS or self._in_hand[account] >= _MAX_CALLS_AN_ACCOUNT:
            raise OverloadedError("too many calls wait for the database; retry after a pause")
        bucket.spend_or_refuse(CALL_COST)
        method = getattr(self._jobs, call.method, None) or getattr(self._accounts, call.method)
        self._in_hand[account] += 1
        try:
            response: Message = await method(account, request)
            return response
        finally:
            self._in_hand -= Counter([account])
