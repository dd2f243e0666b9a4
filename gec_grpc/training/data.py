"""Training sentences, and their form as batches of ids."""

import lzma
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ua_gec import Corpus

from gec_grpc.backends.encoder import Encoded
from gec_grpc.errors import ConfigError
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.tokens import tokenize
from gec_grpc.text.view import normalize
from gec_grpc.training.noise import corrupt

Pair = tuple[str, str]
_MAX_POSITIONS = 128
_MAX_CLEAN_CHARACTERS = 260


class Example(NamedTuple):
    encoded: Encoded
    word_labels: list[int]
    gap_labels: list[int]


def _clean(sentence: str) -> str:
    # Some UA-GEC annotations use the Chinese numeral "one" as a dash.
    return normalize(sentence.replace("一", "—")).text.strip()


def gold_pairs(parallel: tuple[Path, Path] | None) -> list[Pair]:
    """People's corrections: a source file and a target file, or else UA-GEC."""
    pairs = _parallel_pairs(*parallel) if parallel else _ua_gec_pairs()
    if not (pairs := [pair for pair in pairs if all(pair)]):
        raise ConfigError("there are no sentences to train on")
    return pairs


def _ua_gec_pairs() -> list[Pair]:
    """The training partition of UA-GEC's GEC-only layer."""
    pairs: list[Pair] = []
    for document in Corpus("train", "gec-only"):
        sources, targets = document.source_sentences, document.target_sentences
        if len(sources) == len(targets):
            pairs += zip(map(_clean, sources), map(_clean, targets), strict=True)
    return pairs


def read_lines(path: Path) -> list[str]:
    opener = lzma.open if path.suffix == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            return file.read().rstrip().split("\n")
    except (UnicodeDecodeError, lzma.LZMAError, EOFError):
        raise ConfigError(f"{path} is not UTF-8 text, plain or in a whole .xz file") from None


def _parallel_pairs(source: Path, target: Path) -> list[Pair]:
    sources, targets = read_lines(source), read_lines(target)
    if len(sources) != len(targets):
        raise ConfigError(f"{source} has {len(sources)} lines, but {target} has {len(targets)}")
    return list(zip(map(_clean, sources), map(_clean, targets), strict=True))


def sample_clean_text(paths: Iterable[Path], count: int, rng: random.Random) -> list[str]:
    lines = [line for path in paths for line in read_lines(path)]
    usable = [line for line in lines if line.strip() and len(line) <= _MAX_CLEAN_CHARACTERS]
    return [_clean(line) for line in rng.sample(usable, min(count, len(usable)))]


def synthetic_pairs(
    sentences: Iterable[str], lexicon: Lexicon, rng: random.Random, *, euphony: bool
) -> list[Pair]:
    return [(corrupt(text, lexicon, rng, euphony=euphony), text) for text in sentences]


def tag_pair(pair: Pair, lexicon: Lexicon) -> tuple[list[str], list[str]]:
    source, target = ([token.text for token in tokenize(text)] for text in pair)
    return tags.encode(source, target, lexicon)


def make_examples(pairs: Iterable[Pair], vocabulary: Vocabulary, lexicon: Lexicon) -> list[Example]:
    word_ids = {tag: i for i, tag in enumerate(vocabulary.word_tags)}
    gap_ids = {tag: i for i, tag in enumerate(vocabulary.gap_tags)}
    examples = []
    for pair in pairs:
        encoded = vocabulary.encode(tokenize(pair[0]))
        if 2 < len(encoded.ids) <= _MAX_POSITIONS:
            words, gaps = tag_pair(pair, lexicon)
            word_labels = [word_ids.get(tag, word_ids[tags.UNFIXABLE]) for tag in words]
            gap_labels = [gap_ids.get(tag, gap_ids[tags.UNFIXABLE]) for tag in gaps]
            examples.append(Example(encoded, word_labels, gap_labels))
    return examples


def make_batches(
    examples: Sequence[Example], positions: int, rng: random.Random
) -> list[list[Example]]:
    """Batches of like length and about `positions` padded positions, in random order."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: (len(e.encoded.ids), rng.random())):
        if batches[-1] and (len(batches[-1]) + 1) * len(example.encoded.ids) > positions:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return [batch for batch in batches if batch]
