"""LanguageTool's HTTP API, as its clients use it."""

import asyncio
from collections.abc import Mapping
from functools import partial

import msgspec
from aiohttp import web

from gec_grpc.api import KEY_PREFIX, Info, OffsetUnit
from gec_grpc.engine import LARGE_TEXT
from gec_grpc.errors import GecError, InvalidArgumentError
from gec_grpc.languages.registry import LANGUAGES
from gec_grpc.markup.annotations import read_annotated
from gec_grpc.markup.prose import Prose
from gec_grpc.markup.writer import ProseWriter
from gec_grpc.server.callers import key_in
from gec_grpc.server.checking import Checking
from gec_grpc.server.records import Call
from gec_grpc.server.web.matches import CATEGORIES, find_matches
from gec_grpc.text.offsets import offset_table
from gec_grpc.v1 import gec_pb2 as pb


class LanguageToolApi:
    def __init__(self, checking: Checking, info: Info) -> None:
        self._checking = checking
        self._info = info
        self._names = {
            tag: name for code in info.languages for tag, name in LANGUAGES[code].names.items()
        }

    async def languages(self, _: web.Request) -> web.Response:
        return web.json_response(
            [
                {"name": name, "code": tag.partition("-")[0], "longCode": tag}
                for tag, name in self._names.items()
            ]
        )

    async def check(self, request: web.Request) -> web.Response:
        try:
            form = {**request.query, **await request.post()}
        except ValueError, LookupError:
            raise InvalidArgumentError("the form is not in UTF-8") from None
        fields = {name: value for name, value in form.items() if isinstance(value, str)}
        is_large = sum(map(len, fields.values())) > LARGE_TEXT
        prose = await asyncio.to_thread(_prose_of, fields) if is_large else _prose_of(fields)
        key = key_in(request.headers.get("Authorization")) or fields.get("apiKey", "")
        call = Call("HttpCheck", request.headers, key if key.startswith(KEY_PREFIX) else "")
        asked = self._request(prose.original, fields)
        marked = prose if "data" in fields else None
        answer = await self._checking.answer(call, lambda: None, asked, prose=marked)
        if answer.HasField("error"):
            raise GecError.from_status(answer.error.code, answer.error.message)
        write = partial(self._write, prose, asked.language, answer)
        return web.json_response(body=await asyncio.to_thread(write) if is_large else write())

    def _request(self, text: str, fields: Mapping[str, str]) -> pb.CorrectRequest:
        """Clients send the ids of LanguageTool's own rules, which are passed over."""

        def listed(state: str) -> set[str]:
            given = (fields.get(state + kind, "") for kind in ("Rules", "Categories"))
            return {name.strip() for names in given for name in names.split(",")}

        disabled, enabled = listed("disabled"), listed("enabled")
        is_only = fields.get("enabledOnly") in ("true", "yes")
        names = {rule.id: {rule.id, CATEGORIES[rule.category].id} for rule in self._info.rules}
        language = fields.get("language", "")
        return pb.CorrectRequest(
            text=text,
            language="" if language.lower() == "auto" else language,
            disabled_rules=[
                rule_id
                for rule_id, own in names.items()
                if (own & disabled and rule_id not in enabled) or (is_only and not own & enabled)
            ],
        )

    def _write(self, prose: Prose, asked: str, answer: pb.CorrectResponse) -> bytes:
        def described(tag: str) -> dict[str, object]:
            own = (t for t in self._names if tag.lower() in (t.lower(), t.partition("-")[0]))
            code = next(own, tag)
            return {"name": self._names.get(code, code), "code": code}

        offsets = offset_table(prose.original, OffsetUnit.UTF16)
        detected = described(answer.language) | {"confidence": 1.0}
        warnings: dict[str, object] = {"incompleteResults": bool(answer.skipped)}
        if answer.skipped:
            warnings["incompleteResultsReason"] = answer.skipped[0].reason
        software = {"name": "gec-grpc", "version": self._info.version, "buildDate": ""}
        return msgspec.json.encode(
            {
                "software": software | {"apiVersion": 1, "premium": False, "status": ""},
                "warnings": warnings,
                "language": described(asked or answer.language) | {"detectedLanguage": detected},
                "matches": find_matches(prose, offsets, answer),
                "sentenceRanges": [(offsets[s.start], offsets[s.end]) for s in answer.sentences],
            }
        )


def _prose_of(fields: Mapping[str, str]) -> Prose:
    if ("text" in fields) == ("data" in fields):
        raise InvalidArgumentError("send either the parameter text or data")
    if "data" in fields:
        return read_annotated(fields["data"])
    writer = ProseWriter(fields["text"])
    writer.copy(0, len(writer.original))
    return writer.finish()
