"""Logs, traces and metrics, from a gateway that exports to a real OTLP receiver."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from gec_grpc.api import Options, Priority
from gec_grpc.client import Client
from gec_grpc.errors import DeadlineExceededError, InvalidArgumentError
from gec_grpc.server.logs import set_up_logs
from gec_grpc.v1 import gec_pb2 as pb
from gec_grpc.v1.gec_pb2_grpc import GecServiceStub
from tests.gateway import run_gateway
from tests.processes import wait_for
from tests.test_server import document

SECRET = "аємниця"
TEXT = f"Я знаю що т{SECRET} - наш проект."
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = []

    def Export(self, request, context):
        scopes = (scope for one in request.resource_spans for scope in one.scope_spans)
        self.spans += [span for scope in scopes for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()


@pytest.fixture(scope="module")
def records():
    collector, receiver = Collector(), grpc.server(ThreadPoolExecutor(1))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, receiver)
    endpoint = f"http://127.0.0.1:{receiver.add_insecure_port('127.0.0.1:0')}"
    receiver.start()
    with (
        run_gateway(
            GEC_LOG_FORMAT="json",
            GEC_LOG_REQUESTS="all",
            GEC_TRACES="true",
            OTEL_EXPORTER_OTLP_ENDPOINT=endpoint,
        ) as gateway,
        grpc.insecure_channel(gateway.address) as channel,
        Client(gateway.address) as client,
    ):
        headers = [("x-request-id", "from-header"), ("traceparent", f"00-{TRACE}-{'1' * 16}-01")]
        correct = GecServiceStub(channel).Correct.with_call
        _, call = correct(pb.CorrectRequest(text=TEXT), metadata=headers)
        client.correct(TEXT, Options(profile="fluency", priority=Priority.BULK), request_id="job-7")
        client.correct(TEXT, request_id=TEXT)
        list(client.correct_stream([TEXT, TEXT * 100]))
        for text, options in ((TEXT, Options(profile=SECRET)), (TEXT * 5_000, Options())):
            with suppress(InvalidArgumentError):
                client.correct(text, options)
        with suppress(DeadlineExceededError):
            client.correct(document(SECRET), timeout=0.5)
        wait_for(lambda: gateway.metric("gec_requests_total") == 8)
        page, metric = gateway.scrape(), gateway.metric
        counts = {
            "late": metric("gec_requests_total", code="DEADLINE_EXCEEDED"),
            "bulk": metric("gec_request_seconds_count", profile="fluency", priority="bulk"),
            "medium": metric("gec_request_seconds_count", size="medium"),
            "invalid": metric("gec_refusals_total", reason="invalid"),
            "too_long": metric("gec_refusals_total", reason="too_long"),
            "model": metric("gec_model_up", kind="decoder", backend="local"),
        }
    receiver.stop(None)
    lines = [*map(json.loads, gateway.log)]
    return SimpleNamespace(lines=lines, spans=collector.spans, page=page, counts=counts, call=call)


def test_no_text_reaches_the_logs_the_traces_or_the_metrics(records):
    spans = b"".join(span.SerializeToString() for span in records.spans)
    assert SECRET.encode() not in spans + (repr(records.lines) + records.page).encode()


def test_each_request_is_logged_with_its_id(records):
    requests = {line["request_id"]: line for line in records.lines if "request_id" in line}
    assert len(requests) == 8
    assert requests["from-header"]["trace_id"] == TRACE
    assert (requests["job-7"]["code"], requests["job-7"]["profile"]) == ("OK", "fluency")
    assert requests["0"]["call_id"] == requests["1"]["call_id"]
    assert ("x-request-id", "from-header") in records.call.trailing_metadata()
    assert all({"time", "level", "message"} <= line.keys() for line in records.lines)


def test_a_trace_joins_the_callers_and_shows_the_stages(records):
    spans = {span.name: span for span in records.spans if span.trace_id.hex() == TRACE}
    root = spans.pop("gec.v1.GecService/Correct")
    assert root.parent_span_id.hex() == "1" * 16
    assert {"splitting", "queue", "spelling", "rules", "tagger", "assembly"} <= spans.keys()
    for span in spans.values():
        assert span.parent_span_id == root.span_id
        assert root.start_time_unix_nano <= span.end_time_unix_nano <= root.end_time_unix_nano


def test_the_metrics_tell_requests_apart(records):
    assert set(records.counts.values()) == {1}, records.counts
    assert 'rule_id="uk.comma.missing"' in records.page


def test_by_default_only_problems_are_logged(gateway, client):
    client.correct(TEXT, request_id="fine")
    with suppress(InvalidArgumentError):
        client.correct(TEXT, Options(n_best=99), request_id="wrong")
    wait_for(lambda: "request_id=wrong" in "".join(gateway.log))
    assert "request_id=fine" not in "".join(gateway.log)


def test_a_librarys_log_of_an_exception_loses_its_message(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [caplog.handler])
    monkeypatch.setattr(caplog.handler, "filters", [])
    monkeypatch.setattr(logging, "captureWarnings", lambda _: None)
    set_up_logs("text")
    error = ValueError(TEXT)
    logging.getLogger("grpc").error("raised %s", error, exc_info=error)
    assert "ValueError" in caplog.text and SECRET not in caplog.text
