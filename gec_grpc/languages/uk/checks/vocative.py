"""The vocative case in forms of address."""

from collections.abc import Iterator
from itertools import pairwise

from gec_grpc.languages.uk.morphology import Reading, readings
from gec_grpc.languages.uk.syntax import cases, inflect, rewrite, word_at
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

_GREETINGS = frozenset(
    {"привіт", "вітаю", "вітаємо", "дякую", "дякуємо", "спасибі", "добридень", "бувай", "прощавай"}
)
_TIMES_OF_DAY = frozenset({"день", "дня", "ранок", "ранку", "вечір", "вечора"})
_POLITE = frozenset({"шановний", "шановна", "вельмишановний", "дорогий", "дорога", "любий", "люба"})
_YOU = frozenset({"ти", "тебе", "тобі", "ви", "вас", "вам"})
# Interjections that are nouns too. The dictionary has only the nouns.
_CALLS = frozenset({"гей", "чорт", "біс", "караул"})
_BEFORE = frozenset({"", ",", "—", "-", "–", "«", '"'})
_AFTER = frozenset({"", ",", "!", ".", "?"})
_PEOPLE = frozenset({"Patr", "Name", "anim"})
_MAX_WORDS = 4


def vocative(passage: Passage) -> Iterator[Finding]:
    for start, (before, word) in enumerate(pairwise(["", *passage.words])):
        if (before not in _BEFORE and word != "пане") or word in _CALLS:
            continue
        first = start + (word in _POLITE and start == 0)
        first += passage.word(first) in ("пане", "пані")
        ends = (passage.word(first + size + 1) for size in range(_MAX_WORDS))
        if passage.word(first - 1) != "пане" and _AFTER.isdisjoint(ends):
            continue
        end = first
        while end - first < _MAX_WORDS and _person(passage, end):
            end += 1
        if end > first and _is_address(passage, start, first, end):
            forms = {i: _in_vocative(passage, i) for i in range(first, end)}
            if passage.word(first - 1) == "пані":  # "пані директор" is right
                forms = {i: form for i, form in forms.items() if passage.tokens[i].text.istitle()}
            if _is_only(passage, first, "Name", "femn"):
                # A woman's surname that looks masculine does not decline.
                forms = {i: form for i, form in forms.items() if not _is_only(passage, i, "masc")}
            yield from rewrite(passage, forms, start, end - 1)


def _person(passage: Passage, index: int) -> list[Reading]:
    """Singular readings, in the nominative or the vocative, of a word that names a person."""
    own = readings(passage.word(index))
    if all(_PEOPLE.isdisjoint(reading.grammar.grammemes) for reading in own):
        return []
    word = word_at(passage, index)
    found = [r for r in own if "Patr" in r.grammar.grammemes]
    found = found or [r for r in word.nouns if "Name" in r.grammar.grammemes and not word.other]
    found = found or [r for r in word.nouns if word.is_noun and "anim" in r.grammar.grammemes]
    return [r for r in found if r.grammar.case in ("nomn", "voct") and r.grammar.gender != "plur"]


def _is_only(passage: Passage, index: int, *grammemes: str) -> bool:
    return all(r.grammar.grammemes.issuperset(grammemes) for r in _person(passage, index))


def _in_vocative(passage: Passage, index: int) -> str | None:
    found = _person(passage, index)
    # "Петро" is a man's name far more often than a call to a Петра; "Іванко" may be either.
    if not passage.words[index].endswith("ко"):
        found = [r for r in found if {"Name", "masc"} <= r.grammar.grammemes] or found
    return passage.words[index] if "voct" in cases(found) else inflect(found[0], "voct", "")


def _is_address(passage: Passage, start: int, first: int, end: int) -> bool:
    after = passage.word(end)
    if passage.word(first - 1) == "пане":
        return True
    if after not in _AFTER:
        return False
    if start == 0 and passage.words[0] in _POLITE and first > 0:
        return after in (",", "!") and passage.word(end + 1) not in ("який", "яка", "що")
    if passage.word(start - 1) != ",":
        opens = start <= 1 and after == ","
        return opens and _speaks_to_someone(passage, end + 1)
    before = passage.word(start - 2)
    greets = before in _TIMES_OF_DAY and passage.word(start - 3).startswith("добр")
    if greets or passage.word(start - 2 - (before in _YOU)) in _GREETINGS:
        return True
    return start == 2 and "impr" in _moods(passage, 0)  # "Слухай, Олег, ..."


def _moods(passage: Passage, index: int) -> set[str]:
    return {r.grammar.slot.partition(".")[0] for r in word_at(passage, index).verbs}


def _speaks_to_someone(passage: Passage, index: int) -> bool:
    index += passage.word(index) in ("не", "чи", "а", "як", "де", "чому", "куди")
    if passage.word(index) in _YOU | _GREETINGS:
        return True
    # "Оксана, бачите, не прийшла" speaks of her.
    verbs = word_at(passage, index).verbs
    is_aside = passage.word(index + 1) == "," and "impr" not in _moods(passage, index)
    return not is_aside and any(r.grammar.person == "2per" for r in verbs) and len(verbs) < 3
