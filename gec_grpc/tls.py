"""Certificates and keys in PEM files, checked so that a mistake is named at the start."""

import codecs
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gec_grpc.errors import ConfigError


class Pems(NamedTuple):
    ca: bytes | None
    key: bytes | None
    certificate: bytes | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Tls:
    """`ca` signs the other side's certificate; a client without it trusts the public authorities.
    `certificate` and `key` are this side's own."""

    ca: str | Path = ""
    certificate: str | Path = ""
    key: str | Path = ""

    def read(self) -> Pems:
        if bool(self.certificate) != bool(self.key):
            raise ConfigError("a TLS certificate and its key go together")
        try:
            pems = Pems(*(_read(path) for path in (self.ca, self.key, self.certificate)))
        except OSError as error:
            raise ConfigError(f"{error.filename}: {error.strerror}") from None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            if self.ca:
                context.load_verify_locations(self.ca)
        except ssl.SSLError:
            raise ConfigError(f"{self.ca} holds no PEM certificate") from None
        try:
            if self.certificate:
                context.load_cert_chain(self.certificate, self.key, password="")
        except ssl.SSLError:
            raise ConfigError(
                f"{self.certificate} and {self.key} are not a PEM certificate and its "
                "unencrypted key"
            ) from None
        return pems

    def read_for_server(self) -> Pems | None:
        """None means plain text, which only naming no file at all asks for."""
        if self.ca and not self.certificate:
            raise ConfigError("checking clients' certificates needs the server's own, with its key")
        pems = self.read()
        return pems if pems.certificate else None


def _read(path: str | Path) -> bytes | None:
    return Path(path).read_bytes().removeprefix(codecs.BOM_UTF8) if path else None
