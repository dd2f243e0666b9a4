"""Agreement of an adjective with its noun, and of a verb with its subject."""

import re
from collections.abc import Iterator

from gec_grpc.languages.uk.checks.government import PREPOSITION_CASES
from gec_grpc.languages.uk.morphology import Grammar, Reading, paradigm, readings
from gec_grpc.languages.uk.syntax import (
    CONJUNCTIONS,
    Word,
    cases,
    cells,
    find_head,
    inflect_phrase,
    may_modify,
    rewrite,
    word_at,
)
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

_PARTICIPLES = frozenset({"pssv", "actv"})
_PERSONS = {"я": "1per", "ми": "1per", "ти": "2per", "ви": "2per"}
CLAUSE_OPENERS = frozenset({"", "що", "коли", "якщо", "але", "бо", "щоб", "поки", "проте", "де"})
BEFORE_VERB = frozenset({"не", "вже", "уже", "ще", "теж", "також", "завжди", "ніколи", "часто"})
# These take no direct object, so a noun before them that may be one is the subject.
_INTRANSITIVE = re.compile(r"(?:ся|[йі]ти|їхати|бігти|летіти|пасти|стати|стояти|лежати|гаснути)$")
_COLLECTIVE = frozenset({"більшість", "меншість", "решта", "частина", "половина", "третина"})
_TIMES_OF_DAY = frozenset({"ранку", "дня", "вечора", "ночі"})
_MAX_BETWEEN = 3
_REACH = 6


def _nominal(word: Word) -> tuple[Reading, ...]:
    return word.nouns + word.pronouns + word.modifiers


def _is_counted(passage: Passage, index: int) -> bool:
    word = passage.word(index)
    return word[:1].isdigit() or any(r.grammar.pos == "NUMR" for r in readings(word))


def adjective_noun(passage: Passage) -> Iterator[Finding]:
    for head, word in enumerate(passage.words[:-1], 1):
        if not may_modify(word):
            continue
        last = word_at(passage, head - 1)
        if not last.is_modifier or not (noun := word_at(passage, head)).is_noun:
            continue
        start = head - 1
        while head - start < _MAX_BETWEEN and word_at(passage, start - 1).is_modifier:
            start -= 1
        modifiers = [word_at(passage, index).modifiers for index in range(start, head)]
        own = cells(last.modifiers)
        if own & cells(noun.nouns) or _belongs_elsewhere(passage, start, head):
            continue
        if any(r.grammar.grammemes & _PARTICIPLES for group in modifiers for r in group):
            continue
        allowed = PREPOSITION_CASES.get(passage.word(start - 1))
        for reading in _intended(noun, last, allowed)[:1]:
            case, gender = reading.grammar.case, reading.grammar.gender
            forms = inflect_phrase(passage, start, head, reading, case, gender)
            yield from rewrite(passage, forms, start, head)


def _belongs_elsewhere(passage: Passage, start: int, head: int) -> bool:
    """Whether the modifier may go with another word than the noun after it."""
    own = cells(word_at(passage, head - 1).modifiers)
    before, after = word_at(passage, start - 1), word_at(passage, head + 1)
    if own & cells(before.nouns + before.pronouns + _nominal(after)):
        return True
    is_plural, is_feminine = (any(g == gender for _, g in own) for gender in ("plur", "femn"))
    return (
        _is_counted(passage, start - 1)
        or (is_feminine and passage.word(head) in _TIMES_OF_DAY)  # an hour: "о восьмій ранку"
        or passage.word(start - 1) in CONJUNCTIONS | {","}  # "лівий і правий береги"
        or (is_plural and passage.word(head + 1) in CONJUNCTIONS | {","})  # "мої мама і тато"
        or (is_plural and passage.tokens[head].text[0].isupper())
    )


def _intended(noun: Word, modifier: Word, allowed: tuple[str, ...] | None) -> list[Reading]:
    """The noun's readings that the modifier should follow, best first."""
    found = [r for r in noun.nouns if r.grammar.case != "voct"]
    own = cases(modifier.modifiers)
    if allowed:
        # A modifier in a case that the preposition takes may stand alone: "о сьомій вечора".
        fitting = own.intersection(allowed) or allowed
        found = [r for r in found if r.grammar.case in fitting]
    elif cases(found) & {"gent", "datv", "ablt"} or own.isdisjoint(("nomn", "accs")):
        # The noun may depend on the adjective, or neither on the other: "повний води",
        # "голому сорочка".
        plural = {(case, gender == "plur") for case, gender in cells(modifier.modifiers)}
        found = [r for r in found if (r.grammar.case, r.grammar.gender == "plur") in plural]
    return sorted(found, key=lambda r: r.grammar.case not in own)


