"""One resumable stage of training."""

import time
import timeit
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from gec_grpc.training.data import Example
from gec_grpc.training.network import TaggerNetwork

_CHECKPOINT_SECONDS = 120
_WARM_UP = 0.04
# New weights start from nothing, so they learn faster than the pretrained ones.
_NEW_WEIGHT_SPEEDUP = 4


def _bfloat16_is_faster(device: torch.device) -> bool:
    """It is five times faster than float32 on some processors, and eight times slower on others."""

    def seconds(dtype: torch.dtype) -> float:
        matrix = torch.ones(512, 512, dtype=dtype, device=device)
        return min(timeit.repeat(lambda: (matrix @ matrix)[0, 0].item(), number=1, repeat=10))

    return seconds(torch.bfloat16) < 0.7 * seconds(torch.float32)


def train_stage(
    network: TaggerNetwork, batches: Sequence[Sequence[Example]], rate: float, checkpoint: Path
) -> None:
    """Train on `batches` in order, going on from `checkpoint` if it exists."""
    pretrained = list(network.encoder.parameters())
    heads = (network.trunk, network.word_head, network.gap_head)
    new = [network.features, *(weight for head in heads for weight in head.parameters())]
    dense = torch.optim.AdamW([{"params": pretrained}, {"params": new}], fused=True)
    sparse = torch.optim.SparseAdam(list(network.entries.parameters()))
    groups = (*dense.param_groups, *sparse.param_groups)
    peaks = (rate, rate * _NEW_WEIGHT_SPEEDUP, rate * _NEW_WEIGHT_SPEEDUP)
    parts: dict[str, torch.nn.Module | torch.optim.Optimizer]
    parts = {"network": network, "dense": dense, "sparse": sparse}

    device = network.features.device
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        groups = (*dense.param_groups, *sparse.param_groups)

    total = len(batches)
    progress = tqdm(desc=checkpoint.stem, initial=done, total=total, unit="batch", mininterval=2)
    saved_at, recent = time.monotonic(), None
    precision = torch.autocast(device.type, torch.bfloat16, enabled=_bfloat16_is_faster(device))
    network.train()
    for step in range(done, total):
        scale = min((step + 1) / (_WARM_UP * total), (total - step) / ((1 - _WARM_UP) * total), 1)
        for group, peak in zip(groups, peaks, strict=True):
            group["lr"] = peak * scale
        with precision:
            loss = network.loss(batches[step]) / sum(len(e.gap_labels) for e in batches[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(pretrained + new, 1.0, foreach=True)
        dense.step()
        sparse.step()
        network.zero_grad()

        recent = loss.item() if recent is None else 0.99 * recent + 0.01 * loss.item()
        progress.set_postfix(loss=f"{recent:.4f}", refresh=False)
        progress.update()
        if step + 1 == total or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            state = {name: part.state_dict() for name, part in parts.items()}
            partial = checkpoint.with_suffix(".partial")
            torch.save({"step": step + 1, **state}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()
    progress.close()
