"""Commas that a word's grammar decides, and that come in pairs: a tagger may find only one."""

from collections.abc import Iterator

from gec_grpc.languages.uk.checks.agreement import BEFORE_VERB, CLAUSE_OPENERS
from gec_grpc.languages.uk.checks.government import PREPOSITION_CASES
from gec_grpc.languages.uk.morphology import readings
from gec_grpc.languages.uk.syntax import CONJUNCTIONS, cells, find_head, word_at
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

_LINKS = CONJUNCTIONS | CLAUSE_OPENERS | {"а", "як", "ніж", "хто", "який", "яка", "яке", "які"}
_COPULAS = frozenset({"бути", "стати", "могти", "мусити", "мати"})
_REACH = 8


def relative_clause(passage: Passage) -> Iterator[Finding]:
    """A noun, a preposition, and a form of "який" that agrees with the noun."""
    for index, word in enumerate(passage.words):
        if not word.startswith("як") or passage.word(index - 1) not in PREPOSITION_CASES:
            continue
        genders = {r.grammar.gender for r in readings(word) if r.lemma == "який"}
        noun, following = word_at(passage, index - 2), word_at(passage, index + 1)
        # The clause may have begun already: "будинок, вікна в якому". Or "який" is "some".
        earlier = passage.words[max(index - _REACH, 0) : index]
        if not noun.is_noun or "," in earlier or passage.tokens[index].text != word:
            continue
        own, others = noun.nouns, following.nouns + following.modifiers
        if genders & {r.grammar.gender for r in own} - {r.grammar.gender for r in others}:
            end = passage.tokens[index - 2].end
            yield Finding(end, end, ",")


def participle_phrase(passage: Passage) -> Iterator[Finding]:
    """An opening subject, a participle with its dependants, and then the subject's verb."""
    head = find_head(passage, 0)
    if head is None:
        return
    participles = [r for r in word_at(passage, head + 1).modifiers if "pssv" in r.grammar.grammemes]
    shared = cells(participles) & cells(word_at(passage, head).nouns)
    genders = {gender for case, gender in shared if case == "nomn"}
    if not genders or (end := _before_verb(passage, head + 2, genders)) is None:
        return
    while passage.word(end) in BEFORE_VERB:
        end -= 1
    # After other dependants, an adverb may go with the participle or with the verb.
    last = word_at(passage, end)
    if end == head + 2 or (end > head + 2 and (last.nouns or last.pronouns) and not last.other):
        for index in (head, end):
            yield Finding(passage.tokens[index].end, passage.tokens[index].end, ",")


def _before_verb(passage: Passage, start: int, genders: set[str]) -> int | None:
    """The last word before the first verb, if that verb agrees and no clause begins first."""
    for index in range(start, start + _REACH):
        text, word = passage.word(index), word_at(passage, index)
        if text in _LINKS or not text[0].isalnum():
            break
        if word.verbs and not (word.nouns or word.modifiers or word.other):
            # "Стаття написана ним була давно" has one predicate.
            if any(reading.lemma in _COPULAS for reading in readings(text)):
                break
            slots = {f"past.{gender}" for gender in genders}
            number = "plur" if "plur" in genders else "sing"
            slots |= {f"pres.3per.{number}", f"futr.3per.{number}"}
            return index - 1 if any(r.grammar.slot in slots for r in word.verbs) else None
    return None
