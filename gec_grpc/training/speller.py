"""Fits the weights that rank spelling suggestions, on people's corrections."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch

from gec_grpc.correctors.suggestions import WEIGHTS_FILE, describe_options
from gec_grpc.languages.language import Typos
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.text.alignment import align
from gec_grpc.text.tokens import tokenize
from gec_grpc.training.corpora import Pair
from gec_grpc.training.fitting import minimise


def _unlisted_words(
    pairs: Iterable[Pair], typos: Typos, lexicon: Lexicon
) -> Iterator[tuple[str, str]]:
    """Each unlisted lower-case word, and what its annotator made of it."""
    for pair in pairs:
        source, target = ([token.text for token in tokenize(text)] for text in pair)
        changes = [change for change in align(source, target) if change.start < change.end]
        fixes = {i: " ".join(c.tokens) for c in changes for i in range(c.start, c.end)}
        for index, word in enumerate(source):
            if typos.is_checked(word) and not lexicon.is_spelled(word):
                yield word, fixes.get(index, word)


def train_speller(pairs: Iterable[Pair], typos: Typos, lexicon: Lexicon, folder: Path) -> None:
    # Each word counts once, so that one writer's pet term does not outweigh the typos.
    outcomes: dict[str, Counter[str]] = {}
    for word, fix in _unlisted_words(pairs, typos, lexicon):
        outcomes.setdefault(word, Counter())[fix] += 1
    cases = [describe_options(word, typos) for word in outcomes]
    names = sorted({name for options in cases for _, features in options for name in features})
    width = max(map(len, cases))
    inputs = torch.zeros(len(cases), width, len(names))
    padding = torch.full((len(cases), width), -1e9)
    labels = []
    for row, (options, fixes) in enumerate(zip(cases, outcomes.values(), strict=True)):
        values = [[features.get(name, 0) for name in names] for _, features in options]
        inputs[row, : len(options)] = torch.tensor(values)
        padding[row, : len(options)] = 0
        texts = [text for text, _ in options]
        # Where no candidate is the fix, leaving the word alone is the best choice.
        labels.append(
            next((texts.index(fix) for fix, _ in fixes.most_common() if fix in texts[1:]), 0)
        )

    targets = torch.tensor(labels)

    def loss(weights: torch.Tensor) -> torch.Tensor:
        chances = (inputs @ weights[:-1] + padding).softmax(dim=1)
        chosen = chances.gather(1, targets[:, None])[:, 0]
        # Annotators pass over some typos. Without a term for that, every fix looks doubtful.
        passed_over = weights[-1].sigmoid()
        observed = (1 - passed_over) * chosen + passed_over * (targets == 0)
        return -observed.clamp(min=1e-9).log().sum()

    fitted = dict(zip(names, minimise(loss, len(names) + 1)[:-1], strict=True))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS_FILE).write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
