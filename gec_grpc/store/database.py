"""Opens the database when it is first needed, and brings its tables up to date."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate

from platformdirs import user_data_path

# A gateway that stores nothing is spared their time and memory.
lazy import sqlalchemy as sa
lazy from alembic import command
lazy from alembic.config import Config
lazy from alembic.util import CommandError

from gec_grpc.errors import ConfigError

_POSTGRES = ("postgresql://", "postgres://")
_WAIT_SECONDS = 10
# Any number, as long as every gateway uses the same.
_MIGRATION_LOCK = 0x6EC


class Database:
    """Safe to share between threads. A failure of the database raises `ConfigError`."""

    def __init__(self, location: str = "") -> None:
        if "://" in location and not location.startswith(_POSTGRES):
            raise ConfigError("database must be the path of a file, or a postgresql:// URL")
        self._url = location if "://" in location else ""
        default = user_data_path("gec-grpc") / "gec.sqlite"
        self._path = Path(location).expanduser() if location else default
        self._engine: sa.Engine | None = None
        self._opening = threading.Lock()

    @property
    def exists(self) -> bool:
        return bool(self._url) or self._path.exists()

    def run[**Given, Result](
        self,
        work: Callable[Concatenate[sa.Connection, Given], Result],
        *arguments: Given.args,
        **named: Given.kwargs,
    ) -> Result:
        try:
            with self._opened().begin() as connection:
                return work(connection, *arguments, **named)
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            # Other messages may quote a row.
            is_general = type(error) in (sa.exc.OperationalError, sa.exc.DatabaseError)
            cause = getattr(error, "orig", None) if is_general else type(error).__name__
            raise ConfigError(f"the database failed: {cause}") from None

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()

    def _opened(self) -> sa.Engine:
        with self._opening:
            if not self._engine:
                engine = _postgres(self._url) if self._url else _sqlite(self._path)
                _migrate(engine)
                self._engine = engine
            return self._engine


def _postgres(url: str) -> sa.Engine:
    try:
        return sa.create_engine(
            sa.make_url(url).set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            connect_args={
                "connect_timeout": _WAIT_SECONDS,
                "tcp_user_timeout": _WAIT_SECONDS * 1_000,
            },
        )
    except ModuleNotFoundError:
        raise ConfigError("in the project's folder, run: pip install '.[postgres]'") from None
    except sa.exc.ArgumentError, ValueError:
        raise ConfigError("the database's URL is malformed") from None


def _sqlite(path: Path) -> sa.Engine:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError as error:
        raise ConfigError(f"the database {path}: {error.strerror}") from None
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        hide_parameters=True,
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")

    @sa.event.listens_for(engine, "begin")
    def take_turns(connection: sa.Connection) -> None:
        """A reader that goes on to write would fail at once, where this one waits."""
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _migrate(engine: sa.Engine) -> None:
    with engine.begin() as connection:
        if engine.name == "postgresql":
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "gec_grpc.store:migrations")
        try:
            command.upgrade(config, "head")
        except CommandError:
            raise ConfigError("the database belongs to a newer release of gec-grpc") from None
