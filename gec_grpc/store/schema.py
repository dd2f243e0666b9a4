"""The tables as they are now. A change here needs a migration."""

from functools import partial
from typing import Any

import sqlalchemy as sa


class Utf8(sa.TypeDecorator[str]):
    """For users' text: PostgreSQL's own text cannot hold NUL."""

    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> bytes | None:
        return None if value is None else value.encode()

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else value.decode()


metadata = sa.MetaData()
_column = partial(sa.Column[Any], nullable=False)
_key = partial(sa.Column[Any], primary_key=True)


def _owner(table: str, **options: Any) -> sa.Column[Any]:
    return _column(table, sa.String, sa.ForeignKey(f"{table}s.id", ondelete="CASCADE"), **options)


accounts = sa.Table(
    "accounts",
    metadata,
    _key("id", sa.String),
    _column("name", sa.String, unique=True),
    _column("characters_a_minute", sa.BigInteger),
    # It grows whenever the preferences change.
    _column("revision", sa.Integer),
)
keys = sa.Table(
    "keys",
    metadata,
    _key("digest", sa.String),
    _owner("account", index=True),
    _column("created", sa.Double),
)
words = sa.Table("words", metadata, _owner("account", primary_key=True), _key("value", Utf8))
disabled_rules = sa.Table(
    "disabled_rules", metadata, _owner("account", primary_key=True), _key("value", Utf8)
)
rejections = sa.Table(
    "rejections",
    metadata,
    _owner("account", primary_key=True),
    _key("original", Utf8),
    _key("replacement", Utf8),
    _column("in_a_row", sa.Integer),
)
feedback = sa.Table(
    "feedback",
    metadata,
    _owner("account", primary_key=True),
    # The sentence's.
    _key("digest", sa.String),
    _key("start", sa.Integer),
    _key("stop", sa.Integer),
    _key("replacement", Utf8),
    _column("accepted", sa.Boolean),
    _column("sentence", Utf8),
)
documents = sa.Table(
    "documents",
    metadata,
    _key("id", sa.String),
    _owner("account", index=True),
    _column("title", Utf8),
    _column("format", sa.Integer),
    _column("revision", sa.Integer),
    _column("saved", sa.Double),
    _column("text", Utf8),
)
jobs = sa.Table(
    "jobs",
    metadata,
    _key("id", sa.String),
    _owner("account", index=True),
    _column("state", sa.Integer),
    _column("size", sa.Integer),
    _column("pages", sa.Integer),
    _column("pages_done", sa.Integer),
    _column("pages_incomplete", sa.Integer),
    _column("expires", sa.Double, index=True),
    _column("error", sa.String),
    # A CorrectRequest without its text.
    _column("request", sa.LargeBinary),
)
# The work that is left. A row moves to `pages` when it is done.
parts = sa.Table(
    "parts",
    metadata,
    _owner("job", primary_key=True),
    _key("number", sa.Integer, index=True),
    # No gateway takes it before then: one has it in hand, or it waits for another attempt.
    _column("due", sa.Double),
    _column("attempts", sa.Integer),
    _column("start", sa.Integer),
    _column("stop", sa.Integer),
    # A Source, in MessagePack.
    _column("source", sa.LargeBinary),
)
pages = sa.Table(
    "pages",
    metadata,
    _owner("job", primary_key=True),
    _key("number", sa.Integer),
    # A JobPage.
    _column("page", sa.LargeBinary),
)
