"""The rules that need more than a pattern. Rule files name them in `check` or `tree_check`."""

from gec_grpc.languages.language import Check, TreeCheck
from gec_grpc.languages.uk.checks import (
    agreement,
    commas,
    dates,
    dependencies,
    government,
    imperative,
    numerals,
    vocative,
    words,
)

CHECKS: dict[str, Check] = {
    "adjective_noun": agreement.adjective_noun,
    "subject_verb": agreement.subject_verb,
    "after_preposition": government.after_preposition,
    "after_derived_preposition": government.after_derived_preposition,
    "after_verb": government.after_verb,
    "numeral_noun": numerals.numeral_noun,
    "participle_phrase": commas.participle_phrase,
    "relative_clause": commas.relative_clause,
    "vocative": vocative.vocative,
    "let_us": imperative.let_us,
    "impossible_date": dates.impossible_date,
    "half": words.half,
    "negated_verb": words.negated_verb,
    "proper_name": words.proper_name,
    "po_adverb": words.po_adverb,
}
TREE_CHECKS: dict[str, TreeCheck] = {
    "subject_verb": dependencies.subject_verb,
    "modifier_noun": dependencies.modifier_noun,
    "preposition_noun": dependencies.preposition_noun,
    "clause_commas": dependencies.clause_commas,
}
