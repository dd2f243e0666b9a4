"""Cleans a corpus of corrections for training."""

from collections.abc import Iterator, Sequence

import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from gec_grpc.text.alignment import Change, adjacent_runs, align
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.tokens import Span, Token, tokenize
from gec_grpc.training.corpora import Pair
from gec_grpc.training.loop import best_device

_BATCH_PAIRS = 32
_MAX_PIECES = 128


def merged_edits(pair: Pair) -> list[Change]:
    """The pair's edits, with adjacent ones as one."""
    source, target = ([token.text for token in tokenize(text)] for text in pair)
    return [
        Change(run[0].start, run[-1].end, tuple(token for one in run for token in one.tokens))
        for run in adjacent_runs(align(source, target))
    ]


def flattened(pair: Pair) -> Iterator[Pair]:
    """For each edit, the corrected sentence with that one error put back."""
    (source, target), edits = pair, merged_edits(pair)
    old, new = map(tokenize, pair)
    if not edits:
        yield pair
    shift = 0
    for start, end, tokens in edits:
        first, last = _with_spaces(old, start, end, source)
        span = _with_spaces(new, start + shift, start + shift + len(tokens), target)
        yield apply_edits(target, [(*span, source[first:last])]), target
        shift += len(tokens) - (end - start)


def _with_spaces(tokens: Sequence[Token], start: int, end: int, text: str) -> Span:
    return tokens[start - 1].end if start else 0, tokens[end].start if tokens[end:] else len(text)


def as_m2(pair: Pair) -> str:
    edits = [(start, end, "ERROR", " ".join(new)) for start, end, new in merged_edits(pair)]
    lines = [" ".join(("S", *(token.text for token in tokenize(pair[0]))))]
    for start, end, kind, new in edits or [(-1, -1, "noop", "-NONE-")]:
        lines.append(f"A {start} {end}|||{kind}|||{new}|||REQUIRED|||-NONE-|||0")
    return "\n".join(lines) + "\n"


@torch.no_grad()
def of_like_meaning(pairs: Sequence[Pair], embedder: str, minimum: float) -> list[Pair]:
    """The pairs whose sentence embeddings have at least this cosine."""
    device = best_device()
    tokenizer, encoder = (
        AutoTokenizer.from_pretrained(embedder),
        AutoModel.from_pretrained(embedder),
    )
    encoder.to(device).eval()

    def embed(texts: Sequence[str]) -> torch.Tensor:
        inputs = tokenizer(
            list(texts), padding=True, truncation=True, max_length=_MAX_PIECES, return_tensors="pt"
        ).to(device)
        states = encoder(**inputs).last_hidden_state
        return torch.sum(states * inputs["attention_mask"][..., None], dim=1)

    changed = sorted((p for p in pairs if p[0] != p[1]), key=lambda pair: len(pair[0]))
    different: set[Pair] = set()
    for first in tqdm(range(0, len(changed), _BATCH_PAIRS), "similarity", mininterval=5):
        batch = changed[first : first + _BATCH_PAIRS]
        sources, targets = map(embed, zip(*batch, strict=True))
        cosines = torch.cosine_similarity(sources, targets).tolist()
        different.update(p for p, cosine in zip(batch, cosines, strict=True) if cosine < minimum)
    return [pair for pair in pairs if pair not in different]
