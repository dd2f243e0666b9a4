"""An account's dictionary, its disabled rules, and the edits that it keeps rejecting."""

from collections.abc import Iterable

import sqlalchemy as sa

from gec_grpc.api import MAX_LIST_ITEMS
from gec_grpc.errors import InvalidArgumentError, NotFoundError
from gec_grpc.store import accounts
from gec_grpc.store.schema import disabled_rules, rejections, words
from gec_grpc.v1 import gec_pb2 as pb

REJECTIONS_TO_MUTE = 3
_MAX_WORD = 100


def read(db: sa.Connection, account: str) -> pb.Account:
    if not (own := accounts.with_id(db, account)):
        raise NotFoundError("the account has been deleted")
    muted = rejections.select().where(
        rejections.c.account == account, rejections.c.in_a_row >= REJECTIONS_TO_MUTE
    )
    return pb.Account(
        name=own.name,
        characters_a_minute=own.characters_a_minute,
        dictionary=sorted(_values(db, words, account)),
        disabled_rules=sorted(_values(db, disabled_rules, account)),
        muted_edits=[
            pb.MutedEdit(original=row.original, replacement=row.replacement)
            for row in db.execute(muted)
        ],
    )


def update(db: sa.Connection, account: str, change: pb.UpdatePreferencesRequest) -> pb.Account:
    if any(len(items) > MAX_LIST_ITEMS for _, items in change.ListFields()):
        raise InvalidArgumentError(f"a list has more than {MAX_LIST_ITEMS} items")
    added, removed = ([x.strip() for x in one] for one in (change.add_words, change.remove_words))
    if not all(len(word) <= _MAX_WORD and any(map(str.isalnum, word)) for word in added):
        raise InvalidArgumentError(f"a word needs a letter, and up to {_MAX_WORD} characters")
    accounts.lock(db, account, changes_preferences=True)
    _change(db, words, account, added, removed)
    _change(db, disabled_rules, account, change.disable_rules, change.enable_rules)
    for edit in change.unmute_edits:
        db.execute(rejections.delete().where(_is(account, edit.original, edit.replacement)))
    return read(db, account)


def count_verdict(db: sa.Connection, account: str, edit: tuple[str, str], accepted: bool) -> bool:
    """Whether the edit is muted now. Accepting it starts the count again."""
    tally = rejections.delete().where(_is(account, *edit)).returning(rejections.c.in_a_row)
    before = db.execute(tally).scalar() or 0
    after = 0 if accepted else before + 1
    if after:
        db.execute(rejections.insert().values((account, *edit, after)))
    was_muted, is_muted = (count >= REJECTIONS_TO_MUTE for count in (before, after))
    accounts.lock(db, account, changes_preferences=was_muted != is_muted)
    return is_muted


def _is(account: str, original: str, replacement: str) -> sa.ColumnElement[bool]:
    own = rejections.c
    return (own.account == account) & (own.original == original) & (own.replacement == replacement)


def _values(db: sa.Connection, table: sa.Table, account: str) -> set[str]:
    return set(db.scalars(sa.select(table.c.value).where(table.c.account == account)))


def _change(
    db: sa.Connection, table: sa.Table, account: str, added: Iterable[str], removed: Iterable[str]
) -> None:
    db.execute(table.delete().where(table.c.account == account, table.c.value.in_([*removed])))
    if new := set(added) - _values(db, table, account):
        db.execute(table.insert(), [{"account": account, "value": value} for value in new])
        accounts.check_room(db, table, account, MAX_LIST_ITEMS)
