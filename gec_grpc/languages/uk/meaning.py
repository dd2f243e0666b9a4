"""What no edit may change: a number's value, a name's lemma, polarity, and who is meant."""

import re

from gec_grpc.languages.uk.dictionary import is_spelled
from gec_grpc.languages.uk.morphology import lemmas, readings

_WORD = re.compile(r"[^\W\d][\w']*")
_NEGATION = re.compile(r"\b(?:не(?![їю]\b)|ні(?![йм]\b)|ані\b)")
# With the other first letter, each of these is another word: вдача and удача.
_FIXED_ONSET = re.compile(r"[ву](?:прав(?!д)|дач|ряд|клад(?:|у|и|ів|ом|і)$|ступ(?:|у|и|ів|ом|і)$)")


def _lemmas_of(text: str) -> set[str]:
    return {lemma for word in _WORD.findall(text) for lemma in (word, *lemmas(word))}


def _persons(text: str) -> set[str]:
    return {r.grammar.person for r in readings(text) if r.grammar.pos == "VERB"} - {""}


def meaning_change(old: str, new: str, is_name: bool) -> str | None:
    old, new = old.lower(), new.lower()
    if re.sub(r"[\s'-]", "", old) == re.sub(r"[\s'-]", "", new):
        return None
    if old[1:] == new[1:] and _FIXED_ONSET.match(old):
        return "word"
    # A verb in the first or second person often stands without its pronoun.
    if "3per" not in (persons := _persons(old)) and persons and persons.isdisjoint(_persons(new)):
        return "person"
    words = _WORD.findall(old)
    negations = len(_NEGATION.findall(new)) - len(_NEGATION.findall(old))
    # A misspelt word has no meaning to keep, whatever it starts with.
    if not is_name and len(words) == 1 and not is_spelled(words[0]):
        return "polarity" if negations < 0 else None
    if negations:
        return "polarity"
    lost = [word for word in words if not _lemmas_of(word) & _lemmas_of(new)]
    gained = [word for word in _WORD.findall(new) if not _lemmas_of(word) & _lemmas_of(old)]
    if any(r.grammar.pos == "NUMR" for word in lost + gained for r in readings(word)):
        return "number"
    return "name" if is_name and lost else None
