"""OpenTelemetry traces, set up by the standard `OTEL_*` variables."""

import os
import time
from collections.abc import Mapping, Sequence

from gec_grpc.errors import ConfigError
from gec_grpc.server.health import SERVICE
from gec_grpc.timing import Step

try:
    from opentelemetry import trace
    from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
    from opentelemetry.propagate import extract
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor
except ModuleNotFoundError:
    raise ConfigError("for traces, run in the project's folder: pip install '.[traces]'") from None

# A long document is in hundreds of batches. Its first steps are kept, and its last.
_MAX_STEPS = 64


class Tracer:
    """Spans are made once a request has ended, as its batches are shared with other requests."""

    def __init__(self) -> None:
        name = os.environ.get("OTEL_SERVICE_NAME", "gec-grpc")
        self._provider = TracerProvider(resource=Resource.create({"service.name": name}))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("gec_grpc")

    def export(
        self,
        whole: Step,
        steps: Sequence[Step],
        headers: Mapping[str, str | bytes],
        fields: Mapping[str, str | int | float],
        is_fault: bool,
    ) -> str:
        """Returns the id of the trace."""
        epoch = time.time() - time.monotonic()

        def nanoseconds(moment: float) -> int:
            return int((epoch + moment) * 1e9)

        attributes = {f"gec.{name}": value for name, value in fields.items()}
        root = self._tracer.start_span(
            f"{SERVICE}/{whole.name}",
            extract(headers),
            trace.SpanKind.SERVER,
            attributes | {"rpc.system": "grpc", "rpc.service": SERVICE, "rpc.method": whole.name},
            start_time=nanoseconds(whole.start),
        )
        if root.is_recording():
            parent = trace.set_span_in_context(root)
            for name, start, end in (*steps[:-1][:_MAX_STEPS], *steps[-1:]):
                span = self._tracer.start_span(name, parent, start_time=nanoseconds(start))
                span.end(nanoseconds(end))
        if is_fault:
            root.set_status(trace.StatusCode.ERROR)
        root.end(nanoseconds(whole.end))
        return trace.format_trace_id(root.get_span_context().trace_id)

    def close(self) -> None:
        self._provider.shutdown()
