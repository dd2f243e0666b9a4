from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class OffsetUnit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OFFSET_UNIT_CODE_POINT: _ClassVar[OffsetUnit]
    OFFSET_UNIT_UTF16: _ClassVar[OffsetUnit]
    OFFSET_UNIT_UTF8: _ClassVar[OffsetUnit]

class Format(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FORMAT_PLAIN: _ClassVar[Format]
    FORMAT_MARKDOWN: _ClassVar[Format]
    FORMAT_HTML: _ClassVar[Format]

class Priority(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PRIORITY_INTERACTIVE: _ClassVar[Priority]
    PRIORITY_BULK: _ClassVar[Priority]

class Category(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CATEGORY_UNSPECIFIED: _ClassVar[Category]
    CATEGORY_SPELLING: _ClassVar[Category]
    CATEGORY_GRAMMAR: _ClassVar[Category]
    CATEGORY_PUNCTUATION: _ClassVar[Category]
    CATEGORY_TYPOGRAPHY: _ClassVar[Category]
    CATEGORY_EUPHONY: _ClassVar[Category]
    CATEGORY_STYLE: _ClassVar[Category]
    CATEGORY_LOGIC: _ClassVar[Category]

class JobState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    JOB_STATE_UNSPECIFIED: _ClassVar[JobState]
    JOB_STATE_RUNNING: _ClassVar[JobState]
    JOB_STATE_DONE: _ClassVar[JobState]
    JOB_STATE_CANCELLED: _ClassVar[JobState]
    JOB_STATE_FAILED: _ClassVar[JobState]
OFFSET_UNIT_CODE_POINT: OffsetUnit
OFFSET_UNIT_UTF16: OffsetUnit
OFFSET_UNIT_UTF8: OffsetUnit
FORMAT_PLAIN: Format
FORMAT_MARKDOWN: Format
FORMAT_HTML: Format
PRIORITY_INTERACTIVE: Priority
PRIORITY_BULK: Priority
CATEGORY_UNSPECIFIED: Category
CATEGORY_SPELLING: Category
CATEGORY_GRAMMAR: Category
CATEGORY_PUNCTUATION: Category
CATEGORY_TYPOGRAPHY: Category
CATEGORY_EUPHONY: Category
CATEGORY_STYLE: Category
CATEGORY_LOGIC: Category
JOB_STATE_UNSPECIFIED: JobState
JOB_STATE_RUNNING: JobState
JOB_STATE_DONE: JobState
JOB_STATE_CANCELLED: JobState
JOB_STATE_FAILED: JobState

class Span(_message.Message):
    __slots__ = ("start", "end")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class CorrectRequest(_message.Message):
    __slots__ = ("text", "language", "request_id", "n_best", "profile", "offset_unit", "min_confidence", "allowed_words", "disabled_rules", "disabled_categories", "protected_spans", "format", "priority")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    N_BEST_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    ALLOWED_WORDS_FIELD_NUMBER: _ClassVar[int]
    DISABLED_RULES_FIELD_NUMBER: _ClassVar[int]
    DISABLED_CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    PROTECTED_SPANS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    text: str
    language: str
    request_id: str
    n_best: int
    profile: str
    offset_unit: OffsetUnit
    min_confidence: float
    allowed_words: _containers.RepeatedScalarFieldContainer[str]
    disabled_rules: _containers.RepeatedScalarFieldContainer[str]
    disabled_categories: _containers.RepeatedScalarFieldContainer[Category]
    protected_spans: _containers.RepeatedCompositeFieldContainer[Span]
    format: Format
    priority: Priority
    def __init__(self, text: _Optional[str] = ..., language: _Optional[str] = ..., request_id: _Optional[str] = ..., n_best: _Optional[int] = ..., profile: _Optional[str] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., min_confidence: _Optional[float] = ..., allowed_words: _Optional[_Iterable[str]] = ..., disabled_rules: _Optional[_Iterable[str]] = ..., disabled_categories: _Optional[_Iterable[_Union[Category, str]]] = ..., protected_spans: _Optional[_Iterable[_Union[Span, _Mapping]]] = ..., format: _Optional[_Union[Format, str]] = ..., priority: _Optional[_Union[Priority, str]] = ...) -> None: ...

class Edit(_message.Message):
    __slots__ = ("start", "end", "original", "replacement", "confidence", "alternatives", "category", "rule_id", "message", "stage")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    ORIGINAL_FIELD_NUMBER: _ClassVar[int]
    REPLACEMENT_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    ALTERNATIVES_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    RULE_ID_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    STAGE_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    original: str
    replacement: str
    confidence: float
    alternatives: _containers.RepeatedScalarFieldContainer[str]
    category: Category
    rule_id: str
    message: str
    stage: str
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., original: _Optional[str] = ..., replacement: _Optional[str] = ..., confidence: _Optional[float] = ..., alternatives: _Optional[_Iterable[str]] = ..., category: _Optional[_Union[Category, str]] = ..., rule_id: _Optional[str] = ..., message: _Optional[str] = ..., stage: _Optional[str] = ...) -> None: ...

class Notice(_message.Message):
    __slots__ = ("start", "end", "category", "rule_id", "message", "suggestions")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    RULE_ID_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    category: Category
    rule_id: str
    message: str
    suggestions: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., category: _Optional[_Union[Category, str]] = ..., rule_id: _Optional[str] = ..., message: _Optional[str] = ..., suggestions: _Optional[_Iterable[str]] = ...) -> None: ...

class Hypothesis(_message.Message):
    __slots__ = ("text", "score", "edits")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    text: str
    score: float
    edits: _containers.RepeatedCompositeFieldContainer[Edit]
    def __init__(self, text: _Optional[str] = ..., score: _Optional[float] = ..., edits: _Optional[_Iterable[_Union[Edit, _Mapping]]] = ...) -> None: ...

class Sentence(_message.Message):
    __slots__ = ("start", "end", "language", "hypotheses")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESES_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    language: str
    hypotheses: _containers.RepeatedCompositeFieldContainer[Hypothesis]
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., language: _Optional[str] = ..., hypotheses: _Optional[_Iterable[_Union[Hypothesis, _Mapping]]] = ...) -> None: ...

