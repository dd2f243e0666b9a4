import asyncio
import subprocess

import pytest
import requests
import trustme

from gec_grpc.client import AsyncClient, Client, Tls
from gec_grpc.config import Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError, UnavailableError
from gec_grpc.server.credentials import server_credentials
from tests.gateway import COMMAND, failure_to_start, run_gateway
from tests.triton import run_triton

TEXT, FIXED = "Сусід каже що дощ іде.", "Сусід каже, що дощ іде."


def issue(folder):
    """A new authority, and a certificate of its that does for either side."""
    folder.mkdir(exist_ok=True)
    tls = Tls(ca=folder / "ca.crt", certificate=folder / "tls.crt", key=folder / "tls.key")
    authority = trustme.CA()
    leaf = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tls.ca)
    leaf.cert_chain_pems[0].write_to_path(tls.certificate)
    leaf.private_key_pem.write_to_path(tls.key)
    return tls


def variables(tls):
    return {"GEC_TLS_CERTIFICATE": str(tls.certificate), "GEC_TLS_KEY": str(tls.key)}


def is_answered(gateway, tls):
    with Client(gateway.address, tls=tls, retries=False) as client:
        try:
            return client.correct(TEXT).corrected_text == FIXED
        except UnavailableError:
            return False


def is_answered_by_https(gateway, tls):
    identity = (tls.certificate, tls.key) if tls.certificate else None
    try:
        return gateway.http("/v2/languages", verify=str(tls.ca), cert=identity).ok
    except requests.ConnectionError:
        return False


def test_tls_follows_a_renewed_certificate_and_outlasts_a_broken_one(tmp_path):
    tls = issue(tmp_path)
    old = Tls(ca=tls.ca.copy(tmp_path / "old.crt"))
    with run_gateway("--http-port", "0", **variables(tls)) as gateway:
        assert is_answered(gateway, old) and is_answered_by_https(gateway, old)
        assert not is_answered(gateway, None) and not is_answered(gateway, Tls())
        assert gateway.get("/readyz")[0] == 200
        issue(tmp_path)
        assert is_answered(gateway, Tls(ca=tls.ca)) and not is_answered(gateway, old)
        assert is_answered_by_https(gateway, tls) and not is_answered_by_https(gateway, old)
        tls.key.write_text("half written")
        assert is_answered(gateway, Tls(ca=tls.ca))


def test_mutual_tls_admits_only_the_authoritys_clients(tmp_path):
    tls, other = issue(tmp_path), issue(tmp_path / "other")
    for path in (tls.ca, tls.certificate, tls.key):  # as Windows saves them
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")

    async def answer():
        async with AsyncClient(gateway.address, tls=tls) as client:
            return await client.correct(TEXT)

    settings = variables(tls) | {"GEC_TLS_CLIENT_CA": str(tls.ca), "GEC_HTTP_PORT": "0"}
    with run_gateway(**settings) as gateway:
        assert is_answered_by_https(gateway, tls)
        assert not is_answered_by_https(gateway, Tls(ca=tls.ca))
        assert is_answered(gateway, tls)
        assert asyncio.run(answer()).corrected_text == FIXED
        assert not is_answered(gateway, Tls(ca=tls.ca))
        assert not is_answered(
            gateway, Tls(ca=tls.ca, certificate=other.certificate, key=other.key)
        )
        flags = ["--tls-ca", tls.ca, "--tls-certificate", tls.certificate, "--tls-key", tls.key]
        command = [*COMMAND, "correct", "--server", gateway.address, *flags, "--text", TEXT]
        assert subprocess.check_output(command).decode() == f"{FIXED}\n"


def test_a_wrong_setup_stops_the_start_and_never_means_plain_text(tmp_path):
    tls, other = issue(tmp_path), issue(tmp_path / "other")
    assert "needs the server's own" in failure_to_start(GEC_TLS_CLIENT_CA=str(tls.ca))
    for certificate, key, cause in [
        (tls.certificate, "", "go together"),
        ("", tls.key, "go together"),
        (tls.certificate, other.key, "its unencrypted key"),
        (tmp_path / "missing", tls.key, "missing: No such file"),
    ]:
        with pytest.raises(ConfigError, match=cause):
            server_credentials(Settings(tls_certificate=str(certificate), tls_key=str(key)))


def test_the_link_to_triton_takes_mutual_tls(tmp_path):
    tls = issue(tmp_path)
    flags = ["--tls-certificate", tls.certificate, "--tls-key", tls.key, "--tls-client-ca", tls.ca]
    identity = {"triton_tls_certificate": str(tls.certificate), "triton_tls_key": str(tls.key)}
    with run_triton(tmp_path, flags=flags) as triton:
        for own, is_admitted in ((identity, True), ({}, False)):
            with Engine(
                Settings(triton=triton.address, triton_tls_ca=str(tls.ca), **own)
            ) as engine:
                assert (engine.correct(TEXT).skipped == ()) == is_admitted
