"""Keeps other web sites from reaching the gateway through a user's browser."""

from urllib.parse import urlsplit

from aiohttp import web

from gec_grpc.errors import PermissionDeniedError
from gec_grpc.server.callers import is_loopback

# Any page can send these origins, unlike those of a browser's extension or a desktop program.
_WEB_SCHEMES = ("http", "https", "null", "file")


def check_origin(request: web.Request, *, trusts_this_machine: bool) -> None:
    """Where callers need no key, a site could point its own name at this machine."""
    if trusts_this_machine and not is_loopback(request.url.host or ""):
        raise PermissionDeniedError("call it localhost, or set require_key to use another name")
    if not request.path.startswith(("/api/", "/v2/")):
        return
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    if origin and request.path.startswith("/v2/") and origin.split(":")[0] not in _WEB_SCHEMES:
        return
    # A proxy may change the host, so the browser's own word comes first.
    if site:
        is_foreign = site not in ("same-origin", "none")
    else:
        is_foreign = origin is not None and urlsplit(origin).netloc != request.host
    if is_foreign:
        raise PermissionDeniedError("another web site may not call this service")