class Skipped(_message.Message):
    __slots__ = ("start", "end", "stage", "reason")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    STAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    stage: str
    reason: str
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., stage: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class CorrectResponse(_message.Message):
    __slots__ = ("corrected_text", "edits", "notices", "sentences", "skipped", "request_id", "language", "model_version", "error")
    CORRECTED_TEXT_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    NOTICES_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    MODEL_VERSION_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    corrected_text: str
    edits: _containers.RepeatedCompositeFieldContainer[Edit]
    notices: _containers.RepeatedCompositeFieldContainer[Notice]
    sentences: _containers.RepeatedCompositeFieldContainer[Sentence]
    skipped: _containers.RepeatedCompositeFieldContainer[Skipped]
    request_id: str
    language: str
    model_version: str
    error: Error
    def __init__(self, corrected_text: _Optional[str] = ..., edits: _Optional[_Iterable[_Union[Edit, _Mapping]]] = ..., notices: _Optional[_Iterable[_Union[Notice, _Mapping]]] = ..., sentences: _Optional[_Iterable[_Union[Sentence, _Mapping]]] = ..., skipped: _Optional[_Iterable[_Union[Skipped, _Mapping]]] = ..., request_id: _Optional[str] = ..., language: _Optional[str] = ..., model_version: _Optional[str] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class GetInfoRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ModelInfo(_message.Message):
    __slots__ = ("kind", "language", "version", "threshold")
    KIND_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    kind: str
    language: str
    version: str
    threshold: float
    def __init__(self, kind: _Optional[str] = ..., language: _Optional[str] = ..., version: _Optional[str] = ..., threshold: _Optional[float] = ...) -> None: ...

class ProfileInfo(_message.Message):
    __slots__ = ("name", "stages")
    NAME_FIELD_NUMBER: _ClassVar[int]
    STAGES_FIELD_NUMBER: _ClassVar[int]
    name: str
    stages: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., stages: _Optional[_Iterable[str]] = ...) -> None: ...

