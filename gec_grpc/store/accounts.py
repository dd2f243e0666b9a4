"""Accounts, and their keys."""

import re
import secrets
import time
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa

from gec_grpc.api import KEY_PREFIX, LOCAL_ACCOUNT
from gec_grpc.errors import (
    ConflictError,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
)
from gec_grpc.store import schema
from gec_grpc.store.schema import accounts, keys

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_ID = re.compile(r"[0-9a-f]{32}")
_KEY_ID_LENGTH = 12


class Account(NamedTuple):
    id: str
    name: str
    # 0 means no limit.
    characters_a_minute: int
    revision: int


def new_id() -> str:
    return secrets.token_hex(16)


def checked_id(given: str, kind: str) -> str:
    if not _ID.fullmatch(given):
        raise NotFoundError(f"there is no such {kind}")
    return given


def key_id(key: str) -> str:
    return _digest(key)[:_KEY_ID_LENGTH]


def _digest(key: str) -> str:
    """A key is too long to guess, so it needs no salt and no slow hash."""
    return sha256(key.encode(errors="replace")).hexdigest()


def create(db: sa.Connection, name: str, characters_a_minute: int) -> str:
    """Returns its first key."""
    if not _NAME.fullmatch(name):
        raise InvalidArgumentError("a name has up to 64 letters, digits and any of _ . @ + -")
    try:
        db.execute(accounts.insert().values((new_id(), name.lower(), characters_a_minute, 0)))
    except sa.exc.IntegrityError:
        raise ConflictError("that name is taken") from None
    return add_key(db, name)


def named(db: sa.Connection, name: str) -> Account:
    if not (row := db.execute(accounts.select().where(accounts.c.name == name.lower())).first()):
        raise NotFoundError(f"there is no account named {name}")
    return Account(*row)


def with_id(db: sa.Connection, account: str) -> Account | None:
    row = db.execute(accounts.select().where(accounts.c.id == account)).first()
    return Account(*row) if row else None


def with_key(db: sa.Connection, key: str) -> Account | None:
    row = db.execute(accounts.select().join(keys).where(keys.c.digest == _digest(key))).first()
    return Account(*row) if row else None


def listed(db: sa.Connection) -> list[tuple[Account, dict[str, float]]]:
    """Each with the ids of its keys, and when they were made."""
    owned: dict[str, dict[str, float]] = {}
    for digest, account, created in db.execute(keys.select().order_by(keys.c.created)):
        owned.setdefault(account, {})[digest[:_KEY_ID_LENGTH]] = created
    rows = db.execute(accounts.select().order_by(accounts.c.name))
    return [(Account(*row), owned.get(row.id, {})) for row in rows]


def add_key(db: sa.Connection, name: str) -> str:
    key = KEY_PREFIX + secrets.token_urlsafe(32)
    db.execute(keys.insert().values((_digest(key), named(db, name).id, time.time())))
    return key


def revoke(db: sa.Connection, name: str, key: str | None) -> None:
    """The key with this id, or else all of the account's."""
    chosen = keys.delete().where(keys.c.account == named(db, name).id)
    if key is not None:
        chosen = chosen.where(sa.func.substr(keys.c.digest, 1, _KEY_ID_LENGTH) == key)
    if not db.execute(chosen).rowcount:
        raise NotFoundError(f"{name} has no such key")


def set_rate(db: sa.Connection, name: str, characters_a_minute: int) -> None:
    own = accounts.update().where(accounts.c.id == named(db, name).id)
    db.execute(own.values(characters_a_minute=characters_a_minute))


def lock(db: sa.Connection, account: str, *, changes_preferences: bool = False) -> None:
    """Writers of one account take turns, so that what they counted or found still holds."""
    own = accounts.update().where(accounts.c.id == account)
    if not db.execute(own.values(revision=accounts.c.revision + int(changes_preferences))).rowcount:
        raise NotFoundError("the account has been deleted")


def check_room(db: sa.Connection, table: sa.Table, account: str, most: int) -> None:
    """Called after adding, so that the transaction undoes it."""
    count = sa.select(sa.func.count()).select_from(table).where(table.c.account == account)
    if db.execute(count).scalar_one() > most:
        raise FailedPreconditionError(f"an account holds up to {most} items of {table.name}")


def delete_data(db: sa.Connection, account: str) -> None:
    lock(db, account, changes_preferences=True)
    for table in schema.metadata.sorted_tables:
        if "account" in table.c and table is not keys:
            db.execute(table.delete().where(table.c.account == account))


def delete(db: sa.Connection, name: str) -> None:
    if (account := named(db, name).id) == LOCAL_ACCOUNT:
        delete_data(db, account)
    else:
        db.execute(accounts.delete().where(accounts.c.id == account))
