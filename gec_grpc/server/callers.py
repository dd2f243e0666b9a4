"""Who is calling: the account behind a key, with its preferences and its rate limit."""

import asyncio
import ipaddress
from typing import Any, NamedTuple

from cachetools import LRUCache, TTLCache

from gec_grpc.api import KEY_PREFIX, LOCAL_ACCOUNT
from gec_grpc.config import Settings
from gec_grpc.errors import OverloadedError, UnauthenticatedError
from gec_grpc.languages.registry import LANGUAGES
from gec_grpc.pipeline.preferences import Preferences
from gec_grpc.server.rates import Bucket, Buckets
from gec_grpc.server.stored.link import Link
lazy from gec_grpc.store import accounts, preferences

# A revoked key, or a change made through another gateway, takes this long to be noticed.
_FRESH_SECONDS = 2
_KEYS = 10_000
# Words, rules and muted edits, of all the accounts in memory.
_PREFERENCE_ITEMS = 300_000
_ITEMS_AN_ACCOUNT = 20
_MAX_LOOKUPS = 200
_NEEDS_KEY = "this needs an API key; `gec-grpc account create NAME` makes one"
_BAD_KEY = "the API key is unknown or revoked"


class Caller(NamedTuple):
    account: str
    preferences: Preferences
    bucket: Bucket


def key_in(authorization: object) -> str:
    """Any other token in the header is some proxy's business."""
    scheme, _, token = str(authorization or "").partition(" ")
    is_ours = scheme.lower() == "bearer" and token.strip().startswith(KEY_PREFIX)
    return token.strip() if is_ours else ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Callers:
    def __init__(self, link: Link, settings: Settings) -> None:
        self._link = link
        self._requires_key = settings.require_key
        self.has_local_account = is_loopback(settings.host) and not settings.require_key
        self.buckets = Buckets()
        # By key, or by the account's id.
        self._recent: TTLCache[str, asyncio.Task[Caller | None]] = TTLCache(_KEYS, _FRESH_SECONDS)
        self._lookups: set[asyncio.Task[Caller | None]] = set()
        self._preferences: LRUCache[str, tuple[Preferences, int]] = LRUCache(
            _PREFERENCE_ITEMS, getsizeof=lambda entry: entry[1]
        )

    async def checking(self, key: str) -> Caller | None:
        """With no key, a check is nobody's, and touches no database."""
        return await self.storing(key) if key or self._requires_key else None

    async def storing(self, key: str) -> Caller:
        if not key:
            if not self.has_local_account:
                raise UnauthenticatedError(_NEEDS_KEY)
        elif not self._link.database.exists:
            raise UnauthenticatedError(_BAD_KEY)
        if not (caller := await self.find(key or LOCAL_ACCOUNT)):
            raise UnauthenticatedError(_BAD_KEY)
        return caller

    async def find(self, key_or_account: str) -> Caller | None:
        if not (lookup := self._recent.get(key_or_account)):
            if len(self._lookups) >= _MAX_LOOKUPS:
                raise OverloadedError("too many keys wait for the database; retry after a pause")
            lookup = asyncio.create_task(self._look_up(key_or_account))
            self._recent[key_or_account] = lookup
            self._lookups.add(lookup)
            lookup.add_done_callback(self._lookups.discard)
        return await asyncio.shield(lookup)

    def refresh(self) -> None:
        self._recent.clear()

    async def _look_up(self, name: str) -> Caller | None:
        find = accounts.with_key if name.startswith(KEY_PREFIX) else accounts.with_id
        if not (account := await self._link(find, name)):
            return None
        identity = f"{account.id} {account.revision}"
        entry = self._preferences.get(account.id)
        if not entry or entry[0].identity != identity:
            stored = await self._link(preferences.read, account.id)
            entry = await asyncio.to_thread(_prepared, identity, stored)
            self._preferences[account.id] = entry
        bucket = self.buckets.of(account.id, account.characters_a_minute)
        return Caller(account.id, entry[0], bucket)


def _prepared(identity: str, stored: Any) -> tuple[Preferences, int]:
    """With its size. A large dictionary is too slow to inflect on the event loop."""
    muted = [(edit.original, edit.replacement) for edit in stored.muted_edits]
    prepared = Preferences(identity, stored.dictionary, stored.disabled_rules, muted)
    for language in LANGUAGES.values():
        prepared.allowed(language)
    return prepared, len(stored.dictionary) + len(muted) + _ITEMS_AN_ACCOUNT
