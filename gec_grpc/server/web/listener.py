"""Opens the HTTP port, with the same TLS as gRPC's."""

import ssl
from contextlib import suppress

from aiohttp import web

from gec_grpc.config import Settings
from gec_grpc.errors import ConfigError
from gec_grpc.tls import Tls

# LanguageTool's clients may put the text in the query.
_MAX_REQUEST_LINE = 1 << 20


async def listen_for_http(app: web.Application, settings: Settings, grace: float) -> web.AppRunner:
    runner = web.AppRunner(
        app,
        # It would hold query strings. Checks have the gateway's own log.
        access_log=None,
        handler_cancellation=True,
        shutdown_timeout=grace,
        max_line_size=_MAX_REQUEST_LINE,
    )
    await runner.setup()
    tls = Tls(ca=settings.tls_client_ca, certificate=settings.tls_certificate, key=settings.tls_key)
    context = _following(tls) if tls.certificate else None
    try:
        await web.TCPSite(
            runner,
            settings.bare_host,
            settings.http_port,
            ssl_context=context,
            reuse_port=settings.processes > 1,
        ).start()
    except OSError as error:
        raise ConfigError(f"HTTP port {settings.http_port}: {error.strerror}") from None
    return runner


def _following(tls: Tls) -> ssl.SSLContext:
    """A context that hands each connection to one made from the files as they are now."""
    pems, first = tls.read(), _context(tls)
    current = first

    def renew(connection: ssl.SSLObject, *_: object) -> None:
        nonlocal pems, current
        with suppress(ConfigError, OSError):
            if (found := tls.read()) != pems:
                pems, current = found, _context(tls)
        connection.context = current

    first.sni_callback = renew
    return first


def _context(tls: Tls) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tls.certificate, tls.key)
    if tls.ca:
        context.load_verify_locations(tls.ca)
        context.verify_mode = ssl.CERT_REQUIRED
    return context
