"""A gateway of several processes, on one port."""

import psutil
import pytest

from gec_grpc.client import Client
from tests.gateway import failure_to_start, run_gateway
from tests.processes import wait_for

WRONG, RIGHT = "Я знаю що він прийде.", "Я знаю, що він прийде."


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    database = str(tmp_path_factory.mktemp("processes") / "gec.sqlite")
    with run_gateway("--processes", "2", "--http-port", "0", "--database", database) as gateway:
        yield gateway


def workers(gateway):
    children = psutil.Process(gateway.process.pid).children()
    return [child for child in children if child.net_connections("tcp")]


def test_clients_are_spread_over_the_processes_and_all_are_counted(shared):
    clients = [Client(shared.address) for _ in range(30)]
    for client in clients:
        assert client.correct(WRONG).corrected_text == RIGHT
    for client in clients:
        client.close()
    counts = [shared.metric("gec_requests_total", method="Correct", process=n) for n in "01"]
    assert min(counts) > 0 and sum(counts) == len(clients)
    assert [shared.get(path)[0] for path in ("/livez", "/readyz")] == [200, 200]


def test_http_and_jobs_work_whichever_process_is_reached(shared):
    for _ in range(8):
        assert shared.http("/v2/check", data={"text": WRONG, "language": "uk"}).json()["matches"]
    with Client(shared.address) as client:
        token = client.submit_job(WRONG)
    for _ in range(8):
        with Client(shared.address) as client:
            assert [page.corrected_text for page in client.job_pages(token)] == [RIGHT]


@pytest.mark.parametrize("processes", ["1", "2"])
def test_another_gateway_cannot_join_the_port(shared, processes):
    port = shared.address.rpartition(":")[2]
    assert "is it in use?" in failure_to_start("--port", port, "--processes", processes)


def test_a_bad_setting_is_named_once():
    message = failure_to_start("--processes", "2", GEC_TAGGER="/nowhere")
    assert message.count("/nowhere") == 1 and "Traceback" not in message


@pytest.mark.parametrize(("victim", "status"), [("nobody", 0), ("worker", 1), ("parent", -9)])
def test_no_process_outlives_the_others(victim, status):
    with run_gateway("--processes", "2") as gateway:
        both = workers(gateway)
        assert len(both) == 2
        if victim != "nobody":
            (gateway.process if victim == "parent" else both[0]).kill()
            gateway.process.wait(60)
    assert gateway.process.returncode == status
    wait_for(lambda: not any(one.is_running() and one.status() != "zombie" for one in both), 60)
