"""One resumable stage of training."""

import os
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader
from tqdm import tqdm

from gec_grpc.training.examples import Batch
from gec_grpc.training.network import save_whole

_CHECKPOINT_SECONDS = 120
_WARM_UP = 0.05
# New weights start from nothing, so they learn at least this fast.
_NEW_WEIGHT_RATE = 4e-4


@dataclass(frozen=True)
class Stage:
    name: str
    chunks: int
    # The batches of a chunk, which depend on its number alone.
    batches: Callable[[int], list[Batch]]
    rate: float
    # Whether the weight of this name starts from nothing.
    is_new: Callable[[str], bool] = lambda name: ".encoder." not in name

    def __getitem__(self, chunk: int) -> list[Batch]:
        return self.batches(chunk)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 is five times faster than float32 on some processors, and eight times slower on
    others."""

    def seconds(dtype: torch.dtype) -> float:
        matrix = torch.ones(512, 512, dtype=dtype, device=device)
        return min(timeit.repeat(lambda: (matrix @ matrix)[0, 0].item(), number=1, repeat=10))

    if device.type == "cuda":
        # cuDNN's attention compiles anew for each shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported())
    is_faster = seconds(torch.bfloat16) < 0.7 * seconds(torch.float32)
    return torch.autocast(device.type, torch.bfloat16, enabled=is_faster)


def on_device(batch: Batch, device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(rows).to(device) for name, rows in batch.items()}


@contextmanager
def flushed_denormals() -> Iterator[None]:
    """A CPU is many times slower on the tiny numbers that a saturated network makes."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@flushed_denormals()
def train_stage(objective: nn.Module, stage: Stage, work: Path) -> float:
    """Go on from the stage's checkpoint in `work`, if there is one. Returns the seconds of CPU
    that the whole stage has taken."""
    device = best_device()
    weights = {name: w for name, w in objective.to(device).named_parameters() if w.requires_grad}
    groups = [
        {"params": [w for name, w in weights.items() if stage.is_new(name) == is_new]}
        for is_new in (False, True)
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    peaks = (stage.rate, max(2 * stage.rate, _NEW_WEIGHT_RATE))

    checkpoint, done, spent = work / f"{stage.name}.pt", 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        done, spent = saved["chunks"], saved.get("seconds", 0.0)
        objective.load_state_dict(saved["objective"])
        if done < stage.chunks:
            optimizer.load_state_dict(saved["optimizer"])

    # A GPU needs every core to feed it; a CPU has none to spare.
    workers = (os.process_cpu_count() or 1) - 1 if device.type == "cuda" else 0
    source: Any = stage
    remaining = range(done, stage.chunks)
    chunks = DataLoader(
        source,
        None,
        sampler=remaining,
        num_workers=workers,
        collate_fn=list,
        # A stage holds closures and the whole corpus, which only a fork can hand over.
        multiprocessing_context="fork" if workers else None,
    )
    bar = tqdm(chunks, stage.name, stage.chunks, initial=done, unit="chunk", mininterval=5)
    saved_at, precision = time.monotonic(), mixed_precision(device)
    objective.train()
    origin = time.process_time() - spent
    for chunk, batches in enumerate(bar, done):
        total = torch.zeros((), device=device)
        for step, batch in enumerate(batches):
            progress = (chunk + (step + 0.5) / len(batches)) / stage.chunks
            scale = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * scale
            with precision:
                loss = objective(on_device(batch, device), progress)
            loss.backward()
            nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.detach() / len(batches)
        bar.set_postfix(loss=f"{total.item():.4f}", refresh=False)
        is_last = chunk + 1 == stage.chunks
        if is_last or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            spent = time.process_time() - origin
            state = {"chunks": chunk + 1, "seconds": spent, "objective": objective.state_dict()}
            save_whole(
                state if is_last else state | {"optimizer": optimizer.state_dict()}, checkpoint
            )
            saved_at = time.monotonic()
    return spent
