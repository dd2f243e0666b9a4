"""Dependency trees, from CoNLL-U files."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from gec_grpc.errors import ConfigError
from gec_grpc.text.tokens import Token, is_word
from gec_grpc.training.corpora import clean, read_lines
from gec_grpc.training.noise import Noise

_COLUMNS = 10
_HEAD = re.compile(r"\d{1,9}")
_COMMA_LOSS_RATES = (0.0, 0.0, 0.3, 1.0)


class Word(NamedTuple):
    text: str
    # The number of the word that it depends on, counting from 1, or 0 for the root.
    head: int
    relation: str
    spaced: bool


Tree = list[Word]


def read_trees(path: Path) -> list[Tree]:
    trees: list[Tree] = [[]]
    for number, line in enumerate(read_lines(path), 1):
        cells = line.split("\t")
        if not line.strip():
            trees.append([])
        elif line.startswith("#") or (len(cells) == _COLUMNS and not cells[0].isdigit()):
            continue  # a comment, or a range or an empty node, which are not in the tree
        elif len(cells) == _COLUMNS and _HEAD.fullmatch(cells[6]):
            spaced = "SpaceAfter=No" not in cells[9]
            trees[-1].append(Word(clean(cells[1]) or "_", int(cells[6]), cells[7], spaced))
        else:
            raise ConfigError(f"{path}, line {number}: not a CoNLL-U word with a head")
    if not any(trees) or any(word.head > len(tree) for tree in trees for word in tree):
        raise ConfigError(f"{path} has no trees, or a head outside its sentence")
    return [tree for tree in trees if tree]


def tokens_of(tree: Tree) -> list[Token]:
    tokens, position = [], 0
    for word in tree:
        tokens.append(Token(word.text, position, position + len(word.text)))
        position += len(word.text) + word.spaced
    return tokens


def with_errors(tree: Tree, noise: Noise, rng: random.Random) -> Tree:
    """The parser has to see through lost commas and wrong forms."""
    loss, heads = rng.choice(_COMMA_LOSS_RATES), {word.head for word in tree}
    numbers, kept = {0: 0}, list[Word]()
    for number, word in enumerate(tree, 1):
        if kept and word.text == "," and number not in heads and rng.random() < loss:
            kept[-1] = kept[-1]._replace(spaced=True)
        else:
            text = noise.word(word.text, 1, rng) if is_word(word.text) else word.text
            kept.append(word._replace(text=text or word.text))
            numbers[number] = len(kept)
    return [word._replace(head=numbers[word.head]) for word in kept]
