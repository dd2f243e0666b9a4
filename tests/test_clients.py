import asyncio
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gec_grpc.client import AsyncClient, Client, ledger
from gec_grpc.errors import DeadlineExceededError, InvalidArgumentError, UnavailableError
from tests.gateway import run_gateway
from tests.processes import free_port, wait_for
from tests.test_server import document

ROOT = Path(__file__).parents[1]


def blocking(address, texts, answers, **options):
    with Client(address) as client:
        for item in client.correct_stream(texts, **options):
            answers.append(item)


def asynchronous(address, texts, answers, **options):
    async def run():
        async with AsyncClient(address) as client:
            async for item in client.correct_stream(texts, **options):
                answers.append(item)

    asyncio.run(run())


streams = pytest.mark.parametrize("stream", [blocking, asynchronous])


@streams
def test_a_long_stream_is_a_series_of_calls(gateway, monkeypatch, stream):
    monkeypatch.setattr(ledger, "CALL_SECONDS", 0.002)
    stream(gateway.address, (f"Проект {i}." for i in range(200)), answers := [])
    assert sorted((i, a.corrected_text) for i, a in answers) == [
        (i, f"Проєкт {i}.") for i in range(200)
    ]


@streams
def test_an_error_in_the_input_comes_after_the_earlier_answers(gateway, stream):
    with pytest.raises(ZeroDivisionError):
        stream(gateway.address, (str(6 // n) for n in (3, 2, 0, 1)), answers := [])
    assert sorted(index for index, _ in answers) == [0, 1]
    with pytest.raises(InvalidArgumentError, match="surrogate"):
        stream(gateway.address, ["\ud800"], [])


@streams
def test_a_stream_gives_up_on_a_dead_address_and_at_its_timeout(gateway, stream):
    with pytest.raises(UnavailableError):
        stream(f"127.0.0.1:{free_port()}", ["Це проект."], [])
    with pytest.raises(DeadlineExceededError):
        stream(gateway.address, [document(stream.__name__)], [], timeout=0.2)


def test_streams_outlast_the_restart_of_a_lone_gateway():
    port, texts = str(free_port()), [f"Це наш новий проект № {i}." for i in range(700)]
    found = {blocking: [], asynchronous: []}
    with ThreadPoolExecutor(2) as pool:
        with run_gateway("--port", port) as first:
            running = [pool.submit(run, first.address, texts, found[run]) for run in found]
            wait_for(lambda: all(found.values()))
            first.process.kill()
        with run_gateway("--port", port) as second:
            for job in running:
                job.result()
            assert second.metric("gec_requests_total") > 0
    for answers in found.values():
        assert sorted(index for index, _ in answers) == [*range(len(texts))]


def test_a_refused_call_is_retried():
    with (
        run_gateway(GEC_QUEUE_SECONDS="0.001") as gateway,
        Client(gateway.address) as client,
        ThreadPoolExecutor(3) as pool,
    ):
        answers = pool.map(client.correct, (document(i, 8) for i in range(3)))
        assert all(answer.edits for answer in answers)
        assert gateway.metric("gec_refusals_total", reason="queue_full") > 0


def test_the_client_installs_without_the_models(gateway, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    python = tmp_path / "bin" / "python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet"]
    subprocess.run([*install, ROOT / "clients" / "python"], check=True)
    script = (
        "from gec_grpc.client import Client\n"
        f"print(Client({gateway.address!r}).correct('Це проект.').corrected_text)"
    )
    assert subprocess.check_output([python, "-Ic", script]).decode() == "Це проєкт.\n"
    (packages,) = tmp_path.glob("lib/*/site-packages")
    names = {path.name.partition("-")[0] for path in packages.glob("*.dist-info")}
    assert names <= {"gec_grpc_client", "grpcio", "protobuf", "typing_extensions"}
    assert not (packages / "gec_grpc" / "models").exists()


@pytest.mark.skipif(not shutil.which("npm"), reason="needs Node.js")
def test_the_node_example_gets_past_a_dead_address(gateway, tmp_path):
    for name in ("clients/node", "proto", "gec_grpc/client"):
        shutil.copytree(ROOT / name, tmp_path / name)
    folder = tmp_path / "clients" / "node"
    subprocess.run(["npm", "install", "--silent", "--no-audit"], cwd=folder, check=True)
    address = f"ipv4:127.0.0.1:{free_port()},{gateway.address}"
    output = subprocess.check_output(["node", "correct.js", address, "🎉 Це проект."], cwd=folder)
    corrected, edit = output.decode().splitlines()
    assert corrected == "🎉 Це проєкт."
    assert edit.endswith('"проект" -> "проєкт"')
