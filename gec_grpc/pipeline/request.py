"""Checks a request's options, and reduces them to what changes the result."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from gec_grpc import api
from gec_grpc.errors import InvalidArgumentError
from gec_grpc.pipeline.preferences import NO_PREFERENCES, MutingKey, Preferences
from gec_grpc.pipeline.profiles import Pipeline, Pipelines, allowed_keys
from gec_grpc.text.edits import Proposal
from gec_grpc.text.offsets import to_code_point
from gec_grpc.text.tokens import Span

_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{1,8}){0,6}", re.IGNORECASE | re.ASCII)
_LISTS = ("allowed_words", "disabled_rules", "disabled_categories", "protected_spans")
_REMEMBERED = 256
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Policy:
    """How to check a passage. Equal policies give equal results, so it is part of a cache key."""

    pipeline: Pipeline
    min_confidence: float | None
    digest: bytes
    # The keys of the allowed words, in each list that has any.
    allowed: tuple[frozenset[str], ...] = field(default=(), compare=False)
    disabled: frozenset[str] = field(default=frozenset(), compare=False)
    muted: frozenset[MutingKey] = field(default=frozenset(), compare=False)
    wants_long_shots: bool = field(default=True, compare=False)

    def threshold(self, proposal: Proposal) -> float:
        asked = self.min_confidence
        return self.pipeline.chooser.threshold(proposal) if asked is None else asked


def _quote(value: str) -> str:
    # Status messages travel in headers, which are small.
    return repr(value[:40] + "…" if len(value) > 40 else value)


def check_size(text: str) -> None:
    if len(text) > api.MAX_TEXT_CODE_POINTS:
        raise InvalidArgumentError(
            f"text is too long: {len(text)} code points; the limit is {api.MAX_TEXT_CODE_POINTS}"
        )


def check_text(text: str) -> None:
    if _SURROGATE.search(text):
        raise InvalidArgumentError("text has a lone surrogate, which is not a character")


class Policies:
    """Remembers the policies of options that have no lists, which are most requests'."""

    def __init__(self, pipelines: Pipelines) -> None:
        self._pipelines = pipelines
        self._remembered = lru_cache(_REMEMBERED)(
            partial(_make_policies, pipelines, NO_PREFERENCES)
        )

    def of(self, options: api.Options, preferences: Preferences = NO_PREFERENCES) -> list[Policy]:
        is_plain = all(getattr(options, name) == () for name in _LISTS)
        # An account's preferences may be too large to keep.
        if is_plain and preferences is NO_PREFERENCES:
            return self._remembered(options)
        return _make_policies(self._pipelines, preferences, options)


def _make_policies(
    pipelines: Pipelines, preferences: Preferences, options: api.Options
) -> list[Policy]:
    """One for the language that was asked for, or else for each that the profile serves."""
    _check_options(options)
    served = pipelines.get(options.profile or api.DEFAULT_PROFILE)
    if served is None:
        raise InvalidArgumentError(
            f"profile {_quote(options.profile)} is not available; choose {', '.join(pipelines)}"
        )
    if unknown := set(options.disabled_rules).difference(*(one.rule_infos for one in served)):
        raise InvalidArgumentError(
            f"disabled_rules has an unknown rule, {_quote(min(unknown))}; GetInfo lists the rules"
        )
    if not options.language:
        return [_policy(pipeline, options, (), preferences) for pipeline in served]
    tag = _LANGUAGE_TAG.fullmatch(options.language)
    code, *subtags = re.split("[-_]", tag[0].lower() if tag else "")
    by_code = {pipeline.language.code: pipeline for pipeline in served}
    if code not in by_code:
        raise InvalidArgumentError(
            f"language {_quote(options.language)} is not supported; "
            f"choose {', '.join(by_code)} or none"
        )
    return [_policy(by_code[code], options, subtags, preferences)]


def _policy(
    pipeline: Pipeline, options: api.Options, subtags: Sequence[str], preferences: Preferences
) -> Policy:
    regional = pipeline.language.regional_rules
    elsewhere = (rule_id for region, rule_id in regional.items() if region not in subtags)
    disabled = pipeline.disabled.union(
        options.disabled_rules, elsewhere, preferences.disabled_rules
    )
    if categories := set(options.disabled_categories):
        disabled |= {id for id, rule in pipeline.rule_infos.items() if rule.category in categories}
    allowed = (
        allowed_keys(options.allowed_words, pipeline.language)
        if options.allowed_words
        else frozenset()
    )
    # A decoder may lift an unlikely edit over the threshold.
    long_shots = options.n_best > 1 or options.min_confidence is not None or bool(pipeline.decoder)
    choices = sorted(allowed), sorted(disabled), preferences.identity, long_shots
    digest = hashlib.blake2b(repr(choices).encode()).digest()
    lists = filter(None, (allowed, pipeline.allowed, preferences.allowed(pipeline.language)))
    return Policy(
        pipeline, options.min_confidence, digest, (*lists,), disabled, preferences.muted, long_shots
    )


def _check_options(options: api.Options) -> None:
    if not 0 <= options.n_best <= api.MAX_N_BEST:
        raise InvalidArgumentError(f"n_best is {options.n_best}; it must be 1 to {api.MAX_N_BEST}")
    if options.min_confidence is not None and not 0 <= options.min_confidence <= 1:
        raise InvalidArgumentError(f"min_confidence is {options.min_confidence}; it must be 0 to 1")
    if options.format not in api.Format:
        raise InvalidArgumentError("format is unknown; choose plain text, Markdown or HTML")
    for name in _LISTS:
        items = getattr(options, name)
        if isinstance(items, str):
            raise InvalidArgumentError(f"{name} takes a list, not one string")
        if len(items) > api.MAX_LIST_ITEMS:
            raise InvalidArgumentError(f"{name} has more than {api.MAX_LIST_ITEMS} items")
    if not set(options.disabled_categories) <= set(api.Category):
        raise InvalidArgumentError("disabled_categories has an unknown category")
    if sum(map(len, options.allowed_words)) > api.MAX_ALLOWED_CODE_POINTS:
        raise InvalidArgumentError(
            f"allowed_words has more than {api.MAX_ALLOWED_CODE_POINTS} code points in all"
        )
    check_text("".join(options.allowed_words))


def check_spans(spans: Iterable[Span], size: int) -> None:
    for start, end in spans:
        if start > end:
            raise _bad_span(start, end, "ends before it starts")
        if start < 0 or end > size:
            raise _bad_span(start, end, f"is outside the text, whose length is {size}")


def protected_code_points(options: api.Options, offsets: Sequence[int]) -> list[Span]:
    check_spans(options.protected_spans, offsets[-1])
    spans = []
    for start, end in options.protected_spans:
        first, last = to_code_point(offsets, start), to_code_point(offsets, end)
        if first is None or last is None:
            raise _bad_span(start, end, "cuts a character in two")
        spans.append((first, last))
    return spans


def _bad_span(start: int, end: int, cause: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"protected_spans: the span {start}:{end} {cause}")
