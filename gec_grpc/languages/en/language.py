"""English has no speller, rules or morphology, so only a decoder can correct it."""

import re
import threading
from functools import cache, lru_cache
from pathlib import Path

from hunspell import Hunspell

from gec_grpc.languages.identifier import guess_language
from gec_grpc.languages.language import Language
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.text.sentences import Passage

_WORD = re.compile(r"\w+(?:'\w+)?")
_NEGATION = re.compile(r"\b(?:no|not|never|nor|neither|none|nothing|nobody|cannot)\b|n't\b")
_NUMERAL = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|[mb]illion|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)(?:teen|ty))\b"
)
_dictionary = cache(Hunspell)
_lock = threading.Lock()


@lru_cache(maxsize=50_000)
def _is_spelled(word: str) -> bool:
    with _lock:
        return word.isascii() and bool(_dictionary().spell(word))


def _identify(passage: Passage) -> str:
    words = [word for word in passage.words if word[0].isalpha()]
    is_known = 2 * sum(_is_spelled(word.title()) for word in words) >= len(words)
    return "en" if is_known else guess_language(" ".join(words))


def _classify(old: str, new: str) -> str:
    before, after = _WORD.findall(old), _WORD.findall(new)
    if before == after:
        return "en.punctuation"
    is_spelling = old.lower() == new.lower() or not all(map(_is_spelled, before))
    return "en.spelling" if is_spelling else "en.grammar.word"


def _meaning_change(old: str, new: str, is_name: bool) -> str | None:
    names = [word.lower() for word in _WORD.findall(old) if is_name and word.istitle()]
    old, new = old.lower(), new.lower()
    if len(_NEGATION.findall(old)) != len(_NEGATION.findall(new)):
        return "polarity"
    if _NUMERAL.findall(old) != _NUMERAL.findall(new):
        return "number"
    return None if all(name in new for name in names) else "name"


ENGLISH = Language(
    code="en",
    lexicon=Lexicon(lambda _: (), lambda _: {}, lambda _: ([], []), _is_spelled, ()),
    sentence_rules="en_two",
    rule_files=tuple(sorted(Path(__file__).with_name("rules").glob("*.toml"))),
    classify=_classify,
    meaning_change=_meaning_change,
    identify=_identify,
)
