"""Chooses the pieces, words, token types and tags of a new model."""

import json
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import PIECES_FILE, VOCABULARY_FILE, feature_sets, glued_flags
from gec_grpc.text.tokens import tokenize
from gec_grpc.training.corpora import Pair
from gec_grpc.training.treebank import Tree

_LETTERS = string.printable + "".join(map(chr, range(ord("Є"), ord("ґ") + 1)))
_TYPES = 9_000
_MIN_TAG_COUNT = 4
# A set of slots is a 64-bit number.
_MAX_SLOTS = 63
# A token, and whether it follows the last one with no space.
Seen = Counter[tuple[str, bool]]


class Sizes(NamedTuple):
    forms: int
    lemmas: int
    pieces: int
    pieces_a_token: int


# A student reads a word in one position, for speed. A teacher reads pieces, as it was taught to.
STUDENT = Sizes(forms=2_500, lemmas=21_000, pieces=6_000, pieces_a_token=2)
TEACHER = Sizes(forms=0, lemmas=0, pieces=18_000, pieces_a_token=10)


def count_tokens(sentences: Iterable[str], weight: int = 1) -> Seen:
    seen: Seen = Counter()
    for sentence in sentences:
        tokens = tokenize(sentence)
        for token, glued in zip(tokens, glued_flags(tokens), strict=True):
            seen[token.text, glued] += weight
    return seen


def build_vocabulary(
    seen: Seen,
    classes: Mapping[str, Sequence[str]],
    sizes: Sizes,
    pieces: Path,
    lexicon: Lexicon,
    folder: Path,
) -> list[str]:
    """Returns the commonest spelling of each word."""
    spellings, uncovered = _choose_words(seen, sizes, lexicon)
    _prune_pieces(pieces, uncovered, sizes.pieces, folder / PIECES_FILE)
    stored = {
        "words": list(spellings),
        "types": _choose_types(seen, lexicon),
        "max_pieces": sizes.pieces_a_token,
        **classes,
    }
    (folder / VOCABULARY_FILE).write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")
    return list(spellings.values())


def _choose_words(
    seen: Seen, sizes: Sizes, lexicon: Lexicon
) -> tuple[dict[str, str], Counter[str]]:
    """Each entry with its commonest spelling, and the tokens that no entry covers."""
    forms: Counter[str] = Counter()
    for (token, _), count in seen.items():
        forms[token.lower()] += count
    frequent = {form for form, _ in forms.most_common(sizes.forms)}
    keys = {f: f if f in frequent else (*lexicon.lemmas(f), f)[0] for f in forms}
    entries: Counter[str] = Counter()
    for form, count in forms.items():
        entries[keys[form]] += count
    chosen = {key for key, _ in entries.most_common(sizes.forms + sizes.lemmas)}
    spellings: dict[str, str] = {}
    uncovered: Counter[str] = Counter()
    for (token, _), count in seen.most_common():
        key = keys[token.lower()]
        if key in chosen:
            spellings.setdefault(key, token)
        else:
            uncovered[token] += count
    return spellings, uncovered


def _prune_pieces(original: Path, tokens: Counter[str], size: int, pruned: Path) -> None:
    processor = SentencePieceProcessor(model_file=str(original))
    used: Counter[str] = Counter()
    for token, count in tokens.items():
        for piece in processor.encode(token, out_type=str):
            used[piece] += count
    # Single letters stay, so that unseen words still encode.
    kept = {piece for piece, _ in used.most_common(size)} | set("".join(used) + _LETTERS)
    model = ModelProto.FromString(original.read_bytes())
    pieces = [p for p in model.pieces if p.type != p.NORMAL or p.piece in kept]
    del model.pieces[:]
    model.pieces.extend(pieces)
    pruned.write_bytes(model.SerializeToString())


def _choose_types(seen: Seen, lexicon: Lexicon) -> list[str]:
    full_sets: Counter[str] = Counter()
    coarse_sets: set[str] = set()
    for (token, glued), count in seen.items():
        full, coarse = feature_sets(token, glued, lexicon)
        full_sets[full] += count
        coarse_sets.add(coarse)
    return sorted({"", *coarse_sets, *(full for full, _ in full_sets.most_common(_TYPES))})


def choose_classes(
    gold: Iterable[Pair], trees: Iterable[Tree], lexicon: Lexicon
) -> dict[str, Sequence[str]]:
    """What each head chooses among."""
    words: Counter[str] = Counter()
    gaps: Counter[str] = Counter()
    slots: Counter[str] = Counter()
    for pair in gold:
        source, target = ([token.text for token in tokenize(text)] for text in pair)
        found = tags.encode(source, target, lexicon)
        words.update(found.words)
        gaps.update(found.gaps)
        slots.update(slot for word in target[:3] for slot in lexicon.inflections(word.lower()))

    def frequent(counts: Counter[str], *always: str) -> list[str]:
        common = [tag for tag, count in counts.most_common() if count >= _MIN_TAG_COUNT]
        return list(dict.fromkeys((*always, *common)))

    return {
        "word_tags": frequent(words, tags.KEEP, tags.UNFIXABLE, tags.INFLECT, tags.RESPELL),
        "gap_tags": frequent(gaps, tags.KEEP, tags.UNFIXABLE),
        "slots": [slot for slot, _ in slots.most_common(_MAX_SLOTS)],
        "relations": frequent(Counter(word.relation for tree in trees for word in tree)),
    }
