"""`gec-grpc data`."""

import random
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from gec_grpc.cli.material import corrections
from gec_grpc.errors import ConfigError
from gec_grpc.languages.registry import find_language
from gec_grpc.training.corpora import Pair, check_output, read_clean_text
from gec_grpc.training.noise import noise_of

# It imports torch, which takes seconds.
lazy from gec_grpc.training.preparation import as_m2, flattened, of_like_meaning


def run(arguments: Namespace) -> int:
    check_output(arguments.output)
    action = _corrupt if arguments.action == "corrupt" else _prepare
    pairs = action(arguments)
    _write(arguments.output / "source.txt", (source for source, _ in pairs))
    _write(arguments.output / "target.txt", (target for _, target in pairs))
    changed = sum(source != target for source, target in pairs)
    print(f"Wrote {len(pairs)} pairs to {arguments.output}; {changed} have errors")
    return 0


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _corrupt(arguments: Namespace) -> list[Pair]:
    if not (sentences := read_clean_text(arguments.files)):
        raise ConfigError("there are no sentences to put errors into")
    language = find_language(arguments.language)
    gold = () if language.mistakes else dict.fromkeys(corrections(arguments))
    noise = noise_of(language, gold)(arguments.rate, arguments.word_rate)
    rng = random.Random(arguments.seed)
    return [(noise.corrupt(sentence, rng), sentence) for sentence in sentences]


def _prepare(arguments: Namespace) -> list[Pair]:
    pairs = list(dict.fromkeys(read := corrections(arguments)))
    print(f"Read {len(read)} pairs; dropped {len(read) - len(pairs)} duplicates")
    if arguments.min_similarity:
        alike = of_like_meaning(pairs, arguments.embedder, arguments.min_similarity)
        print(f"Dropped {len(pairs) - len(alike)} pairs whose meaning differs")
        pairs = alike
    if arguments.flatten:
        pairs = list(dict.fromkeys(one for pair in pairs for one in flattened(pair) if all(one)))
    _write(arguments.output / "edits.m2", map(as_m2, pairs))
    return pairs
