"""Prometheus metrics. No label ever holds anything that a caller sent."""

from functools import cache
from typing import Any

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048)
_SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75)

REQUESTS = Counter(
    "gec_requests", "Requests and stream items, by status", ["method", "priority", "code"]
)
REQUEST_SECONDS = Histogram(
    "gec_request_seconds",
    "Time to answer, or to run out of time",
    ["method", "profile", "priority", "size"],
    buckets=_SECONDS,
)
REFUSALS = Counter("gec_refusals", "Requests refused", ["reason"])
DEGRADED_ANSWERS = Counter("gec_degraded_answers", "Answers that lack a stage", ["profile"])
OPEN_STREAMS = Gauge("gec_open_streams", "Streams being served")
SENTENCES = Counter("gec_sentences", "Sentences, by whether the cache held them", ["cache"])
EDITS = Counter("gec_edits", "Edits returned", ["stage", "category", "rule_id"])
STORED_CALLS = Counter("gec_stored_calls", "Calls about jobs and accounts", ["method", "code"])
JOB_PAGES = Counter("gec_job_pages", "Attempts at a page of a job", ["outcome"])

QUEUE_SECONDS = Gauge("gec_queue_work_seconds", "Estimated time to finish the admitted work")
QUEUE_SENTENCES = Gauge("gec_queue_sentences", "Sentences waiting for a batch")
QUEUE_WAIT = Histogram(
    "gec_queue_wait_seconds", "Wait for a first batch", ["lane"], buckets=_SECONDS
)
QUEUE_DROPPED = Counter("gec_queue_dropped_sentences", "Sentences dropped unchecked", ["reason"])

BATCH_SENTENCES = Histogram("gec_batch_sentences", "Sentences in a batch", buckets=_SIZES)
BATCH_TOKENS = Histogram("gec_batch_tokens", "Padded tokens in a batch", buckets=_SIZES)
BATCH_PADDING = Histogram("gec_batch_padding_ratio", "Padding's share of a batch", buckets=_SHARES)

STAGE_SECONDS = Histogram("gec_stage_seconds", "Time in a stage", ["stage"], buckets=_SECONDS)
STAGE_FAILURES = Counter("gec_stage_failures", "Sentences that a stage raised on", ["stage"])
RULE_FAILURES = Counter("gec_rule_failures", "Sentences that a rule raised on", ["rule_id"])
GUARD_REJECTIONS = Counter("gec_guard_rejections", "Edits dropped for their meaning", ["reason"])
TAGGER_PASSES = Counter("gec_tagger_passes", "Sentences given to the tagger, by round", ["round"])
DECODER_SENTENCES = Counter("gec_decoder_sentences", "Sentences at the cascade's gate", ["outcome"])

MODEL_UP = Gauge("gec_model_up", "Whether a model answers", ["kind", "version", "backend"])
TRITON_CALLS = Counter("gec_triton_calls", "Batches meant for Triton", ["model", "outcome"])
DEGRADED = Counter("gec_degraded_sentences", "Sentences answered without a stage", ["stage"])


@cache
def series(metric: Counter | Histogram, *labels: str) -> Any:
    """`metric.labels`, which is too slow to call for every request."""
    return metric.labels(*labels)
