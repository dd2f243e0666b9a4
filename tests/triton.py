"""A real Triton server on free ports, for the tests and the benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tritonclient.grpc import InferenceServerClient
from tritonclient.utils import InferenceServerException

from tests.gateway import COMMAND

REPOSITORY = Path(__file__).parents[1] / "model_repository"


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the wait ran out"
        time.sleep(0.1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Triton:
    def __init__(self, folder, device):
        self.repository, self.log = folder / "repository", folder / "triton.log"
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self._device = device

    def start(self):
        flags = ["--repository", self.repository, "--device", self._device]
        flags += ["--port", str(self.port), "--metrics-port", str(free_port())]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "triton", *flags], stdout=log, stderr=log, start_new_session=True
            )
        wait_for(self._is_ready)

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(InferenceServerException), InferenceServerClient(self.address) as client:
            return client.is_server_ready(client_timeout=1)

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


@contextmanager
def run_triton(folder, weights=(), device="cpu"):
    """`weights` maps versions such as "mt5/1" to model folders."""
    triton = Triton(folder, device)
    shutil.copytree(REPOSITORY, triton.repository, ignore=shutil.ignore_patterns("weights"))
    for version, model in dict(weights).items():
        target = triton.repository / version
        if not target.exists():
            shutil.copytree(target.with_name("1"), target, ignore=shutil.ignore_patterns("weights"))
        (target / "weights").symlink_to(model)
    try:
        triton.start()
        yield triton
    finally:
        triton.stop()
