"""What the dictionaries and the sounds of a word tell the tagger."""

import re
from functools import lru_cache

from gec_grpc.languages.uk.dictionary import is_spelled
from gec_grpc.languages.uk.morphology import Grammar, readings

VOWELS = "аеєиіїоуюя"
_ONSETS = re.compile(
    rf"(?P<iotated>[єїюяй])|(?P<vowel>[{VOWELS}])|(?P<labial>[вф]|[схтдзц]в|льв|сф)"
    rf"|(?P<sibilant>[зсшщжчц])|(?P<cluster>[б-ь]ь?[^{VOWELS}'ь])|(?P<consonant>[б-ьґ])"
)
_KINDS = frozenset({"anim", "Name", "Surn", "Patr", "pssv", "actv", "infn", "Impe", "subord"})


def describe(word: str) -> tuple[list[str], list[str]]:
    """The coarse and the fine features of a word. Changing them needs a new model."""
    lower = word.lower()
    onset = _ONSETS.match(lower)
    if onset is None:
        return [], []
    found = readings(lower) or readings(lower.rpartition("-")[2])
    grammars = [r.grammar for r in found if not r.grammar.marginal] or [r.grammar for r in found]
    parts_of_speech, fine = _of_grammars(tuple(grammars))
    coarse = [f"onset:{onset.lastgroup}", *parts_of_speech]
    if lower[-1] in VOWELS:
        coarse.append("open")
    if not is_spelled(word):
        coarse.append("unlisted")
    return sorted(coarse), fine


@lru_cache(maxsize=2_000)
def _of_grammars(grammars: tuple[Grammar, ...]) -> tuple[set[str], list[str]]:
    fine: set[str] = set()
    for grammar in grammars:
        fine |= grammar.grammemes & _KINDS
        if grammar.case:
            fine |= {grammar.case, grammar.gender, f"{grammar.case}.{grammar.gender}"}
        else:
            fine |= {grammar.slot, *grammar.slot.split(".")}
    return {grammar.pos or "OTHER" for grammar in grammars}, sorted(fine - {""})
