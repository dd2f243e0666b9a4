"""Chooses the pieces, words, token types and tags of a new model."""

import json
import string
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import PIECES_FILE, VOCABULARY_FILE, feature_sets, glued_flags
from gec_grpc.text.tokens import tokenize
from gec_grpc.training.data import Pair, tag_pair

SPELLINGS_FILE = "spellings.json"
_LETTERS = string.printable + "".join(map(chr, range(ord("Є"), ord("ґ") + 1)))
_FORMS = 1_500
_LEMMAS = 18_000
_PIECES = 7_000
_TYPES = 9_000
_MAX_PIECES = 2
_MIN_TAG_COUNT = 6
# Gold text is the only modern, everyday text, so its words count for more.
_GOLD_WEIGHT = 4


def build_vocabulary(
    gold: Sequence[Pair], synthetic: Sequence[Pair], pieces: Path, lexicon: Lexicon, folder: Path
) -> None:
    seen: Counter[tuple[str, bool]] = Counter()
    for pairs, weight in ((gold, _GOLD_WEIGHT), (synthetic, 1)):
        for source, _ in pairs:
            tokens = tokenize(source)
            for token, glued in zip(tokens, glued_flags(tokens), strict=True):
                seen[token.text, glued] += weight
    spellings, uncovered = _choose_words(seen, lexicon)
    _prune_pieces(pieces, uncovered, folder / PIECES_FILE)
    word_tags, gap_tags = _choose_tags(gold, synthetic[: len(gold)], lexicon)
    stored = {
        "words": list(spellings),
        "types": _choose_types(seen, lexicon),
        "word_tags": word_tags,
        "gap_tags": gap_tags,
        "max_pieces": _MAX_PIECES,
    }
    for name, value in ((SPELLINGS_FILE, spellings), (VOCABULARY_FILE, stored)):
        (folder / name).write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


def _choose_words(
    seen: Counter[tuple[str, bool]], lexicon: Lexicon
) -> tuple[dict[str, str], Counter[str]]:
    """Each entry with its commonest spelling, and the tokens that no entry covers."""
    forms: Counter[str] = Counter()
    for (token, _), count in seen.items():
        forms[token.lower()] += count
    frequent = {form for form, _ in forms.most_common(_FORMS)}
    keys = {f: f if f in frequent else (*lexicon.lemmas(f), f)[0] for f in forms}
    entries: Counter[str] = Counter()
    for form, count in forms.items():
        entries[keys[form]] += count
    chosen = {key for key, _ in entries.most_common(_FORMS + _LEMMAS)}
    spellings: dict[str, str] = {}
    uncovered: Counter[str] = Counter()
    for (token, _), count in seen.most_common():
        key = keys[token.lower()]
        if key in chosen:
            spellings.setdefault(key, token)
        else:
            uncovered[token] += count
    return spellings, uncovered


def _prune_pieces(original: Path, tokens: Counter[str], pruned: Path) -> None:
    processor = SentencePieceProcessor(model_file=str(original))
    used: Counter[str] = Counter()
    for token, count in tokens.items():
        for piece in processor.encode(token, out_type=str):
            used[piece] += count
    # Single letters stay, so that unseen words still encode.
    kept = {piece for piece, _ in used.most_common(_PIECES)} | set("".join(used) + _LETTERS)
    model = ModelProto.FromString(original.read_bytes())
    pieces = [p for p in model.pieces if p.type != p.NORMAL or p.piece in kept]
    del model.pieces[:]
    model.pieces.extend(pieces)
    pruned.write_bytes(model.SerializeToString())


def _choose_types(seen: Counter[tuple[str, bool]], lexicon: Lexicon) -> list[str]:
    full_sets: Counter[str] = Counter()
    coarse_sets: set[str] = set()
    for (token, glued), count in seen.items():
        full, coarse = feature_sets(token, glued, lexicon)
        full_sets[full] += count
        coarse_sets.add(coarse)
    return sorted({"", *coarse_sets, *(full for full, _ in full_sets.most_common(_TYPES))})


def _choose_tags(
    gold: Sequence[Pair], synthetic: Sequence[Pair], lexicon: Lexicon
) -> tuple[list[str], list[str]]:
    words: Counter[str] = Counter()
    gaps: Counter[str] = Counter()
    for pair in gold:
        word_tags, gap_tags = tag_pair(pair, lexicon)
        words.update(word_tags)
        gaps.update(gap_tags)
    for pair in synthetic:
        word_tags, gap_tags = tag_pair(pair, lexicon)
        words.update(tag for tag in word_tags if not tag.startswith(("replace:", "end:")))
        gaps.update(gap_tags)

    def frequent(counts: Counter[str]) -> list[str]:
        common = [tag for tag, count in counts.most_common() if count >= _MIN_TAG_COUNT]
        return list(dict.fromkeys((tags.KEEP, tags.UNFIXABLE, *common)))

    return frequent(words), frequent(gaps)
