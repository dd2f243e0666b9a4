"""The case that a preposition or a verb requires."""

from collections.abc import Iterator
from functools import cache

from gec_grpc.languages.uk.morphology import paradigm, readings
from gec_grpc.languages.uk.syntax import (
    cases,
    cells,
    find_head,
    inflect,
    inflect_phrase,
    rewrite,
    word_at,
)
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

# Prepositions that are never adverbs or nouns. A fix uses the first case.
_REPAIRED = {
    ("gent",): "без для до від од біля після крім окрім серед щодо протягом упродовж впродовж "
    "замість заради задля внаслідок унаслідок стосовно з-за з-під",
    ("accs",): "про через крізь попри",
    ("loct",): "при",
    ("ablt", "accs"): "перед над під",
}
_REPAIRED_CASES = {word: key for key, words in _REPAIRED.items() for word in words.split()}
_DATIVE_PREPOSITIONS = ("завдяки", "всупереч", "усупереч", "наперекір")
# The rest take so many cases that a wrong one does not tell which was meant.
PREPOSITION_CASES = _REPAIRED_CASES | {
    **dict.fromkeys(_DATIVE_PREPOSITIONS, ("datv",)),
    **dict.fromkeys(("в", "у"), ("loct", "accs", "gent")),
    **dict.fromkeys(("на", "по", "о", "об"), ("loct", "accs")),
    **dict.fromkeys(("з", "із", "зі", "за", "між"), ("ablt", "gent", "accs")),
}
_DATIVE_VERBS = frozenset(
    """дякувати подякувати допомагати допомогти вибачити телефонувати зателефонувати
    співчувати запобігати запобігти заважати дорікати заздрити""".split()  # noqa: SIM905
)


def after_preposition(passage: Passage) -> Iterator[Finding]:
    for index, word in enumerate(passage.words):
        if word in _REPAIRED_CASES:
            yield from _put_in_case(passage, index, _REPAIRED_CASES[word])


def after_derived_preposition(passage: Passage) -> Iterator[Finding]:
    """Writers often give these the genitive that most such prepositions take."""
    for index, word in enumerate(passage.words):
        if word in _DATIVE_PREPOSITIONS:
            yield from _put_in_case(passage, index, ("datv",))
        elif word == "згідно" and passage.word(index + 1) in ("з", "із", "зі"):
            yield from _put_in_case(passage, index + 1, ("ablt",))
        elif word == "згідно":
            for found in _put_in_case(passage, index, ("ablt",)):
                start = passage.tokens[index + 1].start
                phrase = passage.text[start : found.start] + str(found.replacement)
                preposition = "із" if phrase[0].lower() in "зсшщ" else "з"
                yield found._replace(start=start, replacement=f"{preposition} {phrase}")


@cache
def _dative_verb_forms() -> frozenset[str]:
    verbs = (reading for verb in _DATIVE_VERBS for reading in readings(verb))
    return frozenset(form for verb in verbs for form, _ in paradigm(verb, marginal=True))


def after_verb(passage: Passage) -> Iterator[Finding]:
    if _dative_verb_forms().isdisjoint(passage.vocabulary):
        return
    for index in range(len(passage.words) - 1):
        if not any(r.lemma in _DATIVE_VERBS for r in word_at(passage, index).verbs):
            continue
        head = find_head(passage, index + 1) or index + 1
        target, following = word_at(passage, head), word_at(passage, head + 1)
        is_person = target.pronouns or any("anim" in r.grammar.grammemes for r in target.nouns)
        # The accusative may belong to an infinitive: "допоможи мене знайти".
        is_object = cases(target.nouns + target.pronouns) & {"accs", "nomn"} == {"accs"}
        if is_person and is_object and not following.verbs:
            yield from _put_in_case(passage, index, ("datv",))


def _put_in_case(passage: Passage, governor: int, allowed: tuple[str, ...]) -> list[Finding]:
    start = governor + 1
    first = word_at(passage, start)
    if first.pronouns and not first.other:
        # The third person has forms of its own after prepositions, and doubles as a possessive.
        is_third = first.pronouns[0].lemma not in ("я", "ти", "ми", "ви")
        if is_third or cases(first.pronouns) & {*allowed, "nomn"}:
            return []
        form = inflect(first.pronouns[0], allowed[0], first.pronouns[0].grammar.gender)
        return rewrite(passage, {start: form}, governor, start)
    head = find_head(passage, start)
    # Titles and names often stay in the nominative.
    if head is None or (passage.tokens[head].text[0].isupper() and head == start):
        return []
    if passage.word(head + 1) == "." and passage.word(head + 2):  # an abbreviation: "рис. 9"
        return []
    nouns = [r for r in word_at(passage, head).nouns if r.grammar.case != "voct"]
    if not nouns or cases(nouns) & set(allowed):
        return []
    # Masculine nouns waver between -а and -у in the genitive.
    if "gent" in allowed and ("datv", "masc") in cells(nouns) and head == start:
        return []
    if head > start:
        modifiers = word_at(passage, head - 1).modifiers
        # A modifier in the right case may belong to a later noun: "для потрібних людям речей".
        fitting = cases(first.modifiers + modifiers) & set(allowed)
        if fitting and cases(nouns) & {"gent", "datv", "ablt"}:
            return []
        genders = {gender for _, gender in cells(modifiers)}
        nouns.sort(key=lambda reading: reading.grammar.gender not in genders)
    forms = inflect_phrase(passage, start, head, nouns[0], allowed[0], nouns[0].grammar.gender)
    return rewrite(passage, forms, governor, head)
