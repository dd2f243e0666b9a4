"""The routes, and what every answer has in common."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from typing import Any

from aiohttp import web
from google.protobuf import json_format
from google.protobuf.message import Message

from gec_grpc import wire
from gec_grpc.api import MAX_JOB_BYTES, Info
from gec_grpc.errors import GecError, InvalidArgumentError, NotFoundError
from gec_grpc.server.callers import key_in
from gec_grpc.server.checking import Checking
from gec_grpc.server.records import Call
from gec_grpc.server.stored.methods import StoredMethods
from gec_grpc.server.web.languagetool import LanguageToolApi
from gec_grpc.server.web.origins import check_origin
from gec_grpc.v1 import gec_pb2 as pb

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
# The longest text, with each character escaped.
_MAX_BODY = 4 << 20
_MAX_JOB_BODY = 6 * MAX_JOB_BYTES + _MAX_BODY
_LARGE_MESSAGE = 8_000
# By gRPC status number.
_STATUSES = {3: 400, 4: 504, 5: 404, 7: 403, 8: 429, 9: 400, 10: 409, 11: 413, 14: 503, 16: 401}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "gec-grpc",
}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def make_app(checking: Checking, stored: StoredMethods, info: Info) -> web.Application:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            check_origin(request, trusts_this_machine=checking.callers.has_local_account)
            return await handler(request)
        except GecError as error:
            return _refusal(request, error)
        except UnicodeEncodeError:
            return _refusal(request, InvalidArgumentError("a header or the query is not in UTF-8"))

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)

    app = web.Application(middlewares=[guard], client_max_size=_MAX_BODY)
    app.on_response_prepare.append(add_headers)
    language_tool = LanguageToolApi(checking, info)
    app.router.add_get("/v2/languages", language_tool.languages)
    app.router.add_get("/v2/check", language_tool.check)
    app.router.add_post("/v2/check", language_tool.check)
    app.router.add_post("/api/{method}", partial(_call, checking, stored))
    for file in (files() / "editor").iterdir():
        if kind := _TYPES.get(file.name.rpartition(".")[2]):
            path = "/" + file.name.removesuffix("index.html")
            app.router.add_get(path, partial(_send_file, file.read_text("utf-8"), kind))
    return app


async def _send_file(text: str, kind: str, _: web.Request) -> web.Response:
    return web.Response(text=text, content_type=kind)


def _refusal(request: web.Request, error: GecError) -> web.Response:
    status = _STATUSES.get(error.code, 500)
    headers = {"Retry-After": "1"} if status in (429, 503) else {}
    if request.path.startswith("/api/"):
        body = {"code": error.code, "message": str(error)}
        return web.json_response(body, status=status, headers=headers)
    return web.Response(text=f"Error: {error}", status=status, headers=headers)


async def _call(checking: Checking, stored: StoredMethods, request: web.Request) -> web.Response:
    name = request.match_info["method"]
    if name != "Correct" and name not in wire.STORED_METHODS:
        raise NotFoundError("there is no such method")
    # A form on another site cannot send this type.
    if request.content_type != "application/json":
        raise InvalidArgumentError("send JSON, with the Content-Type application/json")
    key = key_in(request.headers.get("Authorization"))
    if name == "Correct":
        call = Call("HttpCorrect", request.headers, key, checking.callers.has_local_account)
        response: Any = await checking.answer(
            call, lambda: None, await _read(request, pb.CorrectRequest())
        )
        if response.HasField("error"):
            raise GecError.from_status(response.error.code, response.error.message)
    else:
        if name == "SubmitJob":
            await checking.callers.storing(key)
            request = request.clone(client_max_size=_MAX_JOB_BODY)
        message = await _read(request, wire.STORED_METHODS[name].request())
        response = await stored.call(Call(name, request.headers, key), message)
    write = partial(
        json_format.MessageToJson,
        response,
        indent=None,
        ensure_ascii=False,
        preserving_proto_field_name=True,
        always_print_fields_with_no_presence=True,
    )
    text = await asyncio.to_thread(write) if response.ByteSize() > _LARGE_MESSAGE else write()
    return web.json_response(text=text)


async def _read[Kind: Message](request: web.Request, message: Kind) -> Kind:
    body = await request.read()
    try:
        parse = partial(json_format.Parse, body.decode("utf-8-sig"), message)
        return await asyncio.to_thread(parse) if len(body) > _LARGE_MESSAGE else parse()
    except (json_format.ParseError, UnicodeError) as error:
        raise InvalidArgumentError(f"the body is not this method's JSON: {error}"[:300]) from None
