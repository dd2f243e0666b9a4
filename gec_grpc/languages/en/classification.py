"""Names the rule that a model's edit falls under, much as ERRANT would name its type."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA, Prefix

from gec_grpc.languages.en import words
from gec_grpc.languages.en.dictionary import is_spelled
from gec_grpc.languages.en.morphology import (
    NOUN,
    VERB,
    irregular_forms,
    likeliest,
    paradigms,
    slots_of,
)

# ERRANT's name for each rule.
ERROR_TYPES = {
    "en.article": "DET",
    "en.preposition": "PREP",
    "en.pronoun": "PRON",
    "en.conjunction": "CONJ",
    "en.noun.number": "NOUN:NUM",
    "en.noun.possessive": "NOUN:POSS",
    "en.verb.agreement": "VERB:SVA",
    "en.verb.form": "VERB:FORM",
    "en.verb.tense": "VERB:TENSE",
    "en.verb.choice": "VERB",
    "en.irregular": "INFL",
    "en.word_form": "MORPH",
    "en.word_order": "WO",
    "en.grammar.word": "OTHER",
    "en.spelling.typo": "SPELL",
    "en.apostrophe": "ORTH",
    "en.capital": "ORTH",
    "en.spelling.word_break": "ORTH",
    "en.hyphenation": "PUNCT",
    "en.comma.missing": "PUNCT",
    "en.comma.extra": "PUNCT",
    "en.punctuation": "PUNCT",
}
_CLOSED_CLASSES = (
    ("en.article", words.DETERMINERS - {"that"}),
    ("en.preposition", words.PREPOSITIONS),
    ("en.pronoun", words.PRONOUNS),
    ("en.conjunction", words.CONJUNCTIONS),
)
_COMMAS = {("", ","): "en.comma.missing", (",", ""): "en.comma.extra"}
_UNBROKEN = str.maketrans("", "", " -")
_WORD = re.compile(r"[\w']+")
_LETTER = re.compile(r"\w")
_SAME_ROOT = 4
_LONGEST_EDIT = 200


def classify(old: str, new: str, before: str, after: str) -> str:
    old, new = old.strip(), new.strip()
    if not _LETTER.search(old + new):
        return _COMMAS.get((old, new), "en.punctuation")
    previous = "".join(_WORD.findall(before[-30:].lower())[-1:])
    following = "".join(_WORD.findall(after[:30].lower())[:1])
    return _word_rule(old[:_LONGEST_EDIT], new[:_LONGEST_EDIT], previous, following)


# Each round of the tagger asks about most of the same edits.
@lru_cache(maxsize=2_000)
def _word_rule(old: str, new: str, previous: str, following: str) -> str:
    if old.lower() == new.lower():
        return "en.capital"
    old, new = old.lower(), new.lower()
    if old.translate(_UNBROKEN) == new.translate(_UNBROKEN):
        return "en.hyphenation" if "-" in old + new else "en.spelling.word_break"
    taken, given = _WORD.findall(old), _WORD.findall(new)
    if sorted(taken) == sorted(given):
        return "en.punctuation" if taken == given else "en.word_order"
    if len(taken) == len(given) == 1 and (rule := _form_rule(taken[0], given[0], previous)):
        return rule
    changed = {*taken, *given}
    ahead = likeliest(following, "to")
    if "to" in changed and len(changed) == 1 and ahead and "VB" in slots_of(following, ahead):
        return "en.verb.form"
    if rule := next((rule for rule, members in _CLOSED_CLASSES if changed <= members), None):
        return rule
    if changed <= words.AUXILIARIES and ahead and ahead.part == VERB:
        return "en.verb.tense"
    verbs = [one for word in changed - {"to"} if (one := likeliest(word, previous))]
    if len(verbs) == len(changed - {"to"}) and all(one.part == VERB for one in verbs):
        is_one_verb = len({one.lemma for one in verbs}) == 1 and taken and given
        return "en.verb.form" if is_one_verb else "en.verb.choice"
    return "en.grammar.word"


def _form_rule(old: str, new: str, previous: str) -> str | None:
    if old.replace("'", "") == new.replace("'", "") or old + "'s" == new or new + "'s" == old:
        is_noun = any(one.part == NOUN for one in paradigms(re.sub("'?s?'?$", "", new)))
        return "en.noun.possessive" if is_noun else "en.apostrophe"
    if new in irregular_forms(old):
        return "en.irregular"
    if not is_spelled(old):
        return "en.spelling.typo" if OSA.normalized_similarity(old, new) >= 0.5 else None
    if old.endswith("n't") and new.endswith("n't"):
        old, new = old[:-3], new[:-3]
    shared = [one for one in paradigms(new) if one in paradigms(old)]
    if not shared:
        return "en.word_form" if Prefix.similarity(old, new) >= _SAME_ROOT else None
    guess = likeliest(new, previous)
    paradigm = next((one for one in shared if one == guess), shared[0])
    if paradigm.part != VERB:
        return "en.noun.number" if paradigm.part == NOUN else "en.word_form"
    slots = {*slots_of(old, paradigm), *slots_of(new, paradigm)}
    if previous in words.AUXILIARIES or previous in ("to", "not") or "VBG" in slots:
        return "en.verb.form"
    if slots <= {"VB", "VBP", "VBP1", "VBZ"} or slots == {"VBD", "VBDP"}:
        return "en.verb.agreement"
    return "en.verb.form" if "VBN" in slots and "VBD" not in slots else "en.verb.tense"
