"""A real PostgreSQL server, and accounts in a database."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from gec_grpc.store import accounts
from gec_grpc.store.database import Database
from tests.processes import free_port, wait_for


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._port = programs, str(free_port())
        self._url = f"postgresql://gec@127.0.0.1:{self._port}"
        # It refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
        self._as = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        initdb = [programs / "initdb", "-D", "data", "-U", "gec", "-E", "UTF8", "--no-sync"]
        subprocess.run([*initdb, "--auth=trust", "--locale=C"], check=True, **self._as)

    def start(self):
        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-k", ""]
        self._process = subprocess.Popen([*command, "-p", self._port], **self._as)
        wait_for(self._is_ready, 60)

    def _is_ready(self):
        assert self._process.poll() is None
        try:
            psycopg.connect(f"{self._url}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait(60)

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._url}/{name}"


@contextmanager
def run_postgres():
    if not (initdb := shutil.which("initdb")):
        pytest.skip("needs PostgreSQL's initdb")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(initdb).resolve().parent, folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


def in_database(location, work, *arguments):
    with closing(Database(location)) as database:
        return database.run(work, *arguments)


def new_key(location, rate=0):
    return in_database(location, accounts.create, secrets.token_hex(4), rate)
