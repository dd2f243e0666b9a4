"""Names the rule that a model's edit falls under."""

import re

from gec_grpc.languages.uk.morphology import lemmas, readings

_ALTERNATING = {
    "uk.euphony.i_y": {"і", "й", "та"},
    "uk.euphony.z_iz": {"з", "із", "зі", "зо"},
    "uk.euphony.other": {"б", "би", "ж", "же"},
}
_MARK_RULES = {("", ","): "uk.comma.missing", (",", ""): "uk.comma.extra"}
_MARK_RULES |= {("-", "—"): "uk.typography.dash", ("--", "—"): "uk.typography.dash"}
_MARK_RULES |= {("–", "—"): "uk.typography.en_dash"}


def classify(old: str, new: str) -> str:
    old, new = old.strip(), new.strip()
    if not re.search(r"\w", old + new):
        other = "uk.punctuation.dash" if "—" in old + new else "uk.punctuation.other"
        return _MARK_RULES.get((old, new), other)
    old, new = old.lower(), new.lower()
    if old == new:
        return "uk.capital"
    if not old or not new:
        return "uk.grammar.word"
    if re.sub("[ -]", "", old) == re.sub("[ -]", "", new):
        return "uk.hyphenation" if "-" in old + new else "uk.spelling.word_break"
    if " " in old:
        return _phrase_rule(old.split(), new.split())
    return _sound_rule(old, new) or _form_rule(old, new)


def _phrase_rule(old: list[str], new: list[str]) -> str:
    """Several words fall under the rule of the first change, unless one became another word."""
    rules = [classify(a, b) for a, b in zip(old, new, strict=False) if a != b]
    is_rewrite = len(old) != len(new) or not rules or "uk.grammar.word" in rules
    return "uk.grammar.word" if is_rewrite else rules[0]


def _sound_rule(old: str, new: str) -> str | None:
    if old[1:] == new[1:] and {old[0], new[0]} == {"у", "в"}:
        return "uk.euphony.u_v"
    if old[1:] == new[1:] and {old[0], new[0]} == {"і", "й"}:
        return "uk.euphony.i_y"
    if old[:-1] == new[:-1] and {old[-2:], new[-2:]} == {"ся", "сь"}:
        return "uk.euphony.other"
    if old.replace("проек", "проєк") == new:
        return "uk.orthography_2019.word"
    return next((rule for rule, words in _ALTERNATING.items() if {old, new} <= words), None)


def _form_rule(old: str, new: str) -> str:
    forms = [reading.grammar for reading in readings(new) if reading.lemma in lemmas(old)]
    if not forms:
        return "uk.grammar.word" if readings(old) else "uk.spelling.typo"
    if all(form.case == "voct" for form in forms):
        return "uk.vocative"
    return "uk.grammar.verb_form" if forms[0].pos == "VERB" else "uk.grammar.word_form"
