"""From tokens to the encoder's input.

A token is one position wherever the vocabulary has its form or its lemma, which makes sentences
a quarter shorter than in subword pieces. What a lemma loses (case, gender, capitals) returns as
the token type: an index into a table of feature sets. Other tokens fall back to pieces.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from gec_grpc.backends.interface import Encoded
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.text.tokens import Token

PIECES_FILE = "pieces.model"
VOCABULARY_FILE = "words.json"
VOCABULARY_FILES = (PIECES_FILE, VOCABULARY_FILE)
WORD_START = "▁"
# Ids of SentencePiece's own symbols.
UNKNOWN, BEGIN, END = 0, 1, 2
_MAX_TOKEN_LENGTH = 64
_CLASSES = ("word_tags", "gap_tags", "slots", "relations")
_HEADS = ("word", "gap", "inflection", "relation")


def feature_sets(token: str, glued: bool, lexicon: Lexicon) -> tuple[str, str]:
    """A token's full set of features, and the coarse set that stands in for a rare one."""
    coarse, fine = lexicon.describe(token)
    if token[0].isupper():
        coarse.append("upper" if len(token) > 1 and token.isupper() else "title")
    if token[0].isdigit():
        coarse.append("digits")
    elif token.isascii() and token[0].isalpha():
        coarse.append("latin")
    if glued:
        coarse.append("glued")
    return " ".join(coarse + fine), " ".join(coarse)


def glued_flags(tokens: Sequence[Token]) -> list[bool]:
    """Whether each token follows the one before it with no space."""
    return [False, *(left.end == right.start for left, right in pairwise(tokens))][: len(tokens)]


class Vocabulary:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        stored = json.loads((folder / VOCABULARY_FILE).read_bytes())
        self.pieces = SentencePieceProcessor(model_file=str(folder / PIECES_FILE))
        self.words = {word: len(self.pieces) + i for i, word in enumerate(stored["words"])}
        self.types = {features: i for i, features in enumerate(stored["types"])}
        # What each head chooses among. A model may have no slots or relations.
        self.classes: dict[str, list[str]] = {name: stored.get(name, []) for name in _CLASSES}
        self.word_tags, self.gap_tags, self.slots, self.relations = self.classes.values()
        self.max_pieces: int = stored["max_pieces"]
        self._lexicon = lexicon
        self._bare_start = self.pieces.piece_to_id(WORD_START)
        self._encode_token = lru_cache(maxsize=50_000)(self._encode_uncached)

    def __len__(self) -> int:
        return len(self.pieces) + len(self.words)

    def check_tags(self) -> None:
        if unknown := [tag for tag in self.word_tags if tag.partition(":")[0] not in tags.KINDS]:
            raise ValueError(f"it has the tag {unknown[0]!r}, which this release does not know")

    def check_sizes(self, sizes: Mapping[str, int]) -> None:
        """Against the weights' own, for a folder whose manifest has no digest."""
        own = dict(zip(_HEADS, map(len, self.classes.values()), strict=True), entries=len(self))
        for name, size in own.items():
            if sizes.get(name, 0) != size and size:
                raise ValueError(
                    f"its tokeniser or tags do not match its weights ({name}: {size} "
                    f"against {sizes.get(name, 0)})"
                )

    def encode(self, tokens: Sequence[Token]) -> Encoded:
        ids, types, anchors = [BEGIN], [0], [0]
        for token, glued in zip(tokens, glued_flags(tokens), strict=True):
            token_ids, token_types = self._encode_token(token.text[:_MAX_TOKEN_LENGTH], glued)
            anchors.append(len(ids))
            ids += token_ids
            types += token_types
        return Encoded([*ids, END], [*types, 0], [*anchors, len(ids)])

    def _encode_uncached(self, token: str, glued: bool) -> tuple[tuple[int, ...], tuple[int, ...]]:
        full, coarse = feature_sets(token, glued, self._lexicon)
        token_type = self.types.get(full, self.types.get(coarse, 0))
        lower = token.lower()
        for key in (lower,) if lower in self.words else self._lexicon.lemmas(lower):
            if key in self.words:
                return (self.words[key],), (token_type,)
        pieces = self.pieces.encode(token.capitalize() if token.isupper() else token)
        ids = [piece for piece in pieces if piece != self._bare_start] or [UNKNOWN]
        if len(ids) > self.max_pieces:
            ids = [*ids[: self.max_pieces - 1], ids[-1]]
        return tuple(ids), (token_type,) * len(ids)
