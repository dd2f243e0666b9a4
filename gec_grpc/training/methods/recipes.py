"""The recipes that train a method from its start, by maximum likelihood."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from gec_grpc.errors import ConfigError
from gec_grpc.training.loop import train_stage
from gec_grpc.training.methods.edit_decoder import EditDecoder
from gec_grpc.training.methods.model import FRAMING, EditsShape, Model, RecurrentShape, Shape
from gec_grpc.training.methods.recurrent import Attention
from gec_grpc.training.methods.writer import BEGIN, END, Writer
from gec_grpc.training.network import WEIGHTS_FILE
from gec_grpc.training.seq2seq.schedule import Material, Schedule
from gec_grpc.training.seq2seq.warm_start import pruned


@dataclass(frozen=True, kw_only=True)
class _FromTheStart(Schedule, ABC):
    base: str
    pieces: int

    def train(self, material: Material, work: Path) -> tuple[Model, float]:
        """Run the recipe, or what is left of it in `work`. Also gives its seconds of CPU."""
        torch.manual_seed(self.seed)
        if not (work / WEIGHTS_FILE).exists():
            self._start(material, work)
        model, seconds = Model.load(work), 0.0
        for stage in self.stages(material, model.examples):
            seconds += train_stage(model.writer, replace(stage, is_new=self._is_new), work)
        return model, seconds

    def _start(self, material: Material, work: Path) -> None:
        original = AutoTokenizer.from_pretrained(self.base)
        tokenizer = pruned(original.backend_tokenizer, material.sample_texts(), self.pieces)
        ids, kept = original.get_vocab(), tokenizer.get_vocab()
        if [kept.get(piece) for piece in (*FRAMING.source_start, FRAMING.end)] != [BEGIN, END]:
            raise ConfigError(f"{self.base} does not have XLM-R's tokeniser")
        rows = [ids[piece] for piece in sorted(kept, key=kept.__getitem__)]
        Model(*self._network(rows), tokenizer, work).save(work)

    @abstractmethod
    def _network(self, rows: Sequence[int]) -> tuple[Shape, Writer]:
        """`rows` has the base's id of each piece."""

    def _is_new(self, weight: str) -> bool:
        """Whether it should learn faster than the rest."""
        return False


@dataclass(frozen=True, kw_only=True)
class RecurrentRecipe(_FromTheStart):
    width: int
    attention: Attention

    def _network(self, rows: Sequence[int]) -> tuple[Shape, Writer]:
        if self.width % 2:
            raise ConfigError("--width must be even, since each direction takes half")
        shape = RecurrentShape(len(rows), self.width, self.attention)
        return shape, shape.build()


@dataclass(frozen=True, kw_only=True)
class EditsRecipe(_FromTheStart):
    layers: int

    def _network(self, rows: Sequence[int]) -> tuple[Shape, Writer]:
        encoder = AutoModel.from_pretrained(
            self.base,
            add_pooling_layer=False,
            num_hidden_layers=self.layers,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        kept = encoder.get_input_embeddings().weight[list(rows)].detach()
        encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(kept))
        encoder.config.vocab_size = len(rows)
        return EditsShape(encoder.config.to_dict()), EditDecoder(encoder)

    def _is_new(self, weight: str) -> bool:
        return not weight.startswith("encoder.")
