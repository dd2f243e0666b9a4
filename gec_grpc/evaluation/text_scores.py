"""Scores of whole sentences, from 0 to 100. Each metric that has a library comes from it."""

from collections.abc import Callable, Sequence
from statistics import fmean
from types import SimpleNamespace

from gleu.aggreg import make_drn_accum
from gleu.corpus_main import drn_accum_to_gleu
from gleu.count import make_dx_xlen, set_tokenization
from gleu.util import make_id_rindex
from nltk.translate.gleu_score import corpus_gleu
from nltk.translate.meteor_score import meteor_score
from sacrebleu.metrics.bleu import BLEU

from gec_grpc.evaluation.corpus import Item
from gec_grpc.evaluation.edits import words_of

_GLEU_ORDER = 4
_GLEU_DRAWS = 500
_NO_SYNONYMS = SimpleNamespace(synsets=lambda word: [])


def score_texts(
    items: Sequence[Item], ranked: Sequence[Sequence[str]], stem: Callable[[str], str]
) -> dict[str, float]:
    """`ranked` has the hypotheses of each item, best first."""
    outputs = [words_of(hypotheses[0]) for hypotheses in ranked]
    references = [[words_of(reference.text) for reference in item.references] for item in items]
    # Two libraries want as many references for each sentence; repeating one changes no match.
    width = max(map(len, references))
    rows = [[" ".join(own[i % len(own)]) for i in range(width)] for own in references]
    lines = [" ".join(words) for words in outputs]
    stemmer = SimpleNamespace(stem=stem)
    ranks = [
        next((rank for rank, text in enumerate(hypotheses, 1) if words_of(text) in own), None)
        for hypotheses, own in zip(ranked, references, strict=True)
    ]
    meteor = fmean(
        meteor_score(own, words, preprocess=str, stemmer=stemmer, wordnet=_NO_SYNONYMS)
        for own, words in zip(references, outputs, strict=True)
    )
    bleu = BLEU(tokenize="none", force=True).corpus_score(lines, list(zip(*rows, strict=True)))
    return {
        "BLEU": bleu.score,
        "METEOR": 100 * meteor,
        "GLEU (Google)": 100 * corpus_gleu(references, outputs),
        "GLEU (Napoles)": 100 * _napoles_gleu(items, rows, lines),
        "Top-1 accuracy": 100 * fmean(rank == 1 for rank in ranks),
        "MRR": 100 * fmean(1 / rank if rank else 0 for rank in ranks),
    }


def _napoles_gleu(items: Sequence[Item], references: list[list[str]], outputs: list[str]) -> float:
    set_tokenization("word")
    sources = [" ".join(words_of(item.source)) for item in items]
    counts = make_drn_accum(_GLEU_ORDER, sources, references, outputs)
    reference_lengths = make_dx_xlen(references)
    output_lengths = make_dx_xlen([[line] for line in outputs])[:, 0]
    draws = make_id_rindex(_GLEU_DRAWS, len(items), len(references[0]), True)
    return fmean(drn_accum_to_gleu(counts, d, reference_lengths, output_lengths) for d in draws)
