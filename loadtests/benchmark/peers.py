"""LanguageTool and mT5-base, each as a function that checks some sentences."""

import math
import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import ctranslate2
import numpy as np
from ctranslate2.specs import common_spec, transformer_spec

from gec_grpc.text.tokens import count_tokens

_LAYERS, _HEADS, _WIDTH, _UNITS, _PIECES, _BUCKETS = 12, 12, 768, 2_048, 250_112, 32
# What XLM-R's tokeniser needs for Ukrainian.
_PIECES_A_TOKEN = 1.52
_BATCH = 12


@contextmanager
def languagetool(java, jars, language):
    """As a library, with no HTTP around it."""
    limits = ["-Djdk.xml.totalEntitySizeLimit=0", "-Djdk.xml.entityExpansionLimit=0"]
    source = Path(__file__).with_name("CheckWithLanguageTool.java")
    command = [java, *limits, "-cp", f"{jars}/*", source, language, str(os.process_cpu_count())]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}

    def check(sentences):
        print(*sentences, "", sep="\n", file=process.stdin, flush=True)
        assert f"checked {len(sentences)}\n" in process.stdout, "LanguageTool did not answer"

    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:
        yield check


@contextmanager
def mt5_base():
    """Its shape with random weights, in int8, greedy. Each output is as long as its input."""
    with tempfile.TemporaryDirectory() as folder:
        _random_mt5().save(folder)
        threads = {"inter_threads": os.process_cpu_count(), "intra_threads": 1}
        translator = ctranslate2.Translator(folder, compute_type="int8", **threads)

    def check(sentences):
        sizes = sorted(math.ceil(_PIECES_A_TOKEN * count_tokens(one)) for one in sentences)
        answers = []
        for first in range(0, len(sizes), _BATCH):
            batch = sizes[first : first + _BATCH]
            size = round(sum(batch) / len(batch))
            lengths = {"min_decoding_length": size, "max_decoding_length": size}
            answers += translator.translate_batch(
                [["9"] * size] * len(batch), beam_size=1, asynchronous=True, **lengths
            )
        assert all(answer.result().hypotheses for answer in answers)

    yield check


def _random_mt5():
    spec = transformer_spec.TransformerSpec.from_config(
        _LAYERS,
        _HEADS,
        activation=common_spec.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    rng = np.random.default_rng(0)

    def fill(part, rows, columns=_WIDTH):
        part.weight = rng.integers(-127, 127, (rows, columns), np.int8)
        part.weight_scale = np.full(rows, 127 * columns**0.5, np.float32)

    def fill_attention(attention, *multiples):
        attention.layer_norm.gamma = np.ones(_WIDTH, np.float32)
        for linear, multiple in zip(attention.linear, multiples, strict=True):
            fill(linear, multiple * _WIDTH)

    for table in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        fill(table, _PIECES)
    for stack in (spec.encoder, spec.decoder):
        stack.layer_norm.gamma = np.ones(_WIDTH, np.float32)
        for layer in stack.layer:
            fill_attention(layer.self_attention, 3, 1)
            layer.self_attention.relative_attention_bias = np.zeros((_BUCKETS, _HEADS), np.float32)
            layer.self_attention.relative_attention_max_distance = np.int32(128)
            layer.ffn.layer_norm.gamma = np.ones(_WIDTH, np.float32)
            fill(layer.ffn.linear_0, _UNITS)
            fill(layer.ffn.linear_0_noact, _UNITS)
            fill(layer.ffn.linear_1, _WIDTH, _UNITS)
    for layer in spec.decoder.layer:
        fill_attention(layer.attention, 1, 2, 1)
    pieces = ["<unk>", "<s>", "</s>", *map(str, range(3, _PIECES))]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.validate()
    return spec
