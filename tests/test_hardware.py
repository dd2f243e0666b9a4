"""The choice of device and compute type, and batches that run out of memory."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.backends.hardware import compute_type, in_batches
from tests.gateway import COMMAND

AMPERE, TURING = {"float32", "float16", "bfloat16"}, {"float32", "float16"}


def test_t5_never_gets_float16():
    assert [compute_type("cuda", gpu, True) for gpu in (AMPERE, TURING)] == ["bfloat16", "float32"]
    assert [compute_type("cuda", gpu, False) for gpu in (AMPERE, TURING)] == ["float16"] * 2


@pytest.mark.parametrize("command", [["correct", "--text", "Так."], ["triton", "--device", "cuda"]])
def test_a_model_meant_for_a_gpu_does_not_start_without_one(command, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("GEC_DEVICE", "cuda")
    result = subprocess.run([*COMMAND, *command], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "there is no GPU" in result.stderr


@given(st.lists(st.integers(1, 50)), st.integers(50, 400), st.floats(0, 1))
def test_a_batch_that_runs_out_of_memory_is_split(sizes, memory, evenness):
    def run(batch):
        if len(batch) * max(batch) > memory:
            raise RuntimeError("CUDA failed with error out of memory")
        return [-size for size in batch]

    assert in_batches(run, sizes, sizes, 10_000, evenness) == [-size for size in sizes]


@pytest.mark.parametrize(("message", "calls"), [("out of memory", 3), ("no such kernel", 1)])
def test_other_failures_and_a_lone_item_are_not_retried(message, calls):
    tried = []

    def run(batch):
        tried.append(batch)
        raise RuntimeError(message)

    with pytest.raises(RuntimeError, match=message):
        in_batches(run, "abcd", [1] * 4, 100)
    assert len(tried) == calls
