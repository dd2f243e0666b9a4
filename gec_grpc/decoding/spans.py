"""Which tokens a decoder is shown as a span, and which changes to them belong together."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.text.alignment import Change, align
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import MARKS, Span, is_word, token_range

# A decoder's list of the phrases that people often reword, in lemmas.
PHRASES_FILE = "phrases.txt"
MAX_PHRASE_WORDS = 3
_MAX_SPAN_TOKENS = 4


def is_editable(token: str) -> bool:
    """Numbers, quotes, brackets, symbols and protected text are the writer's own."""
    return token in MARKS or (is_word(token) and not any(map(str.isdigit, token)))


def highlights(passage: Passage, concerns: Iterable[Span]) -> list[Span]:
    """Runs of words, as ranges of tokens, that cover these ranges of characters. Marks and gaps
    are left to the tagger, which has tags for them."""
    ranges = {token_range(passage.tokens, *concern) for concern in concerns}
    spans: list[Span] = []
    for first, last in sorted(span for span in ranges if holds_words(passage, span)):
        start, end = spans[-1] if spans else (0, -1)
        if first < end or (first == end and last <= start + _MAX_SPAN_TOKENS):
            spans[-1] = start, max(end, last)
        else:
            spans.append((first, last))
    return spans


def holds_words(passage: Passage, span: Span) -> bool:
    words = passage.words[span[0] : span[1]]
    return bool(words) and all(is_word(word) and is_editable(word) for word in words)


def lemma_phrases(passage: Passage, lexicon: Lexicon) -> Iterator[tuple[str, Span]]:
    """Each short run of words in lemmas, with its range of tokens."""
    lemmas = [
        min(lexicon.lemmas(word), default=word) if word[0].isalpha() else ""
        for word in passage.words
    ]
    for first in range(len(lemmas)):
        for last in range(first + 1, min(first + MAX_PHRASE_WORDS, len(lemmas)) + 1):
            if not lemmas[last - 1]:
                break
            yield " ".join(lemmas[first:last]), (first, last)


def find_phrases(passage: Passage, phrases: Container[str], lexicon: Lexicon) -> list[Span]:
    """Their ranges of characters."""
    found = (span for phrase, span in lemma_phrases(passage, lexicon) if phrase in phrases)
    return [(passage.tokens[first].start, passage.tokens[last - 1].end) for first, last in found]


def rewrites(source: Sequence[str], target: Sequence[str]) -> list[Change]:
    """The changes, with those that are worse than useless apart as one: neighbouring words, and
    the two ends of a move."""
    changes = align(source, target)
    olds = [{w.lower() for w in source[c.start : c.end] if is_word(w)} for c in changes]
    news = [{w.lower() for w in c.tokens if is_word(w)} for c in changes]
    groups = list(range(len(changes)))
    for right, change in enumerate(changes):
        for left in range(right):
            are_words = (olds[left] or news[left]) and (olds[right] or news[right])
            is_move = any(
                (olds[a] - news[a]) & (news[b] - olds[b]) for a, b in ((left, right), (right, left))
            )
            if is_move or (
                changes[left].end == change.start
                and (are_words or changes[left].start == change.end)
            ):
                groups[left : right + 1] = [groups[left]] * (right + 1 - left)
    runs = ([changes[i] for i in run] for _, run in groupby(range(len(groups)), groups.__getitem__))
    return [merged(source, run, (run[0].start, run[-1].end)) for run in runs]


def merged(source: Sequence[str], changes: Iterable[Change], span: Span) -> Change:
    """One change of all of `span`, which holds these sorted changes."""
    tokens, position = list[str](), span[0]
    for start, end, new in changes:
        tokens += (*source[position:start], *new)
        position = end
    return Change(*span, (*tokens, *source[position : span[1]]))
