import asyncio
import signal
import subprocess
import time
from itertools import islice

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from gec_grpc.api import Correction, OffsetUnit, Options
from gec_grpc.client import AsyncClient, Client
from gec_grpc.errors import (
    AnswerTooLargeError,
    DeadlineExceededError,
    InvalidArgumentError,
    OverloadedError,
)
from gec_grpc.server.service import MAX_STREAMS
from gec_grpc.server.stream import WINDOW
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceStub
from tests.awkward import KINDS, awkward_text
from tests.gateway import COMMAND, run_gateway
from tests.processes import wait_for
from tests.test_properties import rebuild


def document(name, sentences=2_000):
    return " ".join(f"Я знаю що проект {name}-{i} вже готовий." for i in range(sentences))


def test_health_and_reflection(gateway):
    with grpc.insecure_channel(gateway.address) as channel:
        for service in ("", "gec.v1.GecService"):
            request = health_pb2.HealthCheckRequest(service=service)
            answer = health_pb2_grpc.HealthStub(channel).Check(request)
            assert answer.status == health_pb2.HealthCheckResponse.SERVING
        database = ProtoReflectionDescriptorDatabase(channel)
        assert "gec.v1.GecService" in database.get_services()
        service, *_ = database.FindFileContainingSymbol("gec.v1.GecService").service
    assert [method.name for method in service.method] == ["Correct", "CorrectStream", "GetInfo"]


def test_info_is_the_engines(client, engine):
    info = client.info()
    assert info == engine.info()
    assert (info.languages, info.profiles[0].name) == (("uk", "en"), "fast")
    assert "uk.vocative" in [rule.id for rule in info.rules]


def test_a_bad_stream_item_fails_alone(gateway):
    requests = [
        pb.CorrectRequest(text="Це проект.", request_id="first"),
        pb.CorrectRequest(text="Це проект.", request_id="bad", n_best=99),
        pb.CorrectRequest(text="я" * 100_001, request_id="long"),
        pb.CorrectRequest(text="Це компютер.", request_id="last"),
    ]
    with grpc.insecure_channel(gateway.address) as channel:
        answers = {r.request_id: r for r in GecServiceStub(channel).CorrectStream(iter(requests))}
    assert answers["first"].corrected_text == "Це проєкт."
    assert answers["last"].corrected_text == "Це комп'ютер."
    assert answers["bad"].error.code == answers["long"].error.code == 3


def large_then_small(gateway, name):
    yield document(name)
    for _ in range(2_000):
        if gateway.metric("gec_queue_sentences"):
            break
        time.sleep(0.005)
    yield f"Це мала задача {name}."


def test_a_large_document_does_not_hold_up_a_small_one(gateway, client):
    assert [index for index, _ in client.correct_stream(large_then_small(gateway, 1))] == [1, 0]


def test_concurrent_calls_share_batches_and_get_their_own_answers(gateway):
    def three(sentence, number):
        """Lone sentences are checked as fast as they arrive."""
        return " ".join(sentence.format(3 * number + i) for i in range(3))

    async def calls():
        async with AsyncClient(gateway.address) as client:
            texts = (three("Я знаю що проект № {} готовий.", i) for i in range(300))
            return await asyncio.gather(*map(client.correct, texts))

    before = gateway.metric("gec_batch_sentences_count")
    for i, answer in enumerate(asyncio.run(calls())):
        assert answer.corrected_text == three("Я знаю, що проєкт № {} готовий.", i)
    assert gateway.metric("gec_batch_sentences_count") - before < 200


def test_the_async_client_streams(gateway):
    async def stream():
        async with AsyncClient(gateway.address) as client:
            assert (await client.info()).languages == ("uk", "en")
            return {i: a async for i, a in client.correct_stream(["Це проект.", "я" * 100_001])}

    answers = asyncio.run(stream())
    assert answers[0].corrected_text == "Це проєкт."
    assert isinstance(answers[1], InvalidArgumentError)


def test_the_cache_answers_repeats_but_not_other_options(gateway, client):
    text = "Цей проект потрапить у кеш."
    first = client.correct(text)
    hits = gateway.metric("gec_sentences_total", cache="hit")
    assert client.correct(text) == first
    assert not client.correct(text, Options(allowed_words=["проект"])).edits
    assert gateway.metric("gec_sentences_total", cache="hit") == hits + 1


def test_an_answer_too_large_says_what_to_lower(client):
    text = "Цей проект, той проект, наш проект і ваш проект. " * 2_000
    with pytest.raises(AnswerTooLargeError, match="lower n_best"):
        client.correct(text, Options(n_best=10))


