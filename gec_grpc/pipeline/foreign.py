"""Finds quotations and phrases in another language, inside a passage."""

import re

from gec_grpc.api import Skipped
from gec_grpc.languages.language import Language
from gec_grpc.text.edits import spans_within
from gec_grpc.text.sentences import Passage

ALL_STAGES = "all"
_NO_MODEL = "there is no model for"
_QUOTED_OR_LATIN = re.compile(
    r"""(?<=[«“„"])(?P<quoted>[^\W\d][^«»“”„"]*)(?=[»”“"])"""
    r"|(?<![\w'])[A-Za-zÀ-ž][A-Za-zÀ-ž']*(?:[ ,;:-]{1,3}[A-Za-zÀ-ž][A-Za-zÀ-ž']*){3,}(?!\w)"
)
_MIN_WORDS = 2


def skip_foreign(start: int, end: int, code: str) -> Skipped:
    return Skipped(start, end, ALL_STAGES, f"another language: {code}")


def skip_missing(end: int, stage: str, code: str) -> Skipped:
    return Skipped(0, end, stage, f"{_NO_MODEL} {code}")


def is_shortfall(stage: str, reason: str) -> bool:
    """Whether a range was skipped for some other reason than its language."""
    return stage != ALL_STAGES and not reason.startswith(_NO_MODEL)


def find_foreign(passage: Passage, language: Language) -> list[Skipped]:
    found = []
    for match in _QUOTED_OR_LATIN.finditer(passage.text):
        if not match["quoted"] and language.claim(match[0]):
            continue
        # Names, such as "Visual Studio Code", have no language.
        if sum(word.islower() or word.isupper() for word in match[0].split()) >= _MIN_WORDS:
            code = language.identify(
                Passage(match[0], spans_within(passage.protected, *match.span()))
            )
            if code != language.code:
                found.append(skip_foreign(*match.span(), code))
    return found
