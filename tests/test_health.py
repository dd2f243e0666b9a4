import asyncio
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from gec_grpc.client import Client
from gec_grpc.pipeline.models import OpenModel
from gec_grpc.server import health
from gec_grpc.server.health import LIVE, READY, SERVICE, Health
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceStub
from tests.gateway import run_gateway
from tests.processes import wait_for
from tests.test_server import document


def is_serving(gateway, name):
    with grpc.insecure_channel(gateway.address) as channel:
        request = health_pb2.HealthCheckRequest(service=name)
        answer = health_pb2_grpc.HealthStub(channel).Check(request, timeout=60)
    return answer.status == health_pb2.HealthCheckResponse.SERVING


@pytest.mark.parametrize(
    ("fault", "is_remote", "is_needed", "passing"),
    [
        ("raises", False, False, set()),
        ("hangs", False, False, set()),
        ("raises", True, False, {LIVE, READY}),
        ("raises", True, True, {LIVE}),
    ],
)
def test_health_follows_a_model_that_dies(
    engine, monkeypatch, fault, is_remote, is_needed, passing
):
    monkeypatch.setattr(health, "PROBE_SECONDS", 0.01)
    monkeypatch.setattr(health, "HANG_SECONDS", 1)
    works = threading.Event()

    def probe():
        if fault == "raises" and not works.is_set():
            raise RuntimeError
        works.wait()
        engine.models[0].probe()

    async def scenario():
        works.set()
        state = Health([OpenModel("tagger", "test", is_remote, probe)], is_needed)
        await state.start()

        def passes_only(names):
            return lambda: set(filter(state.passes, (LIVE, READY, SERVICE))) == names

        await asyncio.to_thread(wait_for, passes_only({LIVE, READY, SERVICE}), 30)
        works.clear()
        await asyncio.to_thread(wait_for, passes_only(passing), 30)
        works.set()
        await asyncio.to_thread(wait_for, passes_only({LIVE, READY, SERVICE}), 30)
        state.stop()

    asyncio.run(scenario())


def test_a_full_queue_fails_no_probe(gateway):
    with grpc.insecure_channel(gateway.address) as channel:
        requests = (pb.CorrectRequest(text=document(f"повна{i}")) for i in range(12))
        calls = [*map(GecServiceStub(channel).Correct.future, requests)]
        wait_for(lambda: any(call.done() and call.exception() for call in calls))
        for _ in range(3):
            assert gateway.get("/livez")[0] == gateway.get("/readyz")[0] == 200
            assert all(is_serving(gateway, name) for name in (LIVE, READY, SERVICE))
            time.sleep(health.PROBE_SECONDS / 2)
        assert any([call.cancel() for call in calls])  # noqa: C419 (each must be cancelled)
    wait_for(lambda: not gateway.metric("gec_queue_work_seconds"))


def test_sigterm_turns_readiness_off_first_and_hands_an_open_stream_back():
    texts = queue.SimpleQueue()
    with (
        run_gateway(GEC_SHUTDOWN_DELAY_SECONDS="3") as gateway,
        grpc.insecure_channel(gateway.address) as channel,
        Client(gateway.address, retries=False) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        stream = GecServiceStub(channel).CorrectStream(iter(texts.get, None))
        texts.put(pb.CorrectRequest(text="Це проект."))
        assert next(stream).corrected_text == "Це проєкт."
        gateway.process.terminate()
        exit_code = pool.submit(gateway.process.wait, 60)
        wait_for(lambda: gateway.get("/readyz")[0] == 503)
        assert not is_serving(gateway, READY) and is_serving(gateway, LIVE)
        assert client.correct("Наш проект.").edits
        texts.put(pb.CorrectRequest(text="Ваш проект."))
        assert next(stream).corrected_text == "Ваш проєкт."
        with pytest.raises(grpc.RpcError, match="send the unanswered items on a new stream"):
            next(stream)
        texts.put(None)
        assert exit_code.result() == 0
    assert "ERROR" not in "".join(gateway.log)
