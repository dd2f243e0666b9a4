"""English, as the pipeline sees it."""

from pathlib import Path

from gec_grpc.languages.en import morphology, words
from gec_grpc.languages.en.caution import is_safe, meaning_change
from gec_grpc.languages.en.checks import CHECKS
from gec_grpc.languages.en.classification import ERROR_TYPES, classify
from gec_grpc.languages.en.detection import claim, identify
from gec_grpc.languages.en.dictionary import is_spelled
from gec_grpc.languages.en.mistakes import mistakes
from gec_grpc.languages.en.typos import TYPOS
from gec_grpc.languages.language import Language
from gec_grpc.languages.lexicon import Lexicon


def _word_keys(word: str) -> set[str]:
    stem = word.removesuffix("'s")
    return {
        word,
        stem,
        stem.removesuffix("s"),
        morphology.regular_form(stem, "s"),
        *morphology.lemmas(stem),
    }


def _pair_forms(old: str, new: str) -> dict[str, str]:
    forms = morphology.inflections(new)
    return {
        form: forms[slot] for slot, form in morphology.inflections(old).items() if slot in forms
    }


ENGLISH = Language(
    code="en",
    names={"en": "English", "en-US": "English (US)", "en-GB": "English (GB)"},
    lexicon=Lexicon(
        lemmas=morphology.lemmas,
        inflections=morphology.inflections,
        describe=morphology.describe,
        is_spelled=is_spelled,
        droppable=words.ARTICLES | words.PREPOSITIONS | words.BE | {"more", "it", "they"},
    ),
    typos=TYPOS,
    mistakes=mistakes,
    sentence_rules="en_two",
    rule_files=tuple(sorted(Path(__file__).with_name("rules").glob("*.toml"))),
    checks=CHECKS,
    regional_rules={"us": "en.spelling.american", "gb": "en.spelling.british"},
    pair_forms=_pair_forms,
    classify=classify,
    error_types=ERROR_TYPES,
    is_safe=is_safe,
    meaning_change=meaning_change,
    word_keys=_word_keys,
    claim=claim,
    identify=identify,
)
