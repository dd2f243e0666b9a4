"""A method's network with its tokeniser, and the folder that holds them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from gec_grpc.backends.fingerprint import vocabulary_digest
from gec_grpc.decoding.codec import TOKENIZER_FILE, Codec
from gec_grpc.decoding.manifest import DecoderManifest, Framing
from gec_grpc.tagging.manifest import write_manifest
from gec_grpc.training.examples import Example
from gec_grpc.training.methods.discriminator import Discriminator
from gec_grpc.training.methods.edit_decoder import EditDecoder
from gec_grpc.training.methods.recurrent import Attention, Recurrent
from gec_grpc.training.methods.writer import END, Writer
from gec_grpc.training.network import WEIGHTS_FILE, save_whole
from gec_grpc.training.seq2seq.schedule import Lesson

SHAPE_FILE = "shape.json"
DISCRIMINATOR_FILE = "discriminator.pt"
FRAMING = Framing(prompts={"minimal": ""}, source_start=("<s>",), max_pieces=500)


class RecurrentShape(msgspec.Struct, frozen=True, tag="recurrent"):
    pieces: int
    width: int
    attention: Attention

    def build(self) -> Writer:
        return Recurrent(self.pieces, self.width, self.attention)


class EditsShape(msgspec.Struct, frozen=True, tag="edits"):
    # Its configuration in Transformers.
    encoder: dict[str, Any]

    def build(self) -> Writer:
        config = AutoConfig.for_model(**self.encoder)
        # On a CPU, the fused attention's backward pass doubles the time of a step.
        options = {"add_pooling_layer": False, "attn_implementation": "eager"}
        return EditDecoder(AutoModel.from_config(config, **options))


Shape = RecurrentShape | EditsShape


@dataclass
class Model:
    shape: Shape
    writer: Writer
    tokenizer: Tokenizer
    # Where the tokeniser is stored.
    folder: Path
    discriminator: Discriminator | None = None

    @classmethod
    def load(cls, folder: Path) -> Model:
        shape = msgspec.json.decode((folder / SHAPE_FILE).read_bytes(), type=Shape)
        writer = shape.build()
        writer.load_state_dict(torch.load(folder / WEIGHTS_FILE, map_location="cpu"))
        model = cls(shape, writer.eval(), Tokenizer.from_file(str(folder / TOKENIZER_FILE)), folder)
        if (path := folder / DISCRIMINATOR_FILE).exists():
            model.discriminator = Discriminator(model.tokenizer.get_vocab_size())
            model.discriminator.load_state_dict(torch.load(path, map_location="cpu"))
        return model

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / TOKENIZER_FILE))
        (folder / SHAPE_FILE).write_bytes(msgspec.json.encode(self.shape))
        if self.discriminator:
            save_whole(self.discriminator.state_dict(), folder / DISCRIMINATOR_FILE)
        save_whole(self.writer.state_dict(), folder / WEIGHTS_FILE)

    def export(self, folder: Path, language: str, base: str, data: Sequence[str]) -> None:
        """With a decoder's manifest, so that the pipeline can run it."""
        self.save(folder)
        digest = hashlib.sha256((folder / WEIGHTS_FILE).read_bytes()).hexdigest()
        manifest = DecoderManifest(
            language=language,
            version=f"{language}-decoder-{digest[:8]}",
            vocabulary=vocabulary_digest(folder),
            family=str(self.shape.__struct_config__.tag),
            framing=FRAMING,
            base_model=base,
            data=(*data,),
        )
        write_manifest(folder, manifest)

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.folder, FRAMING)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return self.tokenizer.get_vocab()

    def ids(self, pieces: Sequence[str]) -> list[int]:
        return [self._ids[piece] for piece in pieces]

    def pieces(self, ids: Sequence[int]) -> list[str]:
        return [self.tokenizer.id_to_token(index) or FRAMING.unknown for index in ids]

    def examples(self, lessons: Sequence[Lesson], _: bool) -> list[Example]:
        examples: list[Example] = []
        for (source, target), style in lessons:
            ids = self.ids(self.codec.sentence(source, style))
            symbols = self.writer.symbols(ids, self.ids(self.codec.pieces(target)))
            examples.append({"ids": ids, "mask": [1] * len(ids), "labels": [*symbols, END]})
        return examples
