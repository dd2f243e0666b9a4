"""A real server process on free ports, for the tests and the benchmark."""

import os
import re
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection

import psutil
import requests
from prometheus_client.parser import text_string_to_metric_families

COMMAND = [sys.executable, "-m", "gec_grpc"]
SERVE = [*COMMAND, "serve", "--port", "0", "--metrics-port", "0"]


@dataclass
class Gateway:
    process: subprocess.Popen
    address: str
    metrics_address: str
    log: list[str]

    def get(self, path):
        with closing(HTTPConnection(self.metrics_address, timeout=30)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()

    @property
    def url(self):
        return re.search(r"the editor is on (\S+)", "".join(self.log))[1].rstrip("/")

    def http(self, path, **request):
        method = "POST" if request.keys() & {"json", "data"} else "GET"
        return requests.request(method, self.url + path, timeout=60, **request)

    def scrape(self):
        return self.get("/metrics")[1]

    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    def metric(self, name, **labels):
        samples = (s for f in text_string_to_metric_families(self.scrape()) for s in f.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )


def run_gateway(*flags, **variables):
    return run_server([*SERVE, *flags], os.environ | variables)


def failure_to_start(*flags, **variables):
    result = subprocess.run(
        [*SERVE, *flags], env=os.environ | variables, capture_output=True, timeout=120
    )
    assert result.returncode == 1
    return result.stderr.decode()


@contextmanager
def run_server(command, env):
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            log = []
            for line in process.stderr:
                log.append(line)
                if ready := re.search(r"serving on (\S+), metrics on (\S+:\d+)", line):
                    break
            else:
                raise RuntimeError("".join(log))
            reader = threading.Thread(target=log.extend, args=(process.stderr,), daemon=True)
            reader.start()
            yield Gateway(process, ready[1], ready[2], log)
        finally:
            process.terminate()
            process.wait(60)
        reader.join()
