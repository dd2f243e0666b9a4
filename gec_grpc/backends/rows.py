"""What travels to Triton and back: a row of MessagePack for each input, and one for its answer."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import Any

import msgspec
import numpy as np

from gec_grpc.backends.interface import DecoderBackend, Encoded, Floats, Prompt, TaggerBackend

INPUT, OUTPUT = "INPUT", "OUTPUT"
# The request parameters that describe the caller's model folder, and the refusal.
EXPECTED, EXPECTED_VOCABULARY = "expected_model", "expected_vocabulary"
OTHER_MODEL = "this is another model"
# A row that stands for a tiny input.
WARM_UP = b""
# No config in the repository has a smaller `max_batch_size`.
MAX_ROWS = 64
# An array's number of rows, and its bytes.
Packed = tuple[int, bytes]


def pack(array: Floats) -> Packed:
    return len(array), array.astype("<f4", copy=False).tobytes()


def unpack(packed: Packed) -> Floats:
    return np.frombuffer(packed[1], "<f4").reshape(packed[0], -1 if packed[0] else 0)


def answer_tagger(backend: TaggerBackend, rows: Sequence[bytes]) -> list[bytes]:
    calls = [
        msgspec.msgpack.decode(row, type=tuple[str, Encoded])
        if row != WARM_UP
        else ("tag", Encoded([0, 0], [0, 0], [0, 1]))
        for row in rows
    ]
    answers: list[Any] = []
    for method, run in groupby(calls, lambda call: call[0]):
        batch = [item for _, item in run]
        if method == "parse":
            answers += [[*map(pack, scores)] for scores in backend.parse(batch)]
            continue
        logits = backend.tag(batch)
        edges = accumulate((len(item.anchors) - 1 for item in batch), initial=0)
        answers += [
            {head: pack(table[first:last]) for head, table in logits.items()}
            for first, last in pairwise(edges)
        ]
    return [*map(msgspec.msgpack.encode, answers)]


def answer_decoder(backend: DecoderBackend, rows: Sequence[bytes]) -> list[bytes]:
    prompts = [
        msgspec.msgpack.decode(row, type=Prompt) if row != WARM_UP else Prompt(["."], [], 1, 2)
        for row in rows
    ]
    return [*map(msgspec.msgpack.encode, backend.decode(prompts))]
