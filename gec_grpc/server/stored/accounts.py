"""The methods of AccountService."""

import re

from gec_grpc.api import Info, OffsetUnit
from gec_grpc.errors import InvalidArgumentError, PermissionDeniedError
from gec_grpc.pipeline.preferences import muting_key
from gec_grpc.server.callers import Callers
from gec_grpc.server.rates import Bucket
from gec_grpc.server.stored.link import Link
from gec_grpc.text.offsets import offset_table, to_code_point
from gec_grpc.text.view import normalize
from gec_grpc.v1 import gec_pb2 as pb
lazy from gec_grpc.store import accounts, documents, feedback, preferences

_REGISTRATIONS_A_MINUTE = 10
_REGISTERED_CHARACTERS_A_MINUTE = 100_000
_MAX_SENTENCE = 3_000
_MAX_EDIT = 100
_PAGE_TOKEN = re.compile(r"[0-9a-f]{0,64}")


class AccountMethods:
    def __init__(self, link: Link, callers: Callers, info: Info, is_open: bool) -> None:
        self._link = link
        self._callers = callers
        self._rules = {rule.id for rule in info.rules}
        self._registrations = Bucket(_REGISTRATIONS_A_MINUTE) if is_open else None

    async def Register(self, request: pb.RegisterRequest) -> pb.RegisterResponse:
        if not self._registrations:
            raise PermissionDeniedError("registration is closed; ask the operator for a key")
        self._registrations.spend_or_refuse(1)
        key = await self._link(accounts.create, request.name, _REGISTERED_CHARACTERS_A_MINUTE)
        return pb.RegisterResponse(key=key)

    async def GetAccount(self, account: str, _: pb.GetAccountRequest) -> pb.Account:
        return await self._link(preferences.read, account)

    async def UpdatePreferences(
        self, account: str, request: pb.UpdatePreferencesRequest
    ) -> pb.Account:
        if not self._rules.issuperset(request.disable_rules):
            raise InvalidArgumentError("disable_rules has an unknown rule; GetInfo lists the rules")
        updated = await self._link(preferences.update, account, request)
        self._callers.refresh()
        return updated

    async def SendFeedback(
        self, account: str, request: pb.SendFeedbackRequest
    ) -> pb.SendFeedbackResponse:
        sentence, new = request.sentence, request.replacement
        start, end = _edited_span(request)
        view = normalize(sentence)
        first, last = view.from_original(start, end)
        key = muting_key(
            view.text.replace("\n", " "), first, last if start < end else first, normalize(new).text
        )
        verdict = sentence, (start, end, new), key, request.accepted
        muted = await self._link(feedback.record, account, *verdict)
        self._callers.refresh()
        return pb.SendFeedbackResponse(muted=muted)

    async def ExportFeedback(
        self, account: str, request: pb.ExportFeedbackRequest
    ) -> pb.ExportFeedbackResponse:
        if not _PAGE_TOKEN.fullmatch(request.page_token):
            raise InvalidArgumentError("page_token is not from an earlier page")
        return await self._link(feedback.export, account, request.page_token)

    async def SaveDocument(self, account: str, request: pb.SaveDocumentRequest) -> pb.Document:
        return await self._link(documents.save, account, request.document)

    async def GetDocument(self, account: str, request: pb.GetDocumentRequest) -> pb.Document:
        return await self._link(documents.read, account, request.id)

    async def ListDocuments(
        self, account: str, _: pb.ListDocumentsRequest
    ) -> pb.ListDocumentsResponse:
        return pb.ListDocumentsResponse(documents=await self._link(documents.listed, account))

    async def DeleteDocument(
        self, account: str, request: pb.DeleteDocumentRequest
    ) -> pb.DeleteDocumentResponse:
        await self._link(documents.delete, account, request.id)
        return pb.DeleteDocumentResponse()

    async def DeleteData(self, account: str, _: pb.DeleteDataRequest) -> pb.DeleteDataResponse:
        await self._link(accounts.delete_data, account)
        self._callers.refresh()
        return pb.DeleteDataResponse()


def _edited_span(request: pb.SendFeedbackRequest) -> tuple[int, int]:
    """In code points."""
    if not 0 < len(request.sentence) <= _MAX_SENTENCE:
        raise InvalidArgumentError(f"sentence must have 1 to {_MAX_SENTENCE} code points")
    if request.offset_unit not in OffsetUnit:
        raise InvalidArgumentError("offset_unit is unknown")
    offsets = offset_table(request.sentence, OffsetUnit(request.offset_unit))
    start, end = (to_code_point(offsets, edge) for edge in (request.start, request.end))
    if start is None or end is None or start > end:
        raise InvalidArgumentError("start and end are not a span of the sentence")
    if max(end - start, len(request.replacement)) > _MAX_EDIT:
        raise InvalidArgumentError(f"an edit has up to {_MAX_EDIT} code points on each side")
    return start, end
