"""Reads rule files, and compiles each rule into a function."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Literal

import regex
from msgspec import Meta, Struct

from gec_grpc.api import Category, RuleInfo
from gec_grpc.config import CategoryName, read_toml
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Check, Language, TreeCheck
from gec_grpc.languages.registry import find_language
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import match_case, tokenize
from gec_grpc.text.view import normalize

_ALL_FORMS = "~"
_AFTER_APOSTROPHE = regex.compile(r"(?<=\w')\w")
Confidence = Annotated[float, Meta(gt=0, lt=1)]


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    find: str
    replace: str | None = None
    confidence: Confidence | None = None


class RuleSpec(Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[rule]]` table. docs/rules.md describes the fields."""

    id: Annotated[str, Meta(min_length=1)]
    category: CategoryName
    message: str
    confidence: Confidence | None = None
    phrases: dict[str, str] = {}
    patterns: tuple[Pattern, ...] = ()
    check: str = ""
    tree_check: str = ""
    case: Literal["keep", "lower"] = "keep"
    spelled: bool = False
    needs_doubt: bool = False
    examples: tuple[tuple[str, str], ...] = ()
    noticed: tuple[str, ...] = ()
    correct: tuple[str, ...] = ()


class _RuleFile(Struct, forbid_unknown_fields=True):
    language: str = ""
    rule: tuple[RuleSpec, ...] = ()


@dataclass(frozen=True)
class Rule:
    info: RuleInfo
    spec: RuleSpec
    # Empty for an id that only the other stages report under.
    checks: tuple[Check, ...]
    tree_checks: tuple[TreeCheck, ...]


def language_of_rules(path: Path | str) -> str:
    """The code that a rule file states, if any."""
    code = read_toml(path, _RuleFile).language
    return code and find_language(code).code


def load_rules(language: Language, extra_files: Iterable[Path | str] = ()) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for path in (*language.rule_files, *extra_files):
        for spec in read_toml(path, _RuleFile).rule:
            try:
                if spec.id in rules:
                    raise ValueError("another rule has this id")
                info = RuleInfo(spec.id, Category[spec.category.upper()], spec.message)
                tree_checks = _named(spec.tree_check, language.tree_checks)
                rules[spec.id] = Rule(info, spec, _compile(spec, language), tree_checks)
            except (ValueError, regex.error) as error:
                raise ConfigError(f"{path}: rule {spec.id}: {error}") from None
    return rules


def _compile(spec: RuleSpec, language: Language) -> tuple[Check, ...]:
    checks = [_pattern_check(pattern, spec, language) for pattern in spec.patterns]
    if spec.phrases:
        checks.append(_phrase_check(spec.phrases, language))
    return (*checks, *_named(spec.check, language.checks))


def _named[T](name: str, checks: Mapping[str, T]) -> tuple[T, ...]:
    if name and name not in checks:
        raise ValueError(f"unknown check {name!r}")
    return (checks[name],) if name else ()


def _pattern_check(pattern: Pattern, spec: RuleSpec, language: Language) -> Check:
    compiled = regex.compile(pattern.find, regex.IGNORECASE)
    search, is_spelled = compiled.search, language.lexicon.is_spelled
    for group in regex.findall(r"\\(?:g<)?(\d+)", pattern.replace or ""):
        if int(group) > compiled.groups:
            raise ValueError(f"the pattern has no group {group}")

    def check(passage: Passage) -> Iterable[Finding]:
        # Handing over the interpreter lock, as `regex` does by default, costs more than the search.
        return findings(passage) if search(passage.text, None, None, False) else ()

    def findings(passage: Passage) -> Iterator[Finding]:
        for match in compiled.finditer(passage.text, concurrent=False):
            # An apostrophe is part of a word, though `\b` matches after it.
            if _AFTER_APOSTROPHE.match(passage.text, match.start(), concurrent=False):
                continue
            if pattern.replace is None:
                yield Finding(*match.span(), None)
                continue
            new = match.expand(pattern.replace)
            new = new.lower() if spec.case == "lower" else match_case(new, match[0])
            if not spec.spelled or (not is_spelled(match[0]) and is_spelled(new.lower())):
                yield Finding(*match.span(), new, confidence=pattern.confidence)

    return check


def _expand(wrong: str, right: str, language: Language) -> Iterator[tuple[str, str]]:
    """The phrase with each marked word in each of its forms."""
    marked = regex.compile(rf"{_ALL_FORMS}([\w'-]+)")
    sources, targets = marked.findall(wrong), marked.findall(right)
    if len(sources) != len(targets):
        raise ValueError(f"{wrong!r} and {right!r} must mark as many words with {_ALL_FORMS}")
    families = [language.pair_forms(*pair) for pair in zip(sources, targets, strict=True)]
    if not all(families):
        raise ValueError(f"the dictionary cannot inflect {wrong!r} into {right!r}")
    for forms in product(*(family.items() for family in families)):
        old, new = wrong, right
        for old_form, new_form in forms:
            old, new = marked.sub(old_form, old, count=1), marked.sub(new_form, new, count=1)
        yield old, new


def _phrase_check(phrases: Mapping[str, str], language: Language) -> Check:
    by_first_word: dict[str, list[tuple[list[str], int, str]]] = {}
    for wrong, right in phrases.items():
        for old, new in _expand(normalize(wrong).text.lower(), normalize(right).text, language):
            words, fixed = [token.text for token in tokenize(old)], tokenize(new)
            if not words:
                raise ValueError("a phrase is empty")
            # Words that end both phrases are only context.
            changed = len(words)
            while changed > 1 and len(fixed) > 1 and words[changed - 1] == fixed[-1].text:
                changed, fixed = changed - 1, fixed[:-1]
            replacement = new[: fixed[-1].end] if fixed else ""
            by_first_word.setdefault(words[0], []).append((words, changed, replacement))
    first_words = frozenset(by_first_word)

    def check(passage: Passage) -> Iterable[Finding]:
        return () if first_words.isdisjoint(passage.vocabulary) else findings(passage)

    def findings(passage: Passage) -> Iterator[Finding]:
        for index, word in enumerate(passage.words):
            for words, changed, replacement in by_first_word.get(word, ()):
                if passage.words[index : index + len(words)] == words:
                    start, end = (
                        passage.tokens[index].start,
                        passage.tokens[index + changed - 1].end,
                    )
                    scope = start, passage.tokens[index + len(words) - 1].end
                    cased = match_case(replacement, passage.text[start:end])
                    yield Finding(start, end, cased, scope)

    return check
