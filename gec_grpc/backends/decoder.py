"""A decoder backend on CTranslate2, in this process."""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import ctranslate2

from gec_grpc.backends.drafts import decode_from_drafts
from gec_grpc.backends.hardware import Hardware, in_batches
from gec_grpc.backends.interface import Decoded, Prompt
from gec_grpc.backends.search import Searcher

DECODER_FOLDER = "decoder"


class CTranslate2Decoder:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        model = folder / DECODER_FOLDER
        end = json.loads((model / "config.json").read_bytes())["eos_token"]
        self.searcher = Searcher(ctranslate2.Translator(str(model), **hardware.options(model)), end)
        self._budget = hardware.batch_pieces
        # Padding costs a CPU as much as text does.
        self._evenness = 0.75 if hardware.device == "cpu" else 0

    def decode(self, batch: Sequence[Prompt]) -> list[list[Decoded]]:
        def kind(index: int) -> tuple[int, bool]:
            return batch[index].beam, batch[index].draft is None

        results: dict[int, list[Decoded]] = {}
        for _, group in groupby(sorted(range(len(batch)), key=kind), kind):
            prompts = {index: batch[index] for index in group}
            sizes = [len(prompt.source) for prompt in prompts.values()]
            found = in_batches(
                self._decode, [*prompts.values()], sizes, self._budget, self._evenness
            )
            results.update(zip(prompts, found, strict=True))
        return [results[index] for index in range(len(batch))]

    def _decode(self, prompts: list[Prompt]) -> list[list[Decoded]]:
        if prompts[0].draft is None:
            return self.searcher.search(prompts, [[] for _ in prompts])
        return decode_from_drafts(self.searcher, prompts)
