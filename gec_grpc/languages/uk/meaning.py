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


def keeps_meaning(old: str, new: str, is_name: bool) -> bool:
    old, new = old.lower(), new.lower()
    if re.sub(r"[\s'-]", "", old) == re.sub(r"[\s'-]", "", new):
        return True
    if old[1:] == new[1:] and _FIXED_ONSET.match(old):
        return False
    # A verb in the first or second person often stands without its pronoun.
    if "3per" not in (persons := _persons(old)) and persons and persons.isdisjoint(_persons(new)):
        return False
    words = _WORD.findall(old)
    # A misspelt word has no meaning to keep, whatever it starts with.
    if not is_name and len(words) == 1 and not is_spelled(words[0]):
        return len(_NEGATION.findall(old)) <= len(_NEGATION.findall(new))
    if len(_NEGATION.findall(old)) != len(_NEGATION.findall(new)):
        return False
    kept = [w for w in words if is_name or any(r.grammar.pos == "NUMR" for r in readings(w))]
    return all(_lemmas_of(word) & _lemmas_of(new) for word in kept)
