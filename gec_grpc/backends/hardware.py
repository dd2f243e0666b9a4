"""Chooses a device, a compute type and a size of batch, and fits batches into memory."""

import ctypes
import json
import logging
import os
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import ctranslate2
import numpy as np

from gec_grpc.errors import ConfigError

Item = TypeVar("Item")
Result = TypeVar("Result")
_CUBLAS = "libcublas.so.12"
_NO_CUBLAS = "cuBLAS 12 is missing; in the project's folder, run: pip install '.[gpu]'"


class Hardware(NamedTuple):
    device: str = "cpu"
    # How many batches may run at once.
    replicas: int = 1
    device_index: int = 0

    @property
    def batch_pieces(self) -> int:
        """The padded size of the largest batch."""
        return 16_384 if self.device == "cuda" else 1_024

    def options(self, model: Path) -> dict[str, Any]:
        """For CTranslate2 to open this folder with."""
        _prefer_avx512()
        config = json.loads((model / "config.json").read_bytes())
        supported = ctranslate2.get_supported_compute_types(self.device, self.device_index)
        overflows = config.get("requires_float32_activations", False)
        return {
            "device": self.device,
            "device_index": self.device_index,
            "compute_type": compute_type(self.device, supported, overflows),
            # Several one-thread replicas are a third faster than one replica on all the cores.
            "inter_threads": self.replicas,
            "intra_threads": 1,
        }


def choose_hardware(device: str, threads: int, index: int = 0) -> Hardware:
    """`device` is "cpu", "cuda" or "auto". Only "auto" falls back to the CPU."""
    if device == "cpu":
        return Hardware("cpu", threads)
    has_gpu = ctranslate2.get_cuda_device_count() > index
    if has_gpu and _load_cublas():
        return Hardware("cuda", min(threads, 2), index)
    obstacle = _NO_CUBLAS if has_gpu else "there is no GPU"
    if device == "cuda":
        raise ConfigError(f"the device is set to cuda, but {obstacle}")
    if has_gpu:
        logging.getLogger("gec_grpc").warning("the GPU is not used: %s", obstacle)
    return Hardware("cpu", threads)


def compute_type(device: str, supported: Collection[str], overflows_float16: bool) -> str:
    if device == "cpu":
        return "int8"
    halves = ("bfloat16",) if overflows_float16 else ("float16", "bfloat16")
    return next((kind for kind in halves if kind in supported), "float32")


def in_batches(
    run: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    sizes: Sequence[int],
    budget: int,
    evenness: float = 0,
) -> list[Result]:
    """Runs items of like size together, and answers in their order. In a batch, the smallest is
    at least `evenness` times the largest."""
    order = sorted(range(len(items)), key=sizes.__getitem__, reverse=True)
    results: dict[int, Result] = {}
    while len(results) < len(order):
        first = len(results)
        batch = order[first : first + max(budget // sizes[order[first]], 1)]
        batch = [i for i in batch if sizes[i] >= evenness * sizes[batch[0]]]
        try:
            results.update(zip(batch, run([items[i] for i in batch]), strict=True))
        except (RuntimeError, MemoryError) as error:
            if len(batch) == 1 or not _is_out_of_memory(error):
                raise
            budget = len(batch) // 2 * sizes[batch[0]]
    return [results[index] for index in range(len(items))]


def _is_out_of_memory(error: Exception) -> bool:
    signs = ("out of memory", "ALLOC_FAILED", "failed to allocate")
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)


def _load_cublas() -> bool:
    # CTranslate2 asks for it by name, and the loader does not look where pip puts it.
    installed = (Path(folder, "nvidia", "cublas", "lib", _CUBLAS) for folder in sys.path)
    try:
        ctypes.CDLL(str(next(filter(Path.exists, installed), _CUBLAS)))
    except OSError:
        return False
    return True


def _prefer_avx512() -> None:
    """CTranslate2 stops at AVX2 unless it is told, which makes a lone sentence a tenth slower."""
    if "X86_V4" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
