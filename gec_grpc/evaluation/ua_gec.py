"""UA-GEC, from the `ua-gec` package, split as in the UNLP 2023 shared task."""

from bisect import bisect_left, bisect_right
from typing import Any

from ua_gec import Corpus

from gec_grpc.evaluation.corpus import Item, Reference
from gec_grpc.evaluation.edits import extract_edits, visible_offsets

# The shared task validated on these documents of the test partition, and scored on the rest.
_VALIDATION = frozenset(
    """
    0002 0006 0013 0015 0017 0028 0035 0057 0074 0078 0085 0096 0097 0100 0105 0108 0109 0111 0116
    0118 0123 0124 0125 0127 0128 0133 0142 0144 0146 0155 0170 0172 0175 0177 0180 0188 0192 0196
    0198 0202 0203 0207 0210 0211 0212 0213 0214 0216 0217 0218 0252 0253 0257 0260 0264 0267 0268
    0273 0274 0277 0278 0279 0280 0290 0291 0293 0298 0303 0305 0317 0320 0324 0331 0335 0336 0339
    0352 0353 0362 0372 0374 0379 0384 0396 0407 0426 0430
    """.split()  # noqa: SIM905
)


def training_pairs(layer: str) -> list[tuple[str, str]]:
    """Each sentence of the training partition, with its correction."""
    pairs: list[tuple[str, str]] = []
    for document in Corpus("train", layer):
        sources, targets = document.source_sentences, document.target_sentences
        if len(sources) == len(targets):
            pairs += zip(sources, targets, strict=True)
    return pairs


def read_ua_gec(split: str, layer: str) -> list[Item]:
    """`split` is "train", "validation" or "test"."""
    versions: dict[str, list[Any]] = {}
    for document in Corpus("train" if split == "train" else "test", layer):
        is_aligned = len(document.source_sentences) == len(document.target_sentences)
        if is_aligned and (document.doc_id in _VALIDATION) == (split == "validation"):
            versions.setdefault(document.doc_id, []).append(document)
    items = []
    for name, documents in versions.items():
        sources = documents[0].source_sentences
        references = [_references(d) for d in documents if d.source_sentences == sources]
        rows = zip(sources, *references, strict=True)
        items += [Item(source, own, name) for source, *own in rows]
    return items


def _references(document: Any) -> list[Reference]:
    """Edits come from aligning sentences, as the shared task's did; annotations give the types."""
    visible = visible_offsets(document.source)
    notes = document.annotated.get_annotations()
    note_offsets = [bisect_left(visible, note.start) for note in notes]
    references = []
    start = 0
    for source, target in zip(document.source_sentences, document.target_sentences, strict=True):
        edits = {}
        for key in extract_edits(source, target):
            index = bisect_right(note_offsets, start + key.offset) - 1
            edits[key] = notes[index].meta.get("error_type", "") if index >= 0 else ""
        references.append(Reference(target, edits))
        start += len("".join(source.split()))
    return references
