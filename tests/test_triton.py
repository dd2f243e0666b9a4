"""The shipped models on a real Triton server."""

import json
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle

import pytest
from tritonclient.grpc import InferenceServerClient
from tritonclient.utils import InferenceServerException

from gec_grpc.api import Options
from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.backends.rows import EXPECTED
from gec_grpc.backends.triton import TritonModel
from gec_grpc.client import Client
from gec_grpc.config import Profile, Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import UnavailableError
from gec_grpc.pipeline.foreign import is_shortfall
from gec_grpc.server.health import LIVE, READY, SERVICE
from tests.gateway import run_gateway
from tests.processes import free_port, wait_for
from tests.test_cases import TEXTS
from tests.test_health import is_serving
from tests.test_model_folders import FORMAT_1, with_swapped_tags
from tests.triton import run_triton

FLUENCY = Options(profile="fluency")
TEXT = "Наш проект - це нова книга яку ми читаємо таким чином."
# The shipped tagger is the older of two versions, as in the middle of an upgrade.
WEIGHTS = {"uk-tagger/2": FORMAT_1}


@pytest.fixture(scope="module")
def triton(tmp_path_factory):
    with run_triton(tmp_path_factory.mktemp("triton"), WEIGHTS) as triton:
        yield triton


@contextmanager
def gateway_on(address, **variables):
    with (
        run_gateway("--triton", address, GEC_CACHE_MEGABYTES="0", **variables) as gateway,
        Client(gateway.address) as client,
    ):
        yield gateway, client


def skipped_stages(answer):
    return {part.stage for part in answer.skipped if is_shortfall(part.stage, part.reason)}


def edits_of(answer):
    return [(e.start, e.end, e.replacement, e.stage) for e in answer.edits], answer.skipped


@pytest.mark.parametrize("profile", ["fast", "thorough", "fluency", "syntax"])
def test_triton_gives_the_same_edits(triton, profile):
    profiles = {"syntax": Profile(stages=("syntax", "tagger"))}
    found = []
    for address in (triton.address, ""):
        with Engine(Settings(triton=address, profiles=profiles)) as engine:
            found.append([*map(edits_of, engine.correct_many(TEXTS, Options(profile=profile)))])
    assert found[0] == found[1]


def test_triton_batches_the_calls_of_many_callers(triton):
    def counts():
        (one,) = triton.statistics("uk-decoder")
        return one.inference_stats.success.count, one.execution_count

    before = counts()
    with (
        Engine(Settings(triton=triton.address, threads=8, batch_tokens=1)) as engine,
        ThreadPoolExecutor(24) as pool,
    ):
        answers = list(pool.map(lambda text: engine.correct(text, FLUENCY), TEXTS))
    calls, executions = (now - then for now, then in zip(counts(), before, strict=True))
    assert not any(map(skipped_stages, answers))
    assert calls > executions > 0


def test_a_gateway_gets_its_own_version_or_none(triton, tmp_path):
    other = shutil.copytree(FORMAT_1, tmp_path / "uk-tagger") / "manifest.json"
    other.write_text(json.dumps(json.loads(other.read_text()) | {"version": "uk-tagger-other"}))
    profiles = {
        "new": Profile(("tagger",), tagger=str(FORMAT_1), triton_tagger="uk-tagger"),
        "other": Profile(("tagger",), tagger=str(other.parent)),
    }
    with Engine(Settings(triton=triton.address, profiles=profiles)) as engine:
        new, unknown = (
            engine.correct("Сусід каже що дощ іде.", Options(profile=p)) for p in profiles
        )
    assert new.corrected_text == "Сусід каже, що дощ іде."
    assert (unknown.edits, skipped_stages(unknown)) == ((), {"tagger"})


def test_a_gateway_refuses_a_model_with_another_vocabulary(triton, tmp_path):
    folder = with_swapped_tags(FORMAT_1, tmp_path / "uk-tagger")
    with gateway_on(triton.address, GEC_TAGGER=str(folder)) as (gateway, client):
        assert skipped_stages(client.correct(TEXT)) == {"tagger"}
        assert gateway.metric("gec_triton_calls_total", outcome="mismatch") > 0
        assert (gateway.get("/livez")[0], gateway.get("/readyz")[0]) == (200, 503)


def test_callers_cannot_reach_tritons_files_or_memory(triton):
    with InferenceServerClient(triton.address) as client:
        for call in (client.get_system_shared_memory_status, client.get_trace_settings):
            with pytest.raises(InferenceServerException, match="restricted"):
                call()


