"""Scores a network's own answers, before it is exported: its tags, and its trees."""

from collections import Counter
from collections.abc import Sequence

import torch

from gec_grpc.training.examples import NO_LABEL, Example, make_batches
from gec_grpc.training.loop import mixed_precision, on_device
from gec_grpc.training.network import TaggerNetwork

_BATCH_POSITIONS = 4_000
_THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
# Tags before this one are "keep" and "unfixable", and this one is "inflect".
_FIRST_EDIT = 2


@torch.no_grad()
def score_network(network: TaggerNetwork, examples: Sequence[Example]) -> dict[str, float]:
    """F0.5 of tags at the best threshold, and attachment scores, as far as there are labels."""
    device = network.features.device
    precision = mixed_precision(device)
    counts: Counter[tuple[str, float]] = Counter()
    network.eval()
    for arrays in make_batches(examples, _BATCH_POSITIONS):
        batch = on_device(arrays, device)
        with precision:
            outputs = network(batch)
        for head in batch.keys() & {"word", "gap"}:
            chances, best = outputs[head].softmax(dim=-1)[..., _FIRST_EDIT:].max(dim=-1)
            right = best + _FIRST_EDIT == batch[head]
            if head == "word":
                slot_fits = (batch["inflection"] >> outputs["inflection"].argmax(dim=-1)) & 1
                right &= (best > 0) | slot_fits.bool()
            counts["wanted", 0] += int((batch[head] > 0).sum())
            for threshold in _THRESHOLDS:
                made = (chances >= threshold) & (batch[head] != NO_LABEL)
                counts["made", threshold] += int(made.sum())
                counts["right", threshold] += int((made & right).sum())
        if "arc" in batch:
            attached = outputs["arc"].argmax(dim=-1) == batch["arc"]
            named = outputs["relation"].argmax(dim=-1) == batch["relation"]
            counts["words", 0] += int((batch["arc"] != NO_LABEL).sum())
            counts["uas", 0] += int(attached.sum())
            counts["las", 0] += int((attached & named).sum())
    scores = {}
    if wanted := counts["wanted", 0]:
        scores["tag_f05"] = max(
            125 * counts["right", t] / (counts["made", t] + wanted / 4) for t in _THRESHOLDS
        )
    if words := counts["words", 0]:
        scores |= {name: 100 * counts[name, 0] / words for name in ("uas", "las")}
    return {name: round(score, 2) for name, score in scores.items()}
