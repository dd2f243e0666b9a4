"""The tag codec: from a corrected sentence to tags, and from a tag back to text.

Each token has a word tag. Each gap, from before the first token to after the last, has a gap
tag: the tokens to insert there, separated by spaces.
"""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.text.alignment import Change, adjacent_runs, align, with_swaps
from gec_grpc.text.tokens import capitalize, is_word, match_case

KEEP = "keep"
UNFIXABLE = "unfixable"
DELETE = "delete"
# These two leave the new word open: to the inflection head, and to the speller.
INFLECT = "inflect"
RESPELL = "respell"
JOINERS = {"join": "", "hyphenate": "-"}
SWAP = "swap"
# These also take the next token.
PAIR_TAGS = frozenset({*JOINERS, SWAP})
# What a word tag may say before its colon.
KINDS = frozenset({KEEP, UNFIXABLE, DELETE, INFLECT, RESPELL, *PAIR_TAGS}).union(
    ("lower", "capitalize", "unhyphenate", "start", "end", "replace")
)
QUOTES = frozenset("\"'«»“”„‘’‹›")
# What the detection head says of a token.
RIGHT, FIXABLE, NO_FIX = range(3)
_MAX_ENDING = 3
_MAX_SLIPS = 2


class Tags(NamedTuple):
    words: list[str]
    gaps: list[str]
    # For each token to inflect, every slot of its paradigm that holds the right form.
    slots: dict[int, list[str]]
    detections: list[int]


def encode(
    source: Sequence[str],
    target: Sequence[str],
    lexicon: Lexicon,
    known: Container[str] | None = None,
) -> Tags:
    """The tags that turn `source` into `target`, with word tags from those `known`."""
    words = [KEEP] * len(source)
    inserted: list[list[str]] = [[] for _ in range(len(source) + 1)]
    slots = {}
    changes = with_swaps(align(source, target), source)
    for start, end, tokens in changes:
        if start == end:
            inserted[start] += tokens
        elif QUOTES.intersection((*source[start:end], *tokens)):
            words[start] = UNFIXABLE
        else:
            fitting = _fitting_tags(source[start:end], " ".join(tokens), lexicon)
            words[start] = next((t for t in fitting if known is None or t in known), UNFIXABLE)
            if words[start] == INFLECT:
                slots[start] = slots_between(source[start].lower(), tokens[0].lower(), lexicon)
    gaps = [UNFIXABLE if QUOTES.intersection(gap) else " ".join(gap) or KEEP for gap in inserted]
    return Tags(words, gaps, slots, _detections(source, changes, words))


def slots_between(old: str, new: str, lexicon: Lexicon) -> list[str]:
    """The slots in which the lower-case word `old` takes the form `new`."""
    return [slot for slot, form in lexicon.inflections(old).items() if form == new]


def is_slip(old: str, new: str) -> bool:
    return len(new) > 2 and old[0].isalpha() and OSA.distance(old, new) <= _MAX_SLIPS


def _fitting_tags(tokens: Sequence[str], new: str, lexicon: Lexicon) -> Iterator[str]:
    """The most general first."""
    if len(tokens) > 1:
        if len(tokens) == 2:
            yield from (
                t for t in sorted(PAIR_TAGS) if realize(t, tokens[0], tokens[1], lexicon) == new
            )
        return
    (old,) = tokens
    before, after = old.lower(), new.lower()
    candidates = [DELETE, "lower", "capitalize", "unhyphenate"]
    candidates += [f"start:{first}>{second}" for first, second in lexicon.alternations]
    yield from (tag for tag in candidates if realize(tag, old, "", lexicon) == new)
    if not new or match_case(after, old) != new:
        return
    if len(before) > 1 and slots_between(before, after, lexicon):
        yield INFLECT
    stem = Prefix.similarity(before, after)
    if stem >= 3 and max(len(before), len(after)) - stem <= _MAX_ENDING:
        yield f"end:{before[stem:]}>{after[stem:]}"
    if is_word(old) == is_word(new):
        yield f"replace:{after}"
    if is_slip(before, after):
        yield RESPELL


def _detections(
    source: Sequence[str], changes: Sequence[Change], words: Sequence[str]
) -> list[int]:
    """Tags cannot mend half of a rewrite, so a run of changes has no fix if any word has none."""
    detections = [RIGHT] * len(source)
    for run in adjacent_runs(changes):
        start, end = run[0].start, run[-1].end
        is_rewrite = any(
            words[c.start] == UNFIXABLE and is_word(source[c.start]) for c in run if c.start < c.end
        )
        detections[start:end] = [NO_FIX if is_rewrite else FIXABLE] * (end - start)
    return detections


def realize(tag: str, token: str, following: str, lexicon: Lexicon) -> str | None:
    """The text that a word tag gives, or None where it does not fit the token."""
    kind, _, argument = tag.partition(":")
    old, _, new = argument.partition(">")
    lower = token.lower()
    result = None
    if kind == DELETE:
        result = ""
    elif kind == "lower":
        result = lower
    elif kind == "capitalize":
        result = capitalize(token)
    elif kind == "unhyphenate" and is_word(token):
        result = token.replace("-", " ")
    elif kind in JOINERS and following and is_word(token) and is_word(following):
        result = token + JOINERS[kind] + following
    elif kind == SWAP and token.islower() and following.islower():
        result = f"{following} {token}"
    elif kind == "start" and lower.startswith(old):
        result = match_case(new + lower[len(old) :], token)
    elif kind == "end" and lower.endswith(old) and is_word(token):
        result = token[: len(token) - len(old)] + (new.upper() if token.isupper() else new)
    elif kind == "inflect" and (form := lexicon.inflections(lower).get(argument)):
        result = match_case(form, token)
    elif kind == "replace" and is_word(argument) == is_word(token):
        result = match_case(argument, token)
    return None if result == token else result
