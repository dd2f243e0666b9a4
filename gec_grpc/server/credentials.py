"""The gateway's TLS, which follows its files as they are renewed."""

import logging

import grpc

from gec_grpc.config import Settings
from gec_grpc.errors import ConfigError
from gec_grpc.tls import Pems, Tls

log = logging.getLogger("gec_grpc")


def server_credentials(settings: Settings) -> grpc.ServerCredentials | None:
    tls = Tls(ca=settings.tls_client_ca, certificate=settings.tls_certificate, key=settings.tls_key)
    if not (first := tls.read_for_server()):
        return None
    current, problem = first, ""

    def renewed() -> grpc.ServerCertificateConfiguration | None:
        """Called for each connection. None keeps what is in use."""
        nonlocal current, problem
        try:
            previous, current, problem = current, tls.read(), ""
        except ConfigError as error:
            if problem != str(error):
                problem = str(error)
                log.warning("keeping the TLS certificate in use: %s", problem)
            return None
        return None if current == previous else _configuration(current)

    return grpc.dynamic_ssl_server_credentials(_configuration(first), renewed, bool(first.ca))  # type: ignore[arg-type]


def _configuration(pems: Pems) -> grpc.ServerCertificateConfiguration:
    assert pems.key and pems.certificate
    return grpc.ssl_server_certificate_configuration([(pems.key, pems.certificate)], pems.ca)
