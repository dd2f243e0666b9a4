"""The syntax stage's parser: a head on the tagger's encoder."""

from collections.abc import Sequence

import numpy as np

from gec_grpc.backends.interface import ParseScores, TaggerBackend
from gec_grpc.correctors.reader import softmax, visible_tokens
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Token
from gec_grpc.text.trees import ROOT, Tree


class Parser:
    def __init__(self, vocabulary: Vocabulary, backend: TaggerBackend) -> None:
        self._vocabulary = vocabulary
        self._backend = backend

    def parse(self, passages: Sequence[Passage]) -> list[Tree]:
        seen = list(map(visible_tokens, passages))
        scores = self._backend.parse(list(map(self._vocabulary.encode, seen)))
        return list(map(self._tree, passages, seen, scores, strict=True))

    def _tree(self, passage: Passage, seen: Sequence[Token], scores: ParseScores) -> Tree:
        size = len(passage.tokens)
        heads, relations, certainty = [ROOT] * size, [""] * size, [0.0] * size
        indices = {token: index for index, token in enumerate(passage.tokens)}
        places = [ROOT, *(indices[token] for token in seen)]
        for index, arcs, names in zip(places[1:], *map(softmax, scores), strict=True):
            heads[index] = places[np.argmax(arcs)]
            relations[index] = self._vocabulary.relations[np.argmax(names)]
            certainty[index] = float(arcs.max() * names.max())
        return Tree(heads, relations, certainty)
