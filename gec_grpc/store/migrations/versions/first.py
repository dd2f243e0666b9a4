"""The first tables, and the account of callers on the gateway's own machine."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_TEXT, _BYTES, _NUMBER, _TIME = sa.String, sa.LargeBinary, sa.Integer, sa.Double
_INDEXED = ("keys.account", "documents.account", "jobs.account", "jobs.expires", "parts.number")


def upgrade() -> None:
    accounts = _table(
        "accounts", 1, id=_TEXT, name=_TEXT, characters_a_minute=sa.BigInteger, revision=_NUMBER
    )
    op.execute(accounts.insert().values(("local", "local", 0, 0)))
    _table("keys", 1, digest=_TEXT, account=_TEXT, created=_TIME)
    _table("words", 2, account=_TEXT, value=_BYTES)
    _table("disabled_rules", 2, account=_TEXT, value=_BYTES)
    _table("rejections", 3, account=_TEXT, original=_BYTES, replacement=_BYTES, in_a_row=_NUMBER)
    _table(
        "feedback", 5, account=_TEXT, digest=_TEXT, start=_NUMBER, stop=_NUMBER, replacement=_BYTES,
        accepted=sa.Boolean, sentence=_BYTES,
    )  # fmt: skip
    _table(
        "documents", 1, id=_TEXT, account=_TEXT, title=_BYTES, format=_NUMBER, revision=_NUMBER,
        saved=_TIME, text=_BYTES,
    )  # fmt: skip
    _table(
        "jobs", 1, id=_TEXT, account=_TEXT, state=_NUMBER, size=_NUMBER, pages=_NUMBER,
        pages_done=_NUMBER, pages_incomplete=_NUMBER, expires=_TIME, error=_TEXT, request=_BYTES,
    )  # fmt: skip
    _table(
        "parts", 2, job=_TEXT, number=_NUMBER, due=_TIME, attempts=_NUMBER, start=_NUMBER,
        stop=_NUMBER, source=_BYTES,
    )  # fmt: skip
    _table("pages", 2, job=_TEXT, number=_NUMBER, page=_BYTES)
    for table, column in (name.split(".") for name in _INDEXED):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _table(table: str, key_columns: int, /, **columns: Any) -> sa.Table:
    return op.create_table(
        table,
        *(sa.Column(c, kind, nullable=False, unique=c == "name") for c, kind in columns.items()),
        sa.PrimaryKeyConstraint(*[*columns][:key_columns]),
        *(
            sa.ForeignKeyConstraint([owner], [f"{owner}s.id"], ondelete="CASCADE")
            for owner in columns.keys() & {"account", "job"}
        ),
    )
