"""Pods come and go under load, and no request is lost, doubled or degraded."""

import asyncio
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

from gec_grpc.client import AsyncClient, Client
from gec_grpc.config import Settings
from gec_grpc.engine import Engine
from gec_grpc.tagging.manifest import read_manifest
from tests.gateway import run_gateway
from tests.pods import run_pods
from tests.processes import wait_for
from tests.test_model_folders import FORMAT_1
from tests.triton import run_triton

NEW_VERSION = read_manifest(FORMAT_1).version


class Traffic:
    """Calls, a stream and an asynchronous stream, each of which checks every answer."""

    def __init__(self, address):
        self._address = address
        self.stopping = threading.Event()
        self.versions = []

    def _texts(self, sent):
        for number in count():
            if self.stopping.wait(0.05):
                return
            sent.append(f"Сусід каже що проект № {number} готовий.")
            yield sent[-1]

    def _check(self, text, answer):
        assert answer.corrected_text.replace(",", "") == text.replace("проект", "проєкт")
        assert not answer.skipped
        self.versions.append(answer.model_version)

    def _check_stream(self, sent, answers):
        assert sorted(index for index, _ in answers) == [*range(len(sent))]
        for index, answer in answers:
            self._check(sent[index], answer)

    def calls(self):
        with Client(self._address) as client:
            for text in self._texts([]):
                self._check(text, client.correct(text, timeout=60))

    def stream(self):
        with Client(self._address) as client:
            answers = list(client.correct_stream(self._texts(sent := [])))
        self._check_stream(sent, answers)

    def asynchronous_stream(self):
        async def texts(source):
            while text := await asyncio.to_thread(next, source, None):
                yield text

        async def run(source):
            async with AsyncClient(self._address) as client:
                return [item async for item in client.correct_stream(texts(source))]

        answers = asyncio.run(run(self._texts(sent := [])))
        self._check_stream(sent, answers)


@contextmanager
def under_load(address):
    traffic = Traffic(address)
    jobs = (traffic.calls, traffic.calls, traffic.stream, traffic.asynchronous_stream)
    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(job) for job in jobs]
        try:
            yield traffic
        finally:
            traffic.stopping.set()
            for job in running:
                job.result()


def gateway(**variables):
    settings = {"GEC_CONNECTION_SECONDS": "1", "GEC_CACHE_MEGABYTES": "0"} | variables
    return lambda host, port: run_gateway("--host", host, "--port", str(port), **settings)


def add_and_reach(gateways, start):
    new = gateways.add(start)
    assert new.get("/readyz")[0] == 200
    wait_for(lambda: new.metric("gec_requests_total", code="OK") > 3, 60)


def roll(gateways, start):
    for _ in gateways.servers:
        add_and_reach(gateways, start)
        assert gateways.stop_oldest().process.returncode == 0


def kill_a_streams_gateway(gateways):
    victim = max(gateways.servers, key=lambda one: one.metric("gec_open_streams"))
    # Frozen first, so that it dies with calls and items in hand.
    victim.process.send_signal(signal.SIGSTOP)
    time.sleep(0.5)
    victim.process.kill()


def test_two_gateways_are_restarted_and_one_is_killed():
    with run_pods() as gateways:
        gateways.add(gateway())
        with under_load(gateways.address) as traffic:
            add_and_reach(gateways, gateway())
            roll(gateways, gateway(GEC_TAGGER=str(FORMAT_1)))
            kill_a_streams_gateway(gateways)
            answered = len(traffic.versions)
            wait_for(lambda: len(traffic.versions) > answered + 20, 60)
    assert NEW_VERSION in traffic.versions


def test_a_model_on_triton_is_upgraded_and_rolled_back(tmp_path):
    def triton(weights):
        flags = ["--connection-seconds", "1"]
        return lambda host, port: run_triton(tmp_path, weights, flags=flags, host=host, port=port)

    def roll_triton(weights):
        new = tritons.add(triton(weights))
        wait_for(lambda: calls(new) > 10, 60)
        tritons.stop_oldest(after_seconds=4)

    with run_pods() as tritons, run_pods() as gateways:
        tritons.add(triton({}))
        # The pods share cores here, so one that starts can stall another.
        link = {"GEC_TRITON": tritons.address, "GEC_TRITON_TIMEOUT_SECONDS": "40"}
        old, new = gateway(**link), gateway(**link, GEC_TAGGER=str(own_model(tmp_path)))
        gateways.add(old)
        with under_load(gateways.address) as traffic:
            roll_triton({"uk-tagger/2": FORMAT_1})
            roll(gateways, new)
            wait_for(lambda: traffic.versions[-1] == NEW_VERSION, 60)
            roll(gateways, old)
            roll_triton({})
            assert traffic.versions[-1] != NEW_VERSION


def test_a_triton_that_stops_unannounced_is_passed_over(tmp_path):
    def triton(host, port):
        return run_triton(tmp_path, {"uk-tagger/1": FORMAT_1}, host=host, port=port)

    def is_stopped_or_answers():
        assert not engine.correct(f"Сусід каже що проект № {next(numbers)} готовий.").skipped
        return first.process.poll() is not None

    with run_pods() as tritons:
        first, second = tritons.add(triton), tritons.add(triton)
        settings = Settings(triton=tritons.address, tagger=str(own_model(tmp_path)))
        with Engine(settings) as engine:
            numbers = count()
            wait_for(lambda: is_stopped_or_answers() or min(map(calls, (first, second))) > 10)
            first.process.terminate()
            wait_for(is_stopped_or_answers)


def calls(triton):
    return sum(one.inference_count for one in triton.statistics("uk-tagger"))


def own_model(folder):
    """A gateway finds Triton's entry by the folder's name."""
    return FORMAT_1.copy(folder / "uk-tagger")
