"""The preposition that a word takes: "afraid of", "depend on". government.toml lists them."""

import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path

from gec_grpc.languages.en import words
from gec_grpc.languages.en.morphology import VERB, inflections, paradigms
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

# Nouns of time and manner, whose phrase can follow any word: "it depends in part".
_CIRCUMSTANCES = words.listed(
    """time times moment moments start beginning outset day days week weeks month months year years
    age childhood birth night first last least all once part turn fact general particular practice
    principle case cases way ways sense order course example instance degree extent measure reason
    reasons purpose purposes end future past present experience own behalf occasion occasions basis
    average whole while point stage level levels respect respects regard terms"""
)
_PHRASE_WORDS = 4
# Before anything else, "to" may open an infinitive.
_OBJECT_OPENERS = words.DETERMINERS | words.OBJECTS


@cache
def _table() -> dict[str, dict[str, str]]:
    """For each form of a word, the right preposition by the wrong one."""
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    table: dict[str, dict[str, str]] = {}
    for right, rows in listed.items():
        for wrong, heads in rows.items():
            for form in (form for head in heads.split() for form in _forms(head)):
                table.setdefault(form, {}).update(dict.fromkeys(wrong.split(), right))
    return table


def _forms(head: str) -> set[str]:
    """A participle is left out, since a passive ends its phrase: "it was discussed on Monday"."""
    if not any(one.part == VERB and one.lemma == head for one in paradigms(head)):
        return {head}
    return {inflections(head).get(slot, head) for slot in ("VB", "VBZ", "VBG")}


def _is_circumstance(following: list[str]) -> bool:
    phrase = takewhile(lambda word: word not in words.PREPOSITIONS, following)
    return any(word in _CIRCUMSTANCES for word in phrase)


def governed_preposition(passage: Passage) -> Iterator[Finding]:
    table = _table()
    if table.keys().isdisjoint(passage.vocabulary):
        return
    for index, head in enumerate(passage.words[:-2]):
        wrong, phrase = (
            passage.words[index + 1],
            passage.words[index + 2 : index + 2 + _PHRASE_WORDS],
        )
        right = table.get(head, {}).get(wrong)
        if (
            right is None
            # The word's own phrase may stand elsewhere: "what she is afraid of from now on".
            or right in passage.vocabulary
            or not phrase[0].isalpha()
            or _is_circumstance(phrase)
            or (wrong == "to" and phrase[0] not in _OBJECT_OPENERS)
            # It is a noun here.
            or passage.word(index - 1) in words.DETERMINERS - {"that", "all", "both"}
        ):
            continue
        governor, preposition = passage.tokens[index : index + 2]
        if preposition.text == wrong:
            start = preposition.start if right else governor.end
            yield Finding(start, preposition.end, right, (governor.start, preposition.end))
