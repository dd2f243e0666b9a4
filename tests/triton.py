"""A real Triton server on free ports, for the tests and the benchmarks."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tritonclient.grpc import InferenceServerClient

from tests.gateway import COMMAND
from tests.processes import free_port, wait_for

REPOSITORY = Path(__file__).parents[1] / "model_repository"


class Triton:
    def __init__(self, folder, command, host="127.0.0.1", port=None, env=None):
        self.log = folder / f"triton-{host}.log"
        port, metrics_port = port or free_port(), free_port()
        self.address, self.metrics_address = f"{host}:{port}", f"{host}:{metrics_port}"
        self._command = [
            *command,
            f"--host={host}",
            f"--port={port}",
            f"--metrics-port={metrics_port}",
        ]
        self._env = env

    def start(self):
        with self.log.open("a") as log:
            starts = self._starts()
            self.process = subprocess.Popen(
                self._command, stdout=log, stderr=log, env=self._env, start_new_session=True
            )
        wait_for(lambda: self._is_ready(starts))

    def _starts(self):
        return self.log.read_text().count("Started Metrics Service")

    def _is_ready(self, earlier_starts):
        assert self.process.poll() is None, self.log.read_text()
        return self._starts() > earlier_starts

    def signal(self, number):
        """To the server and to its models' processes."""
        os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGCONT)
        self.process.terminate()
        self.process.wait(60)

    def statistics(self, name):
        with InferenceServerClient(self.address) as client:
            return client.get_inference_statistics(name).model_stats


def run_triton(folder, weights=(), device="cpu", flags=(), **address):
    """`weights` maps versions such as "mt5/1" to model folders."""
    command = [*COMMAND, "triton", "--repository", REPOSITORY, "--device", device, *flags]
    command += [f"--weights={version}={model}" for version, model in dict(weights).items()]
    return running(Triton(folder, command, **address))


@contextmanager
def running(triton):
    try:
        triton.start()
        yield triton
    finally:
        triton.stop()
