"""Jobs on real gateways, with each kind of database."""

import asyncio
import json

import pytest

from gec_grpc import errors
from gec_grpc.api import MAX_JOB_BYTES, Format, OffsetUnit, Options
from gec_grpc.client import AsyncClient, Client
from gec_grpc.store import schema
from gec_grpc.v1 import gec_pb2 as pb
from tests.gateway import run_gateway
from tests.processes import free_port, wait_for
from tests.storage import in_database, new_key

RULES = Options(profile="rules")
PROFILES = json.dumps({"rules": {"stages": ["rules"]}})


def lines(count, word="проект"):
    return "".join(f"😀 Це **наш** {word} № {number}.\r\n\r\n" for number in range(count))


def gateway_on(database, **settings):
    return run_gateway(GEC_DATABASE=database, GEC_PROFILES=PROFILES, **settings)


def job(client, token):
    return client.call(pb.GetJobRequest(token=token))


def result(client, token):
    return "".join(page.corrected_text for page in client.job_pages(token))


@pytest.fixture(scope="module")
def database(new_database):
    return new_database()


@pytest.fixture(scope="module")
def server(database):
    with gateway_on(database) as gateway:
        yield gateway


@pytest.fixture
def client(server):
    with Client(server.address) as client:
        yield client


@pytest.mark.parametrize("format", [Format.PLAIN, Format.MARKDOWN])
def test_pages_join_up_and_count_offsets_in_the_whole_text(client, format):
    text = lines(1_500)
    units = text.encode("utf-16-le")
    last = units.rindex("проект".encode("utf-16-le")) // 2
    options = Options(
        profile="rules",
        format=format,
        offset_unit=OffsetUnit.UTF16,
        protected_spans=[(last, last + 6)],
    )
    pages = list(client.job_pages(client.submit_job(text, options)))
    assert len(pages) > 1
    assert "".join(page.corrected_text for page in pages) == text.replace("проект", "проєкт", 1_499)
    for edit in (edit for page in pages for edit in page.edits):
        assert units[2 * edit.start : 2 * edit.end].decode("utf-16-le") == edit.original


@pytest.mark.parametrize(
    ("span", "cause"), [((5, 2), "before it starts"), ((0, 99), "outside"), ((0, 1), "in two")]
)
def test_a_bad_protected_span_is_refused_at_once(client, span, cause):
    with pytest.raises(errors.InvalidArgumentError, match=cause):
        client.submit_job(lines(1), Options(offset_unit=OffsetUnit.UTF16, protected_spans=[span]))


def test_the_asynchronous_client_runs_an_empty_job(server):
    async def run():
        async with AsyncClient(server.address) as client:
            return [page async for page in client.job_pages(await client.submit_job(""))]

    assert [page.corrected_text for page in asyncio.run(run())] == [""]


def test_a_job_suggests_a_wait_and_can_be_cancelled(client, database):
    token = client.submit_job(lines(30_000))
    running = job(client, token)
    assert running.state == pb.JOB_STATE_RUNNING and running.wait_seconds > 0
    with pytest.raises(errors.FailedPreconditionError, match="RUNNING"):
        client.call(pb.GetJobPageRequest(token=token, page=running.pages - 1))
    assert client.call(pb.CancelJobRequest(token=token)).state == pb.JOB_STATE_CANCELLED
    with pytest.raises(errors.FailedPreconditionError, match="cancelled"):
        result(client, token)
    assert not in_database(database, lambda db: db.execute(schema.parts.select()).all())


@pytest.mark.parametrize(
    ("size", "options", "cause"),
    [
        (MAX_JOB_BYTES + 1, RULES, "too long"),
        (5, Options(language="xx"), "language"),
        (5, Options(protected_spans=[(0, 6)]), "outside"),
    ],
)
def test_a_bad_job_is_refused_at_once(client, size, options, cause):
    with pytest.raises(errors.InvalidArgumentError, match=cause):
        client.submit_job("a" * size, options)


def test_nothing_acknowledged_is_lost_to_a_kill_and_another_gateway_finishes(new_database):
    database = new_database()
    key = new_key(database)
    with gateway_on(database) as first, Client(first.address, key=key) as client:
        token = client.submit_job(lines(9_000), RULES)
        wait_for(lambda: job(client, token).pages_done)
        document = client.call(pb.SaveDocumentRequest(document=pb.Document(text="Так.")))
        first.process.kill()
    assert in_database(database, lambda db: db.execute(schema.parts.select()).all())
    with gateway_on(database) as second, Client(second.address, key=key) as client:
        assert result(client, token) == lines(9_000, "проєкт")
        assert client.call(pb.GetDocumentRequest(id=document.id)) == document


def test_a_degraded_page_waits_for_a_gateway_that_can_do_it_whole(new_database):
    database, text = new_database(), "Вона працює в великій лікарня."
    nowhere = {"GEC_TRITON": f"127.0.0.1:{free_port()}"}
    with gateway_on(database, **nowhere) as lame, Client(lame.address) as client:
        token = client.submit_job(text)
        wait_for(lambda: lame.metric("gec_job_pages_total", outcome="retried"), 60)
        assert job(client, token).pages_done == 0
        with gateway_on(database) as whole, Client(whole.address) as other:
            lame.process.terminate()
            assert [page.skipped for page in other.job_pages(token)] == [()]


def test_the_last_attempt_says_what_it_lacks_and_then_the_job_expires(new_database):
    database = new_database()
    settings = {"GEC_JOB_ATTEMPTS": "1", "GEC_JOB_HOURS": str(8 / 3_600)}
    with (
        gateway_on(database, GEC_TRITON=f"127.0.0.1:{free_port()}", **settings) as gateway,
        Client(gateway.address) as client,
    ):
        (page,) = client.job_pages(token := client.submit_job("Це проект."))
        assert [part.stage for part in page.skipped] == ["tagger"]
        assert job(client, token).pages_incomplete == 1
        wait_for(lambda: not in_database(database, lambda db: db.scalar(schema.pages.select())), 60)
        with pytest.raises(errors.NotFoundError, match="expired"):
            job(client, token)
