"""`gec-grpc data`."""

import random
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from gec_grpc.errors import ConfigError
from gec_grpc.languages.uk.lexicon import LEXICON
from gec_grpc.training.corpora import Pair, check_output, read_clean_text, read_corrections
from gec_grpc.training.error_rates import learn_rates
from gec_grpc.training.noise import Noise

# It imports torch, which takes seconds.
lazy from gec_grpc.training.preparation import as_m2, flattened, of_like_meaning


def run(arguments: Namespace) -> int:
    check_output(arguments.output)
    corrections = read_corrections(arguments.parallel, arguments.m2)
    action = _corrupt if arguments.action == "corrupt" else _prepare
    pairs = action(corrections, arguments)
    _write(arguments.output / "source.txt", (source for source, _ in pairs))
    _write(arguments.output / "target.txt", (target for _, target in pairs))
    changed = sum(source != target for source, target in pairs)
    print(f"Wrote {len(pairs)} pairs to {arguments.output}; {changed} have errors")
    return 0


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _corrupt(corrections: Sequence[Pair], arguments: Namespace) -> list[Pair]:
    if not (sentences := read_clean_text(arguments.files)):
        raise ConfigError("there are no sentences to put errors into")
    rates = learn_rates(dict.fromkeys(corrections), LEXICON)
    noise = Noise(rates, LEXICON, arguments.rate, arguments.word_rate)
    rng = random.Random(arguments.seed)
    return [(noise.corrupt(sentence, rng), sentence) for sentence in sentences]


def _prepare(corrections: Sequence[Pair], arguments: Namespace) -> list[Pair]:
    pairs = list(dict.fromkeys(corrections))
    print(f"Read {len(corrections)} pairs; dropped {len(corrections) - len(pairs)} duplicates")
    if arguments.min_similarity:
        alike = of_like_meaning(pairs, arguments.embedder, arguments.min_similarity)
        print(f"Dropped {len(pairs) - len(alike)} pairs whose meaning differs")
        pairs = alike
    if arguments.flatten:
        pairs = list(dict.fromkeys(one for pair in pairs for one in flattened(pair) if all(one)))
    _write(arguments.output / "edits.m2", map(as_m2, pairs))
    return pairs
