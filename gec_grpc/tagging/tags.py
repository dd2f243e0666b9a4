"""The tag codec: from a corrected sentence to tags, and from a tag back to text.

Each token has a word tag. Each gap, from before the first token to after the last, has a gap
tag: the tokens to insert there, separated by spaces.
"""

from collections.abc import Sequence

from rapidfuzz.distance import Prefix

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.text.alignment import align
from gec_grpc.text.tokens import capitalize, is_word, match_case

KEEP = "keep"
UNFIXABLE = "unfixable"
DELETE = "delete"
# These two also take the next token.
JOINERS = {"join": "", "hyphenate": "-"}
QUOTES = frozenset("\"'«»“”„‘’‹›")
_MAX_ENDING = 3


def encode(
    source: Sequence[str], target: Sequence[str], lexicon: Lexicon
) -> tuple[list[str], list[str]]:
    """The word tags and the gap tags that turn `source` into `target`."""
    words = [KEEP] * len(source)
    inserted: list[list[str]] = [[] for _ in range(len(source) + 1)]
    for start, end, tokens in align(source, target):
        if start == end:
            inserted[start] += tokens
        elif QUOTES.intersection((*source[start:end], *tokens)):
            words[start] = UNFIXABLE
        elif end - start == 1:
            words[start] = _word_tag(source[start], " ".join(tokens), lexicon)
        else:
            joined = {glue.join(source[start:end]): tag for tag, glue in JOINERS.items()}
            words[start] = joined.get(tokens[0], UNFIXABLE) if end - start == 2 else UNFIXABLE
    gaps = [UNFIXABLE if QUOTES.intersection(gap) else " ".join(gap) or KEEP for gap in inserted]
    return words, gaps


def _word_tag(old: str, new: str, lexicon: Lexicon) -> str:
    if not new:
        return DELETE
    before, after = old.lower(), new.lower()
    candidates = ["lower", "capitalize", "unhyphenate"]
    if is_word(old) and before != after:
        candidates += [f"start:{first}>{second}" for first, second in lexicon.alternations]
        if len(before) > 1:
            forms = lexicon.inflections(before)
            candidates += [f"inflect:{slot}" for slot, form in forms.items() if form == after]
        stem = Prefix.similarity(before, after)
        if stem >= 3 and max(len(before), len(after)) - stem <= _MAX_ENDING:
            candidates.append(f"end:{before[stem:]}>{after[stem:]}")
    candidates.append(f"replace:{after}")
    return next((tag for tag in candidates if realize(tag, old, "", lexicon) == new), UNFIXABLE)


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
    elif kind == "start" and lower.startswith(old):
        result = match_case(new + lower[len(old) :], token)
    elif kind == "end" and lower.endswith(old) and is_word(token):
        result = token[: len(token) - len(old)] + (new.upper() if token.isupper() else new)
    elif kind == "inflect" and (form := lexicon.inflections(lower).get(argument)):
        result = match_case(form, token)
    elif kind == "replace" and is_word(argument) == is_word(token):
        result = match_case(argument, token)
    return None if result == token else result
