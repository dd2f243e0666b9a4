"""Requests and answers as plain values. The fields mirror proto/gec/v1/gec.proto."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

MAX_TEXT_CODE_POINTS = 100_000
MAX_JOB_BYTES = 10 * 1024 * 1024
MAX_N_BEST = 10
MAX_LIST_ITEMS = 10_000
MAX_ALLOWED_CODE_POINTS = 200_000
MAX_REQUEST_ID_LENGTH = 1_000
# What a gRPC client accepts by default.
MAX_RESPONSE_BYTES = 4 * 1024 * 1024
DEFAULT_PROFILE = "fast"
KEY_PREFIX = "gec_"
# Where the command line finds a key.
KEY_VARIABLE = "GEC_API_KEY"
# The name and the id of the account of callers who need no key.
LOCAL_ACCOUNT = "local"


class OffsetUnit(IntEnum):
    CODE_POINT = 0
    UTF16 = 1
    UTF8 = 2


class Format(IntEnum):
    PLAIN = 0
    MARKDOWN = 1
    HTML = 2


class Priority(IntEnum):
    INTERACTIVE = 0
    BULK = 1


class Category(IntEnum):
    SPELLING = 1
    GRAMMAR = 2
    PUNCTUATION = 3
    TYPOGRAPHY = 4
    EUPHONY = 5
    STYLE = 6
    LOGIC = 7


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    language: str = ""
    n_best: int = 1
    profile: str = ""
    offset_unit: OffsetUnit = OffsetUnit.CODE_POINT
    min_confidence: float | None = None
    allowed_words: Sequence[str] = ()
    disabled_rules: Sequence[str] = ()
    disabled_categories: Sequence[Category] = ()
    protected_spans: Sequence[tuple[int, int]] = ()
    format: Format = Format.PLAIN
    priority: Priority = Priority.INTERACTIVE


DEFAULT_OPTIONS = Options()


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    end: int
    original: str
    replacement: str
    confidence: float
    alternatives: tuple[str, ...]
    category: Category
    rule_id: str
    message: str
    stage: str


@dataclass(frozen=True, slots=True)
class Notice:
    start: int
    end: int
    category: Category
    rule_id: str
    message: str
    suggestions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    text: str
    score: float
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    language: str
    hypotheses: tuple[Hypothesis, ...]


@dataclass(frozen=True, slots=True)
class Skipped:
    start: int
    end: int
    stage: str
    reason: str


@dataclass(frozen=True, slots=True)
class Correction:
    corrected_text: str
    edits: tuple[Edit, ...]
    notices: tuple[Notice, ...]
    sentences: tuple[Sentence, ...]
    skipped: tuple[Skipped, ...]
    language: str
    model_version: str


@dataclass(frozen=True, slots=True)
class ModelInfo:
    kind: str
    language: str
    version: str
    threshold: float


@dataclass(frozen=True, slots=True)
class ProfileInfo:
    name: str
    stages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RuleInfo:
    id: str
    category: Category
    message: str


@dataclass(frozen=True, slots=True)
class Limits:
    max_text_code_points: int = MAX_TEXT_CODE_POINTS
    max_n_best: int = MAX_N_BEST
    max_list_items: int = MAX_LIST_ITEMS
    max_response_bytes: int = MAX_RESPONSE_BYTES


@dataclass(frozen=True, slots=True)
class Info:
    version: str
    models: tuple[ModelInfo, ...]
    languages: tuple[str, ...]
    profiles: tuple[ProfileInfo, ...]
    rules: tuple[RuleInfo, ...]
    limits: Limits
