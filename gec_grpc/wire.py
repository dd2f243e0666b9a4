"""Converts between the values in `api` and their protobuf messages."""

from dataclasses import asdict
from typing import Any, NamedTuple

from gec_grpc import api
from gec_grpc.errors import InvalidArgumentError
from gec_grpc.v1 import gec_pb2 as pb


class Method(NamedTuple):
    service: str
    name: str
    # The classes of its messages.
    request: Any
    response: Any


STORED_METHODS = {
    method.name: Method(
        service.full_name,
        method.name,
        getattr(pb, method.input_type.name),
        getattr(pb, method.output_type.name),
    )
    for service in pb.DESCRIPTOR.services_by_name.values()
    if service.name != "GecService"
    for method in service.methods
}


def encode_request(text: str, options: api.Options, request_id: str = "") -> pb.CorrectRequest:
    fields = {name: getattr(options, name) for name in api.Options.__slots__}
    fields["protected_spans"] = [{"start": s, "end": e} for s, e in options.protected_spans]
    if isinstance(options.allowed_words, str) or isinstance(options.disabled_rules, str):
        raise InvalidArgumentError("allowed_words and disabled_rules take lists, not one string")
    try:
        return pb.CorrectRequest(text=text, request_id=request_id, **fields)
    except UnicodeEncodeError:
        raise InvalidArgumentError("text has a lone surrogate, which is not a character") from None
    except ValueError as out_of_range:
        raise InvalidArgumentError(str(out_of_range)) from None


def decode_options(request: pb.CorrectRequest) -> api.Options:
    try:
        return api.Options(
            language=request.language,
            n_best=request.n_best,
            profile=request.profile,
            offset_unit=api.OffsetUnit(request.offset_unit),
            min_confidence=request.min_confidence if request.HasField("min_confidence") else None,
            allowed_words=tuple(request.allowed_words),
            disabled_rules=tuple(request.disabled_rules),
            disabled_categories=tuple(map(api.Category, request.disabled_categories)),
            protected_spans=tuple((span.start, span.end) for span in request.protected_spans),
            format=api.Format(request.format),
            priority=api.Priority(request.priority),
        )
    except ValueError as unknown_enum_value:
        raise InvalidArgumentError(str(unknown_enum_value)) from None


def _fields(value: api.Edit | api.Notice | api.Skipped) -> dict[str, object]:
    return {name: getattr(value, name) for name in value.__slots__}


def encode_response(correction: api.Correction, request_id: str) -> pb.CorrectResponse:
    response = pb.CorrectResponse(
        corrected_text=correction.corrected_text,
        edits=map(_fields, correction.edits),
        notices=map(_fields, correction.notices),
        skipped=map(_fields, correction.skipped),
        request_id=request_id,
        language=correction.language,
        model_version=correction.model_version,
    )
    for sentence in correction.sentences:
        hypotheses = response.sentences.add(
            start=sentence.start, end=sentence.end, language=sentence.language
        ).hypotheses
        for one in sentence.hypotheses:
            hypotheses.add(text=one.text, score=one.score, edits=map(_fields, one.edits))
    return response


def _decode_edit(edit: pb.Edit) -> api.Edit:
    return api.Edit(
        edit.start,
        edit.end,
        edit.original,
        edit.replacement,
        edit.confidence,
        tuple(edit.alternatives),
        api.Category(edit.category),
        edit.rule_id,
        edit.message,
        edit.stage,
    )


def _decode_sentence(sentence: pb.Sentence) -> api.Sentence:
    hypotheses = tuple(
        api.Hypothesis(one.text, one.score, tuple(map(_decode_edit, one.edits)))
        for one in sentence.hypotheses
    )
    return api.Sentence(sentence.start, sentence.end, sentence.language, hypotheses)


def decode_response(response: pb.CorrectResponse) -> api.Correction:
    notices = tuple(
        api.Notice(
            n.start, n.end, api.Category(n.category), n.rule_id, n.message, tuple(n.suggestions)
        )
        for n in response.notices
    )
    return api.Correction(
        response.corrected_text,
        tuple(map(_decode_edit, response.edits)),
        notices,
        tuple(map(_decode_sentence, response.sentences)),
        tuple(api.Skipped(s.start, s.end, s.stage, s.reason) for s in response.skipped),
        response.language,
        response.model_version,
    )


def encode_info(info: api.Info) -> pb.GetInfoResponse:
    return pb.GetInfoResponse(**asdict(info))


def decode_info(info: pb.GetInfoResponse) -> api.Info:
    return api.Info(
        info.version,
        tuple(api.ModelInfo(m.kind, m.language, m.version, m.threshold) for m in info.models),
        tuple(info.languages),
        tuple(api.ProfileInfo(p.name, tuple(p.stages)) for p in info.profiles),
        tuple(api.RuleInfo(r.id, api.Category(r.category), r.message) for r in info.rules),
        api.Limits(*(getattr(info.limits, name) for name in api.Limits.__slots__)),
    )
