"""Migrations, and a database that an earlier release wrote."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gec_grpc.client import Client
from gec_grpc.errors import ConfigError
from gec_grpc.store import accounts, schema
from gec_grpc.v1 import gec_pb2 as pb
from tests.gateway import run_gateway
from tests.storage import in_database

VERSION_1 = Path(__file__).parent / "data" / "database-1.sqlite"
# They open only that file.
KEY = "gec_egPwXPYbwPRg7_ocM-bZ_rlfzdNAG0os2VqZ3T8CofE"
TOKENS = ("abbc1b7d0ec1974ba0c41face6a077d1", "ab08b79d1f69b3421b0e7a72d74be3c6")


def test_gateways_that_start_together_migrate_once_to_the_schema(new_database):
    def differences(db):
        return compare_metadata(MigrationContext.configure(db), schema.metadata)

    database = new_database()
    with ProcessPoolExecutor(2) as pool:
        assert all(pool.map(in_database, [database] * 2, [accounts.listed] * 2))
    assert in_database(database, differences) == []


def test_a_newer_releases_database_is_left_alone(new_database):
    database = new_database()
    in_database(
        database, lambda db: db.execute(sa.text("UPDATE alembic_version SET version_num = 'next'"))
    )
    with pytest.raises(ConfigError, match="newer release"):
        in_database(database, accounts.listed)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (path := tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with pytest.raises(ConfigError, match="not a database"):
        in_database(str(path), accounts.listed)


def test_version_1_opens_whole(tmp_path):
    database = str(VERSION_1.copy(tmp_path / "gec.sqlite"))
    with run_gateway(GEC_DATABASE=database) as gateway, Client(gateway.address, key=KEY) as client:
        account = client.call(pb.GetAccountRequest())
        assert account.dictionary == ["Зінтрело"] and account.disabled_rules == ["en.doubled_word"]
        assert [edit.original for edit in account.muted_edits] == ["recieve"]
        assert [p.target for p in client.call(pb.ExportFeedbackRequest()).pairs] == ["I recieve."]
        (document,) = client.call(pb.ListDocumentsRequest()).documents
        assert client.call(pb.GetDocumentRequest(id=document.id)).text == "Збережено."
        # One was done, and the other waited.
        for token in TOKENS:
            assert [page.corrected_text for page in client.job_pages(token)] == ["Це *проєкт*."]
