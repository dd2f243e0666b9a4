"""The metrics and the probes of a gateway's processes, as one."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from prometheus_client import CollectorRegistry, Metric
from prometheus_client.parser import text_string_to_metric_families

from gec_grpc.server.monitoring import LOOPBACK, PROBE_PATHS

_TIMEOUT_SECONDS = 5


class Relay(CollectorRegistry):
    def __init__(self, ports: Sequence[int]) -> None:
        super().__init__()
        self._ports = ports

    def passes(self, name: str) -> bool:
        return all(_page(port, PROBE_PATHS[name]) is not None for port in self._ports)

    def collect(self) -> Iterable[Metric]:
        """Every series gains the label `process`."""
        families: dict[str, Metric] = {}
        for number, port in enumerate(self._ports):
            for family in text_string_to_metric_families(_page(port, "/metrics") or ""):
                for sample in family.samples:
                    sample.labels["process"] = str(number)
                if (known := families.setdefault(family.name, family)) is not family:
                    known.samples += family.samples
        return families.values()


def _page(port: int, path: str) -> str | None:
    try:
        with closing(HTTPConnection(LOOPBACK, port, timeout=_TIMEOUT_SECONDS)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.read().decode() if response.status == HTTPStatus.OK else None
    except OSError, HTTPException:
        return None