class RuleInfo(_message.Message):
    __slots__ = ("id", "category", "message")
    ID_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    id: str
    category: Category
    message: str
    def __init__(self, id: _Optional[str] = ..., category: _Optional[_Union[Category, str]] = ..., message: _Optional[str] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("max_text_code_points", "max_n_best", "max_list_items", "max_response_bytes")
    MAX_TEXT_CODE_POINTS_FIELD_NUMBER: _ClassVar[int]
    MAX_N_BEST_FIELD_NUMBER: _ClassVar[int]
    MAX_LIST_ITEMS_FIELD_NUMBER: _ClassVar[int]
    MAX_RESPONSE_BYTES_FIELD_NUMBER: _ClassVar[int]
    max_text_code_points: int
    max_n_best: int
    max_list_items: int
    max_response_bytes: int
    def __init__(self, max_text_code_points: _Optional[int] = ..., max_n_best: _Optional[int] = ..., max_list_items: _Optional[int] = ..., max_response_bytes: _Optional[int] = ...) -> None: ...

class GetInfoResponse(_message.Message):
    __slots__ = ("version", "models", "languages", "profiles", "rules", "limits")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    PROFILES_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    version: str
    models: _containers.RepeatedCompositeFieldContainer[ModelInfo]
    languages: _containers.RepeatedScalarFieldContainer[str]
    profiles: _containers.RepeatedCompositeFieldContainer[ProfileInfo]
    rules: _containers.RepeatedCompositeFieldContainer[RuleInfo]
    limits: Limits
    def __init__(self, version: _Optional[str] = ..., models: _Optional[_Iterable[_Union[ModelInfo, _Mapping]]] = ..., languages: _Optional[_Iterable[str]] = ..., profiles: _Optional[_Iterable[_Union[ProfileInfo, _Mapping]]] = ..., rules: _Optional[_Iterable[_Union[RuleInfo, _Mapping]]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ...) -> None: ...

class SubmitJobRequest(_message.Message):
    __slots__ = ("request",)
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    request: CorrectRequest
    def __init__(self, request: _Optional[_Union[CorrectRequest, _Mapping]] = ...) -> None: ...

class GetJobRequest(_message.Message):
    __slots__ = ("token",)
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class CancelJobRequest(_message.Message):
    __slots__ = ("token",)
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class Job(_message.Message):
    __slots__ = ("token", "state", "pages", "pages_done", "pages_incomplete", "wait_seconds", "expires", "error")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PAGES_FIELD_NUMBER: _ClassVar[int]
    PAGES_DONE_FIELD_NUMBER: _ClassVar[int]
    PAGES_INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    WAIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    token: str
    state: JobState
    pages: int
    pages_done: int
    pages_incomplete: int
    wait_seconds: float
    expires: float
    error: str
    def __init__(self, token: _Optional[str] = ..., state: _Optional[_Union[JobState, str]] = ..., pages: _Optional[int] = ..., pages_done: _Optional[int] = ..., pages_incomplete: _Optional[int] = ..., wait_seconds: _Optional[float] = ..., expires: _Optional[float] = ..., error: _Optional[str] = ...) -> None: ...

class GetJobPageRequest(_message.Message):
    __slots__ = ("token", "page")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    token: str
    page: int
    def __init__(self, token: _Optional[str] = ..., page: _Optional[int] = ...) -> None: ...

class JobPage(_message.Message):
    __slots__ = ("span", "result")
    SPAN_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    span: Span
    result: CorrectResponse
    def __init__(self, span: _Optional[_Union[Span, _Mapping]] = ..., result: _Optional[_Union[CorrectResponse, _Mapping]] = ...) -> None: ...

class RegisterRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class RegisterResponse(_message.Message):
    __slots__ = ("key",)
    KEY_FIELD_NUMBER: _ClassVar[int]
    key: str
    def __init__(self, key: _Optional[str] = ...) -> None: ...

class GetAccountRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class MutedEdit(_message.Message):
    __slots__ = ("original", "replacement")
    ORIGINAL_FIELD_NUMBER: _ClassVar[int]
    REPLACEMENT_FIELD_NUMBER: _ClassVar[int]
    original: str
    replacement: str
    def __init__(self, original: _Optional[str] = ..., replacement: _Optional[str] = ...) -> None: ...

class Account(_message.Message):
    __slots__ = ("name", "characters_a_minute", "dictionary", "disabled_rules", "muted_edits")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CHARACTERS_A_MINUTE_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_FIELD_NUMBER: _ClassVar[int]
    DISABLED_RULES_FIELD_NUMBER: _ClassVar[int]
    MUTED_EDITS_FIELD_NUMBER: _ClassVar[int]
    name: str
    characters_a_minute: int
    dictionary: _containers.RepeatedScalarFieldContainer[str]
    disabled_rules: _containers.RepeatedScalarFieldContainer[str]
    muted_edits: _containers.RepeatedCompositeFieldContainer[MutedEdit]
    def __init__(self, name: _Optional[str] = ..., characters_a_minute: _Optional[int] = ..., dictionary: _Optional[_Iterable[str]] = ..., disabled_rules: _Optional[_Iterable[str]] = ..., muted_edits: _Optional[_Iterable[_Union[MutedEdit, _Mapping]]] = ...) -> None: ...

class UpdatePreferencesRequest(_message.Message):
    __slots__ = ("add_words", "remove_words", "disable_rules", "enable_rules", "unmute_edits")
    ADD_WORDS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_WORDS_FIELD_NUMBER: _ClassVar[int]
    DISABLE_RULES_FIELD_NUMBER: _ClassVar[int]
    ENABLE_RULES_FIELD_NUMBER: _ClassVar[int]
    UNMUTE_EDITS_FIELD_NUMBER: _ClassVar[int]
    add_words: _containers.RepeatedScalarFieldContainer[str]
    remove_words: _containers.RepeatedScalarFieldContainer[str]
    disable_rules: _containers.RepeatedScalarFieldContainer[str]
    enable_rules: _containers.RepeatedScalarFieldContainer[str]
    unmute_edits: _containers.RepeatedCompositeFieldContainer[MutedEdit]
    def __init__(self, add_words: _Optional[_Iterable[str]] = ..., remove_words: _Optional[_Iterable[str]] = ..., disable_rules: _Optional[_Iterable[str]] = ..., enable_rules: _Optional[_Iterable[str]] = ..., unmute_edits: _Optional[_Iterable[_Union[MutedEdit, _Mapping]]] = ...) -> None: ...

class SendFeedbackRequest(_message.Message):
    __slots__ = ("sentence", "start", "end", "replacement", "offset_unit", "accepted")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    REPLACEMENT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    start: int
    end: int
    replacement: str
    offset_unit: OffsetUnit
    accepted: bool
    def __init__(self, sentence: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., replacement: _Optional[str] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., accepted: _Optional[bool] = ...) -> None: ...

class SendFeedbackResponse(_message.Message):
    __slots__ = ("muted",)
    MUTED_FIELD_NUMBER: _ClassVar[int]
    muted: bool
    def __init__(self, muted: _Optional[bool] = ...) -> None: ...

class ExportFeedbackRequest(_message.Message):
    __slots__ = ("page_token",)
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_token: str
    def __init__(self, page_token: _Optional[str] = ...) -> None: ...

class TrainingPair(_message.Message):
    __slots__ = ("source", "target")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ...) -> None: ...

class ExportFeedbackResponse(_message.Message):
    __slots__ = ("pairs", "next_page_token")
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    pairs: _containers.RepeatedCompositeFieldContainer[TrainingPair]
    next_page_token: str
    def __init__(self, pairs: _Optional[_Iterable[_Union[TrainingPair, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Document(_message.Message):
    __slots__ = ("id", "title", "text", "format", "revision", "saved")
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    SAVED_FIELD_NUMBER: _ClassVar[int]
    id: str
    title: str
    text: str
    format: Format
    revision: int
    saved: float
    def __init__(self, id: _Optional[str] = ..., title: _Optional[str] = ..., text: _Optional[str] = ..., format: _Optional[_Union[Format, str]] = ..., revision: _Optional[int] = ..., saved: _Optional[float] = ...) -> None: ...

class SaveDocumentRequest(_message.Message):
    __slots__ = ("document",)
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    document: Document
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ...) -> None: ...

class GetDocumentRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class ListDocumentsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListDocumentsResponse(_message.Message):
    __slots__ = ("documents",)
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    def __init__(self, documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ...) -> None: ...

class DeleteDocumentRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class DeleteDocumentResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DeleteDataRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DeleteDataResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
