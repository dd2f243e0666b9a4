"""What an account prefers, in a form that costs a request nothing."""

import re
from collections.abc import Iterable
from functools import cache, partial

from gec_grpc.pipeline.profiles import allowed_keys

# What was written and what was offered, in lower case.
MutingKey = tuple[str, str]
_WORD_START = re.compile(r"[\w']*")
_NEXT_WORD = re.compile(r"\W{0,3}[\w']*")
_LONGEST_WORD = 50


class Preferences:
    """`identity` names an account and a revision, so no two share a cached verdict."""

    def __init__(
        self,
        identity: str = "",
        words: Iterable[str] = (),
        disabled_rules: Iterable[str] = (),
        muted: Iterable[MutingKey] = (),
    ) -> None:
        self.identity = identity
        self.allowed = cache(partial(allowed_keys, tuple(words)))
        self.disabled_rules = frozenset(disabled_rules)
        self.muted = frozenset(muted)


NO_PREFERENCES = Preferences()


def muting_key(text: str, start: int, end: int, new: str) -> MutingKey:
    """Names an edit of normalised text by whole words. One that only adds, or that changes only
    marks, is named with the next word: a comma before "що" is not every comma."""
    old = text[start:end]
    is_inside = any(part[:1].isalnum() for part in (old, new))
    before = text[max(start - _LONGEST_WORD, 0) : start][::-1] if is_inside else ""
    head = _matched(_WORD_START, before)[::-1]
    has_letters = any(map(str.isalnum, head + old))
    tail = _matched(_WORD_START if has_letters else _NEXT_WORD, text[end : end + _LONGEST_WORD])
    return (head + old + tail).lower(), (head + new + tail).lower()


def _matched(pattern: re.Pattern[str], text: str) -> str:
    return match[0] if (match := pattern.match(text)) else ""