def subject_verb(passage: Passage) -> Iterator[Finding]:
    for start, before in enumerate(["", *passage.words][:-2]):
        if before not in CLAUSE_OPENERS:
            continue
        subject = word_at(passage, start)
        head = start if "nomn" in cases(subject.pronouns) else find_head(passage, start)
        if head is None:
            continue
        index = head + 1
        while index - head <= _MAX_BETWEEN and is_adverb(passage.word(index)):
            index += 1
        if form := agreeing_form(passage, head, index):
            yield from rewrite(passage, {index: form}, start, index)


def is_adverb(word: str) -> bool:
    return word in BEFORE_VERB or any(r.grammar.pos == "ADVB" for r in readings(word))


def agreeing_form(passage: Passage, head: int, index: int) -> str | None:
    """The form that the verb at `index` needs for the subject at `head`, if it has another."""
    subject, verb = word_at(passage, head), word_at(passage, index)
    found = subject.pronouns or subject.nouns
    nominative = [r for r in found if r.grammar.case == "nomn"]
    finite = all(r.grammar.slot and "impr" not in r.grammar.grammemes for r in verb.verbs)
    if not nominative or not verb.verbs or not finite or verb.other or verb.nouns:
        return None
    person = _PERSONS.get(passage.words[head], "3per")
    pairs = [(s, v) for s in nominative for v in verb.verbs]
    if any(_agrees(s, person, v.grammar, lenient=True) for s, v in pairs):
        return None
    reading = verb.verbs[0]
    # The verb's own "я" or "ти" may be left out: "Різдво хочу провести вдома".
    if not subject.pronouns and any(r.grammar.person in ("1per", "2per") for r in verb.verbs):
        return None
    if nominative[0].lemma in _COLLECTIVE and reading.grammar.gender == "plur":
        return None
    if cases(found) - {"nomn", "voct"}:
        is_impersonal = reading.grammar.slot.endswith(("neut", "3per.sing"))
        if is_impersonal or "gent" in cases(found) or not _INTRANSITIVE.search(reading.lemma):
            return None
    if not subject.pronouns and _has_other_subject(passage, index, reading.grammar):
        return None
    tense = reading.grammar.slot.partition(".")[0]
    forms = [
        form
        for form, grammar in paradigm(reading)
        if grammar.slot.startswith(tense) and _agrees(nominative[0], person, grammar, lenient=False)
    ]
    # "Я" and "ти" do not tell the gender.
    if tense == "past" and passage.words[head] in ("я", "ти"):
        return None
    same_suffix = [form for form in forms if form[-2:] == passage.words[index][-2:]]
    return next(iter(same_suffix or sorted(forms, key=lambda form: form.endswith("м"))), None)


def _agrees(subject: Reading, person: str, verb: Grammar, *, lenient: bool) -> bool:
    gender, grammemes = subject.grammar.gender, subject.grammar.grammemes
    if (gender == "plur") != (verb.gender == "plur"):
        return False
    if verb.person:
        return verb.person == person
    # A masculine title may name a woman: "лікар сказала".
    is_title = subject.grammar.pos == "NOUN" and "anim" in grammemes and "Name" not in grammemes
    may_be_woman = lenient and is_title and (gender, verb.gender) == ("masc", "femn")
    return not gender or gender == verb.gender or may_be_woman


def _has_other_subject(passage: Passage, index: int, verb: Grammar) -> bool:
    for following in range(index + 1, index + _REACH):
        if passage.word(following) in PREPOSITION_CASES or not passage.word(following).isalpha():
            break
        word = word_at(passage, following)
        subjects = [r for r in word.nouns + word.pronouns if r.grammar.case == "nomn"]
        person = _PERSONS.get(passage.word(following), "3per")
        if any(_agrees(subject, person, verb, lenient=True) for subject in subjects):
            return True
    return False