def test_overload_refuses_calls_and_only_slows_streams():
    async def burst(address):
        async with AsyncClient(address, retries=False) as client:
            calls = (client.correct(document(i, 300)) for i in range(8))
            return await asyncio.gather(*calls, return_exceptions=True)

    with run_gateway(GEC_QUEUE_SECONDS="0.01") as gateway, Client(gateway.address) as client:
        assert {type(a) for a in asyncio.run(burst(gateway.address))} == {
            Correction,
            OverloadedError,
        }
        streamed = list(client.correct_stream(document(i, 50) for i in range(10, 20)))
        assert [type(answer) for _, answer in streamed] == [Correction] * 10
        assert gateway.metric("gec_requests_total", code="RESOURCE_EXHAUSTED") > 0
        assert gateway.metric("gec_refusals_total", reason="queue_full") > 0
        assert gateway.metric("gec_queue_work_seconds") == 0


def test_work_past_its_deadline_is_dropped(engine):
    with pytest.raises(DeadlineExceededError):
        asyncio.run(engine.correct_async(document(2), timeout=0))


def test_a_cancelled_stream_frees_its_place_in_the_queue():
    with run_gateway(GEC_QUEUE_SECONDS="1000") as gateway, Client(gateway.address) as client:
        stream = client.correct_stream(large_then_small(gateway, 3))
        assert next(stream)[0] == 1
        stream.close()
        client.correct(document(5, 500))
        assert gateway.metric("gec_queue_work_seconds") == 0
        assert gateway.metric("gec_queue_dropped_sentences_total", reason="cancelled") > 0


def test_sigterm_finishes_accepted_work_and_no_text_leaks():
    with run_gateway() as gateway, Client(gateway.address) as client:
        with pytest.raises(InvalidArgumentError):
            client.correct("Таємниця.", Options(profile="таємниця"))
        stream = client.correct_stream([document("таємниця", 1_000), "Таємниця."])
        assert next(stream)[0] == 1
        metrics = gateway.scrape()
        gateway.process.send_signal(signal.SIGTERM)
        assert next(stream)[1].corrected_text.count("проєкт") == 1_000
        stream.close()
        assert gateway.process.wait(60) == 0
    for name in ("request_seconds", "queue_wait_seconds", "batch_tokens", "stage_seconds"):
        assert f"gec_{name}_count" in metrics
    assert "аємниця" not in metrics + "".join(gateway.log)


def test_a_stalled_reader_stops_its_own_stream_alone(gateway, client):
    sent, text = [0], "Наш проект готовий. " * 50

    def requests():
        while True:
            sent[0] += 1
            yield pb.CorrectRequest(text=text)

    def has_stopped():
        before = sent[0]
        time.sleep(1)
        return sent[0] == before and not gateway.metric("gec_queue_work_seconds")

    # Otherwise the client's own buffer would take megabytes of answers.
    with grpc.insecure_channel(gateway.address, [("grpc.http2.bdp_probe", 0)]) as channel:
        stream = GecServiceStub(channel).CorrectStream(requests())
        wait_for(lambda: sent[0] > WINDOW and has_stopped())
        assert sent[0] < WINDOW + (512 << 10) / len(text.encode())
        assert client.correct("Це проект.").corrected_text == "Це проєкт."
        assert len([*islice(stream, sent[0] + 10)]) > WINDOW
        stream.cancel()
    wait_for(lambda: not gateway.metric("gec_open_streams"))


def test_too_many_streams_are_refused(gateway):
    async def last_status():
        async with grpc.aio.insecure_channel(gateway.address) as channel:
            stub = GecServiceStub(channel)
            streams = [stub.CorrectStream() for _ in range(MAX_STREAMS)]
            await asyncio.to_thread(
                wait_for, lambda: gateway.metric("gec_open_streams") == len(streams)
            )
            return await stub.CorrectStream().code()

    assert asyncio.run(last_status()) == grpc.StatusCode.RESOURCE_EXHAUSTED
    wait_for(lambda: not gateway.metric("gec_open_streams"))


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_text_is_checked_whole(client, kind):
    """loadtests/awkward.py times these at the size limit."""
    answer = client.correct(text := awkward_text(kind, 3_000))
    assert rebuild(text, OffsetUnit.CODE_POINT, answer.edits) == answer.corrected_text
    assert {part.stage for part in answer.skipped} <= {"all"}


def test_a_port_in_use_is_refused(gateway):
    port = gateway.address.rpartition(":")[2]
    command = [*COMMAND, "serve", "--port", port, "--metrics-port", "0"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert "is it in use?" in result.stderr
