"""The kinds of text that are timed, and the sizes that they are sent in."""

import random
import re
from collections.abc import Callable
from functools import partial
from itertools import batched
from typing import NamedTuple

from ua_gec import Corpus

from gec_grpc.api import MAX_TEXT_CODE_POINTS
from gec_grpc.evaluation.edits import extract_edits
from gec_grpc.languages.registry import find_language
from gec_grpc.training.noise import noise_of
from loadtests.common import Sentences

PARAGRAPH = "\n\n"
# What makes a sentence error-heavy, or name-heavy.
MANY = 2
_NAME = re.compile(r"(?<=[\w,] )[A-ZА-ЯІЇЄҐ][a-zа-яіїєґ']+")
_ENGLISH_ERROR_RATE = 2
_MOST_SENTENCES = 20_000


class Text(NamedTuple):
    tag: str
    # Makes a pool of everyday sentences, in the same order each time.
    usual: Callable[[], Sentences]
    kinds: dict[str, list[str]]


def ukrainian(count):
    pairs = [
        (written.strip(), right.strip())
        for document in Corpus("train", "gec-only")
        for written, right in zip(
            document.source_sentences, document.target_sentences, strict=False
        )
        if written.strip() and re.search("[а-я]", right)
    ]
    return Text("uk-UA", Sentences, _kinds(pairs, count))


def english(path, count):
    """The file has correct sentences, so the errors are synthetic."""
    corrupt, rng = (
        noise_of(find_language("en"), [])(_ENGLISH_ERROR_RATE, 1).corrupt,
        random.Random(0),
    )
    pool = Sentences(path)
    pairs = [(corrupt(one, rng), one) for one in pool.take(min(len(pool), _MOST_SENTENCES))]
    # One everyday sentence in five has had errors put in.
    lines = [pair[number % 5 > 0] for number, pair in enumerate(pairs)]
    return Text("en-US", partial(Sentences, lines=lines), _kinds(pairs, count))


def _kinds(pairs, count):
    """Up to `count` sentences of each kind. No two kinds share a sentence."""
    pairs = list({right: (written, right) for written, right in pairs}.values())
    random.Random(0).shuffle(pairs)
    # These are taken blindly, or they would be what the other kinds leave: short sentences.
    kinds = {"clean": [right for _, right in pairs[:count]], "error-heavy": [], "name-heavy": []}
    for written, right in pairs[count:]:
        if len(kinds["name-heavy"]) < count and len(_NAME.findall(right)) >= MANY:
            kinds["name-heavy"].append(right)
        elif len(kinds["error-heavy"]) < count and len(extract_edits(written, right)) >= MANY:
            kinds["error-heavy"].append(written)
    return kinds


def paragraphs(sentences, size):
    return [" ".join(group) for group in batched(sentences, size, strict=False)]


def documents(sentences):
    """Each as near to the size limit as it can be."""
    texts = [""]
    for sentence in sentences:
        if len(texts[-1]) + len(sentence + PARAGRAPH) > MAX_TEXT_CODE_POINTS:
            texts.append("")
        texts[-1] += sentence + PARAGRAPH
    return texts
