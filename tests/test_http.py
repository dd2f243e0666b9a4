"""LanguageTool's API and the JSON methods, on a real gateway."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

import language_tool_python
import pytest

from tests.gateway import run_gateway
from tests.storage import new_key

TEXT = "😀 Я знаю що наш 🚀🚀 проект готовий."


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return str(tmp_path_factory.mktemp("http") / "gec.sqlite")


@pytest.fixture(scope="module")
def server(database):
    with run_gateway("--http-port", "0", "--database", database, GEC_LOG_REQUESTS="all") as gateway:
        yield gateway


def check(server, **form):
    response = server.http("/v2/check", data={"language": "auto"} | form)
    assert response.status_code == 200, response.text
    return response.json()


def found(text, answer):
    units = text.encode("utf-16-le")
    return [
        (
            units[2 * match["offset"] :][: 2 * match["length"]].decode("utf-16-le"),
            *(one["value"] for one in match["replacements"][:1]),
        )
        for match in answer["matches"]
    ]


@pytest.mark.parametrize(
    ("language", "text", "fixed"),
    [
        ("uk-UA", TEXT, "😀 Я знаю, що наш 🚀🚀 проєкт готовий."),
        ("en-US", "🚀 I did not recieve 🍎 a apple.", "🚀 I did not receive 🍎 an apple."),
        ("auto", "Зустріч 31 квітня.", "Зустріч 31 квітня."),
    ],
)
def test_language_tools_own_client_corrects_text_with_emoji(server, language, text, fixed):
    with language_tool_python.LanguageTool(language, remote_server=server.url) as tool:
        assert tool.correct(text) == fixed


def test_matches_count_utf16_and_an_insertion_underlines_a_word(server):
    answer = check(server, text=TEXT)
    assert found(TEXT, answer) == [("знаю", "знаю,"), ("проект", "проєкт")]
    assert (answer["language"]["code"], answer["warnings"]["incompleteResults"]) == ("uk-UA", False)


def test_annotated_markup_is_passed_over_and_counted(server):
    parts = [
        {"markup": "<p>"},
        {"text": "😀 Я "},
        {"markup": "<проект>"},
        {"text": "знаю"},
        {"markup": "</b>"},
        {"text": " що це так"},
        {"markup": "<p>", "interpretAs": "\n\n"},
        {"text": "Це проект."},
    ]
    answer = check(server, data=json.dumps({"annotation": parts}))
    whole = "".join(part.get("text") or part["markup"] for part in parts)
    assert found(whole, answer) == [(" що", ", що"), ("проект", "проєкт")]
    assert len(answer["sentenceRanges"]) == 2


def test_rules_and_categories_are_chosen_by_language_tools_fields(server):
    comma = check(server, text=TEXT)["matches"][0]["rule"]["id"]
    for fields, left in (
        ({"disabledRules": f"WHITESPACE_RULE,{comma}"}, "проект"),
        ({"disabledCategories": "PUNCTUATION"}, "проект"),
        ({"enabledRules": comma, "enabledOnly": "true"}, "знаю"),
    ):
        assert [match[0] for match in found(TEXT, check(server, text=TEXT, **fields))] == [left]


def test_an_incomplete_check_says_so(server):
    answer = check(server, text="Це так. Das habe ich leider nicht gewusst.")
    assert answer["warnings"]["incompleteResults"]


def test_a_key_brings_its_preferences_and_its_rate_limit(server, database):
    key = new_key(database, rate=200)
    headers = {"Authorization": f"Bearer {key}"}
    assert server.http("/api/UpdatePreferences", json={"add_words": ["проект"]}, headers=headers).ok
    assert len(check(server, text=TEXT * 9, apiKey=key)["matches"]) == 9
    for sent, status in ((key, 429), ("gec_wrong", 401), ("another service's", 200)):
        assert server.http("/v2/check", data={"text": TEXT, "apiKey": sent}).status_code == status


@pytest.mark.parametrize(
    ("path", "request_", "status", "cause"),
    [
        ("/v2/check", {"data": {"language": "uk"}}, 400, "text or data"),
        ("/v2/check", {"data": {"text": "a", "language": "xx"}}, 400, "not supported"),
        ("/v2/check", {"data": {"data": "{"}}, 400, "JSON"),
        ("/v2/check", {"data": {"data": '{"text": "\\ud800"}'}}, 400, "JSON"),
        ("/v2/check", {"data": {"text": "я" * 100_001}}, 400, "too long"),
        ("/api/Correct", {"json": {"txt": "a"}}, 400, "txt"),
        ("/api/Correct", {"json": {"text": "\ud800"}}, 400, "surrogate"),
        ("/api/Correct", {"json": [1]}, 400, "JSON"),
        ("/api/Correct", {"json": {"text": "a" * (5 << 20)}}, 413, "size"),
        ("/api/Nothing", {"json": {}}, 404, "method"),
    ],
)
def test_a_bad_request_names_its_cause(server, path, request_, status, cause):
    response = server.http(path, **request_)
    assert response.status_code == status and cause in response.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "site.test", "Origin": "http://site.test", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_another_site_is_refused(server, headers):
    assert server.http("/api/ListDocuments", json={}, headers=headers).status_code == 403
    assert server.http("/v2/check?text=a", headers=headers).status_code == 403


def test_an_extension_may_check_but_not_read_and_a_form_may_not_write(server):
    headers = {"Origin": "moz-extension://abc", "Sec-Fetch-Site": "cross-site"}
    assert server.http("/v2/check", data={"text": "a"}, headers=headers).ok
    assert server.http("/api/ListDocuments", json={}, headers=headers).status_code == 403
    assert server.http("/api/DeleteData", data="{}").status_code == 400


def test_a_query_never_reaches_the_log(server):
    assert server.http(f"/v2/check?language=uk&text={quote(TEXT)}+Qwerty").json()["matches"]
    address = urlsplit(server.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(b"GET /v2/check?text=Qwerty and more HTTP/1.1\r\n\r\n")
        assert b"400" in connection.recv(100)
    check(server, text="")
    assert "method=HttpCheck" in "".join(server.log)
    assert "Qwerty" not in "".join(server.log) + server.scrape()


def test_http_shares_the_admission_limit_and_can_require_keys(database):
    settings = {"GEC_QUEUE_SECONDS": "0.01", "GEC_REQUIRE_KEY": "true", "GEC_DATABASE": database}
    key = new_key(database)

    def status(number):
        text = "".join(f"Це речення № {number} і {line}. " for line in range(60))
        return gateway.http("/v2/check", data={"text": text, "apiKey": key}).status_code

    with run_gateway("--http-port", "0", **settings) as gateway, ThreadPoolExecutor(8) as pool:
        assert gateway.http("/v2/check", data={"text": TEXT}).status_code == 401
        assert gateway.http("/api/GetAccount", json={}).status_code == 401
        assert set(pool.map(status, range(16))) == {200, 429}
        assert gateway.metric("gec_refusals_total", reason="queue_full")
