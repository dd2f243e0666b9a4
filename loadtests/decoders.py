"""Times greedy decoding in Transformers, in plain CTranslate2, and with draft checking.

Usage: python -m loadtests.decoders [--device cpu] [--checkpoint NAME_OR_FOLDER] [--text FILE]
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

import ctranslate2
import torch

from gec_grpc.backends.decoder import CTranslate2Decoder
from gec_grpc.backends.hardware import choose_hardware
from gec_grpc.backends.interface import Prompt
from gec_grpc.config import read_text
from gec_grpc.decoding.codec import Codec
from gec_grpc.training.seq2seq.checkpoints import Checkpoint, open_checkpoint
from gec_grpc.training.seq2seq.conversion import convert

LIMIT = 100
# Without --text, the prose of the project's own licence.
LICENCE = Path(__file__).parents[1] / "LICENSE"


def read_sentences(path):
    if path:
        return read_text(path).strip().splitlines()
    parts = " ".join(LICENCE.read_text().split()).replace(";", ".").split(". ")
    return [f"{part}." for part in parts if 30 < len(part) < 300]


def in_transformers(checkpoint, device):
    dtype = torch.bfloat16 if device == "cuda" else torch.float32
    network, ids = checkpoint.network.to(device, dtype), checkpoint.ids
    pad = network.config.pad_token_id

    def decode(prompts):
        rows = [torch.tensor([ids[piece] for piece in prompt.source]) for prompt in prompts]
        inputs = torch.nn.utils.rnn.pad_sequence(rows, True, pad).to(device)
        start = [[ids[piece] for piece in (checkpoint.start, *p.start)] for p in prompts]
        return network.generate(
            inputs,
            attention_mask=inputs != pad,
            decoder_input_ids=torch.tensor(start, device=device),
            max_new_tokens=LIMIT,
            num_beams=1,
        ).tolist()

    return decode


def timed(name, decode, prompts, size, workers):
    decode(prompts[:1])
    started = time.perf_counter()
    with ThreadPoolExecutor(workers) as pool:
        parts = pool.map(decode, batched(prompts, size, strict=False))
        outputs = [output for part in parts for output in part]
    rate = len(prompts) / (time.perf_counter() - started)
    print(f"{name:<20} batches of {size:<4}{rate:>9.1f} sentences/s", flush=True)
    return outputs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--device", choices=("cpu", "cuda"), default="cuda")
    add("--checkpoint", default="google/flan-t5-small", help="or a training run's trained folder")
    add("--language", default="en")
    add("--prompt", default="Fix grammar:")
    add("--text", metavar="FILE", help="a sentence a line; each is its own draft")
    arguments = parser.parse_args()
    if arguments.device == "cuda" and not ctranslate2.get_cuda_device_count():
        print("Skipped: there is no GPU.")
        return
    name, threads = arguments.checkpoint, os.process_cpu_count()
    checkpoint = (
        Checkpoint.load(Path(name))
        if Checkpoint.is_saved(Path(name))
        else open_checkpoint(name, arguments.language, {"minimal": arguments.prompt})
    )
    hardware = choose_hardware(arguments.device, threads)
    with tempfile.TemporaryDirectory() as folder:
        convert(checkpoint, Path(folder), arguments.language, name)
        codec, backend = (
            Codec(Path(folder), checkpoint.framing),
            CTranslate2Decoder(Path(folder), hardware),
        )
    torch.set_num_threads(threads)  # CTranslate2 has cut it to one

    start = [*checkpoint.framing.target_start]
    drafted = [
        Prompt(codec.sentence(text, "minimal"), start, 1, LIMIT, codec.pieces(text))
        for text in sorted(read_sentences(arguments.text), key=len)
    ]
    plain = [prompt._replace(draft=None) for prompt in drafted]
    generate = in_transformers(checkpoint, arguments.device)
    for size, workers in ((1, 1), (64 if arguments.device == "cuda" else 12, hardware.replicas)):
        timed("Transformers", generate, plain[:: 4 if size == 1 else 1], size, 1)
        greedy = timed("CTranslate2", backend.decode, plain, size, workers)
        checked = timed("Draft checking", backend.decode, drafted, size, workers)
        same = sum(
            [one.pieces for one in a[:1]] == [one.pieces for one in b[:1]]
            for a, b in zip(greedy, checked, strict=True)
        )
        print(f"The last two agree on {same} of {len(plain)}")


if __name__ == "__main__":
    main()
