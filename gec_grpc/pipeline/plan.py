"""Cuts a text into the passages that the stages check."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gec_grpc.api import Options
from gec_grpc.pipeline.request import Policy, protected_code_points
from gec_grpc.pipeline.routing import rank_policies
from gec_grpc.text.edits import merge_spans, spans_within
from gec_grpc.text.offsets import offset_table
from gec_grpc.text.protection import find_protected, widen_to_words
from gec_grpc.text.sentences import split_sentences
from gec_grpc.text.tokens import Span, count_tokens, tokenize
from gec_grpc.text.view import View, normalize

# The tagger learns from up to 128 positions. A longer sentence is checked in windows, each with
# some context that it does not edit; they are scheduled apart, so it holds up no other request.
_MAX_TOKENS = 96
_CONTEXT_TOKENS = 12
_CHARACTERS_PER_TOKEN = 5


class Task(NamedTuple):
    """A sentence or a window. It holds all that its result depends on, so it is the cache key."""

    text: str
    protected: tuple[Span, ...]
    # Edits that start here are this task's own.
    core: Span
    policy: Policy

    @property
    def length(self) -> int:
        """About how many positions the encoder sees."""
        return min(len(self.text) // _CHARACTERS_PER_TOKEN, 2 * _MAX_TOKENS) + 3


class PlannedSentence(NamedTuple):
    span: Span
    # Each task with the offset of its text in the view.
    tasks: list[tuple[int, Task]]


class Plan(NamedTuple):
    text: str
    options: Options
    # The likeliest for the whole text comes first.
    policies: Sequence[Policy]
    view: View
    offsets: Sequence[int]
    # The caller's protected spans, in code points of the original.
    protected: list[Span]
    sentences: list[PlannedSentence]


def make_plan(text: str, options: Options, policies: Sequence[Policy]) -> Plan:
    offsets = offset_table(text, options.offset_unit)
    asked = merge_spans(protected_code_points(options, offsets))
    view = normalize(text)
    found = find_protected(view.text)
    in_view = merge_spans(view.from_original(*span) for span in asked)
    protected = widen_to_words(view.text, found + in_view)
    ranked = rank_policies(policies, view.text, found)

    routes = {(0, len(view.text)): ranked[0]}

    def policy_of(start: int, end: int) -> Policy:
        if (start, end) not in routes:
            own = spans_within(found, start, end)
            routes[start, end] = rank_policies(ranked, view.text[start:end], own)[0]
        return routes[start, end]

    def rules_of(start: int, end: int) -> str:
        return policy_of(start, end).pipeline.language.sentence_rules

    sentences = []
    for start, end in split_sentences(view.text, found, rules_of):
        sentence, policy = view.text[start:end].replace("\n", " "), policy_of(start, end)
        own = spans_within(protected, start, end)
        tasks = [
            (
                start + first,
                Task(sentence[first:last], (*spans_within(own, first, last),), core, policy),
            )
            for first, last, core in _windows(sentence, own)
        ]
        sentences.append(PlannedSentence((start, end), tasks))
    return Plan(text, options, ranked, view, offsets, asked, sentences)


def _windows(sentence: str, protected: Sequence[Span]) -> Iterator[tuple[int, int, Span]]:
    """The start and the end of each window, and its core relative to its start."""
    # Counting is quicker, and each protected span cuts at most two tokens.
    may_be_long = len(sentence) > _MAX_TOKENS < count_tokens(sentence) + 2 * len(protected)
    tokens = tokenize(sentence, protected) if may_be_long else []
    if len(tokens) <= _MAX_TOKENS:
        yield 0, len(sentence), (0, len(sentence) + 1)
        return
    step = _MAX_TOKENS - 2 * _CONTEXT_TOKENS
    for index in range(0, len(tokens), step):
        first = tokens[max(index - _CONTEXT_TOKENS, 0)].start
        last = tokens[min(index + step + _CONTEXT_TOKENS, len(tokens)) - 1].end
        core_end = tokens[index + step].start if index + step < len(tokens) else last + 1
        yield first, last, (tokens[index].start - first, core_end - first)