def test_a_bad_row_fails_alone_and_is_not_logged(triton):
    version = json.loads((SHIPPED_MODELS / "uk-decoder" / "manifest.json").read_text())["version"]
    model = TritonModel(triton.address, "uk-decoder", {EXPECTED: version}, 30)
    with pytest.raises(UnavailableError):
        model.call(["private words"], list)
    assert len(model.call([(["."], [], 1, 20)], list)) == 1
    assert "raised ValidationError" in triton.log.read_text()
    assert "private" not in triton.log.read_text()


def test_the_gateway_outlives_a_killed_triton_under_load(triton, engine):
    expected = engine.correct(TEXT, FLUENCY).corrected_text
    with gateway_on(triton.address) as (gateway, client), ThreadPoolExecutor(4) as pool:
        stopping, answers = threading.Event(), []

        def load():
            for text in cycle(TEXTS):
                answers.append(client.correct(text, FLUENCY))
                if stopping.wait(0.05):
                    return

        callers = [pool.submit(load) for _ in range(4)]
        try:
            wait_for(lambda: len(answers) > 20)
            assert not any(map(skipped_stages, answers))
            triton.kill()
            degraded = client.correct(TEXT, FLUENCY)
            wait_for(lambda: not is_serving(gateway, SERVICE))
            assert is_serving(gateway, READY) and is_serving(gateway, LIVE)
            triton.start()
            wait_for(lambda: is_serving(gateway, SERVICE))
            wait_for(lambda: not client.correct(TEXT, FLUENCY).skipped)
        finally:
            stopping.set()
        for caller in callers:
            caller.result()  # no call failed
        assert client.correct(TEXT, FLUENCY).corrected_text == expected
        assert skipped_stages(degraded) == {"tagger", "decoder"}
        assert degraded.corrected_text.startswith("Наш проєкт — це")
        assert gateway.metric("gec_degraded_sentences_total", stage="tagger") > 0
        assert gateway.metric("gec_triton_calls_total", outcome="unavailable") > 0
    assert "книга" not in "".join(gateway.log) + triton.log.read_text()


def test_a_hung_triton_is_left_before_the_deadline_and_then_not_waited_for(triton):
    variables = {"GEC_TRITON_TIMEOUT_SECONDS": "6", "GEC_TRITON_MODELS": "decoders"}
    with gateway_on(triton.address, **variables) as (gateway, client):
        triton.signal(signal.SIGSTOP)
        try:
            answers = [client.correct(TEXT, FLUENCY, timeout=5) for _ in range(4)]
        finally:
            triton.signal(signal.SIGCONT)
        assert [*map(skipped_stages, answers)] == [{"decoder"}] * 4
        assert answers[0].corrected_text == client.correct(TEXT).corrected_text
        assert gateway.metric("gec_triton_calls_total", outcome="timeout") == 2
        assert gateway.metric("gec_degraded_answers_total", profile="fluency") == 4
        wait_for(lambda: not client.correct(TEXT, FLUENCY).skipped)


def test_an_operator_can_choose_to_fail():
    nowhere = f"127.0.0.1:{free_port()}"
    with (
        gateway_on(nowhere, GEC_ON_TRITON_FAILURE="fail") as (_, client),
        pytest.raises(UnavailableError, match="uk-tagger"),
    ):
        client.correct(TEXT)


def test_a_degraded_answer_is_not_cached():
    with (
        run_gateway("--triton", f"127.0.0.1:{free_port()}") as gateway,
        Client(gateway.address) as client,
    ):
        assert [skipped_stages(client.correct(TEXT)) for _ in range(2)] == [{"tagger"}] * 2
        assert gateway.metric("gec_sentences_total", cache="hit") == 0


def test_the_mt5_entry_serves_n_best_lists(flan, tmp_path):
    profiles = {"mt5": {"stages": ["decoder"], "decoder": str(flan), "triton_decoder": "mt5"}}
    with (
        run_triton(tmp_path, {"mt5/1": flan}) as triton,
        gateway_on(triton.address, GEC_PROFILES=json.dumps(profiles)) as (_, client),
    ):
        options = Options(profile="mt5", n_best=3, min_confidence=0.1)
        (sentence,) = client.correct("She go to school every day.", options).sentences
        assert triton.statistics("mt5")[0].inference_stats.success.count > 0
    assert sentence.hypotheses[0].text == "She goes to school every day."
    assert len(sentence.hypotheses) > 1
