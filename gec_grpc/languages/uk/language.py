"""Ukrainian, as the pipeline sees it."""

from pathlib import Path

from gec_grpc.languages.language import Language
from gec_grpc.languages.uk.caution import is_safe
from gec_grpc.languages.uk.checks import CHECKS, TREE_CHECKS
from gec_grpc.languages.uk.classification import classify
from gec_grpc.languages.uk.detection import claim, identify
from gec_grpc.languages.uk.lexicon import LEXICON
from gec_grpc.languages.uk.meaning import meaning_change
from gec_grpc.languages.uk.stems import pair_forms, word_keys
from gec_grpc.languages.uk.typos import TYPOS

UKRAINIAN = Language(
    code="uk",
    names={"uk-UA": "Ukrainian"},
    lexicon=LEXICON,
    typos=TYPOS,
    sentence_rules="uk_two",
    rule_files=tuple(sorted(Path(__file__).with_name("rules").glob("*.toml"))),
    checks=CHECKS,
    tree_checks=TREE_CHECKS,
    pair_forms=pair_forms,
    classify=lambda old, new, before, after: classify(old, new),
    is_safe=is_safe,
    meaning_change=meaning_change,
    word_keys=word_keys,
    claim=claim,
    identify=identify,
)
