"""Where a student's targets come from."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from gec_grpc.backends.encoder import open_encoder
from gec_grpc.backends.hardware import Hardware
from gec_grpc.training.examples import TEACHER
from gec_grpc.training.export import export_encoder
from gec_grpc.training.loop import best_device
from gec_grpc.training.network import TaggerNetwork

# From a batch to outputs like a network's. It is no module, so it is neither trained nor saved.
Teach = Callable[[Mapping[str, Tensor]], Mapping[str, Tensor]]


def teaching(teacher: TaggerNetwork, work: Path) -> Teach:
    device = best_device()
    teacher.eval().requires_grad_(False).to(device)
    return _in_int8(teacher, work) if device.type == "cpu" else partial(teacher, prefix=TEACHER)


def _in_int8(teacher: TaggerNetwork, work: Path) -> Teach:
    """Twice as fast on a CPU. CTranslate2 shows only the last layer, so that gives the hints."""
    export_encoder(teacher, work)
    threads = torch.get_num_threads()
    encoder, pool = open_encoder(work, Hardware("cpu", threads)), ThreadPoolExecutor(threads)
    # CTranslate2 shares torch's OpenMP, and has just cut it to one thread.
    torch.set_num_threads(threads)

    def teach(batch: Mapping[str, Tensor]) -> Mapping[str, Tensor]:
        ids, types, mask = (batch[TEACHER + name] for name in ("ids", "types", "mask"))
        lengths = mask.sum(dim=1).tolist()
        states = np.zeros((*ids.shape, teacher.entries.embedding_dim), np.float32)

        def encode(rows: Sequence[int]) -> None:
            own_ids, own_types = ([x[r, : lengths[r]].tolist() for r in rows] for x in (ids, types))
            found = np.asarray(encoder.forward_batch(own_ids, None, own_types).last_hidden_state)
            states[rows, : found.shape[1]] = found

        shares = (range(first, len(ids), threads) for first in range(min(threads, len(ids))))
        list(pool.map(encode, shares))
        return teacher.read([torch.from_numpy(states)], batch[f"{TEACHER}anchors"])

    return teach


def blended(teach: Teach, start: TaggerNetwork, shares: Mapping[str, float]) -> Teach:
    """Two networks err in different places. `shares` has the teacher's part in each head."""
    start.eval().requires_grad_(False).to(best_device())

    def blend(batch: Mapping[str, Tensor]) -> Mapping[str, Tensor]:
        taught, known = teach(batch), start(batch)
        return {
            head: known[head].lerp(logits, shares[head]) if head in shares else logits
            for head, logits in taught.items()
        }

    return blend
