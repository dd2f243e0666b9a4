"""Sentences as arrays: the encoder's input, and labels for its heads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gec_grpc.backends.interface import Encoded
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.tokens import Token, tokenize
from gec_grpc.training.corpora import Pair
from gec_grpc.training.treebank import Tree, tokens_of

NO_LABEL = -100
# The teacher's copy of an input has this before its names.
TEACHER = "teacher_"
_MAX_POSITIONS = 128

# Rows of numbers by name: `ids`, `types`, `anchors`, and the labels that the example has.
Example = dict[str, Sequence[int]]
Batch = dict[str, NDArray[np.int64]]


class Labeller(NamedTuple):
    vocabulary: Vocabulary
    lexicon: Lexicon
    # The index of each class, by head.
    classes: dict[str, dict[str, int]]

    @classmethod
    def of(cls, vocabulary: Vocabulary, lexicon: Lexicon) -> Labeller:
        names = {
            "word": vocabulary.word_tags,
            "gap": vocabulary.gap_tags,
            "inflection": vocabulary.slots,
            "relation": vocabulary.relations,
        }
        classes = {head: {name: i for i, name in enumerate(one)} for head, one in names.items()}
        return cls(vocabulary, lexicon, classes)

    def corrected(self, pair: Pair) -> Example:
        source, target = map(tokenize, pair)
        words, gaps, slots = (self.classes[head] for head in ("word", "gap", "inflection"))
        found = tags.encode([t.text for t in source], [t.text for t in target], self.lexicon, words)
        # A form may fill several slots, so this label is a set, with a bit for each.
        inflections = [0] * len(source)
        for index, names in found.slots.items():
            inflections[index] = sum(1 << slots[name] for name in names if name in slots)
        return _inputs(self.vocabulary.encode(source)) | {
            "word": [words[tag] for tag in found.words],
            "gap": [gaps.get(tag, gaps[tags.UNFIXABLE]) for tag in found.gaps],
            "inflection": inflections,
            "detection": found.detections,
        }

    def parsed(self, tree: Tree) -> Example:
        relations = self.classes["relation"]
        return _inputs(self.vocabulary.encode(tokens_of(tree))) | {
            "arc": [word.head for word in tree],
            "relation": [relations.get(word.relation, NO_LABEL) for word in tree],
        }

    def unlabelled(self, tokens: Sequence[Token], teacher: Vocabulary) -> Example:
        return _inputs(self.vocabulary.encode(tokens)) | _inputs(teacher.encode(tokens), TEACHER)


def _inputs(encoded: Encoded, prefix: str = "") -> Example:
    ids, types, anchors = encoded
    named = {"ids": ids, "types": types, "anchors": anchors, "mask": [1] * len(ids)}
    return {prefix + name: row for name, row in named.items()}


def _length(example: Example) -> int:
    return len(example.get(f"{TEACHER}ids", example["ids"]))


def make_batches(examples: Sequence[Example], positions: int) -> Iterator[Batch]:
    """Batches of like length and about `positions` padded positions."""
    batch: list[Example] = []
    for example in sorted((e for e in examples if 2 < _length(e) <= _MAX_POSITIONS), key=_length):
        if batch and (len(batch) + 1) * _length(example) > positions:
            yield _padded(batch)
            batch = []
        batch.append(example)
    if batch:
        yield _padded(batch)


def _padded(examples: Sequence[Example]) -> Batch:
    """A head's labels get a row for each token and one for the end, as its logits have."""
    rows = max(len(example.get("anchors", ())) for example in examples) - 1
    batch = {}
    for name in {name for example in examples for name in example}:
        is_input = name.removeprefix(TEACHER) in ("ids", "types", "anchors", "mask")
        is_whole = is_input or name == "labels"
        width = max(len(example[name]) for example in examples) if is_whole else rows
        filler = 0 if is_input or name == "inflection" else NO_LABEL
        batch[name] = np.full((len(examples), width), filler, dtype=np.int64)
        for row, example in zip(batch[name], examples, strict=True):
            values = example.get(name, ())
            row[: len(values)] = values
    return batch
