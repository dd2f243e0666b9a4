"""Keys, preferences, feedback and documents, on a real gateway and each kind of database."""

import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import sqlalchemy as sa

from gec_grpc import errors
from gec_grpc.cli.main import main
from gec_grpc.client import Client
from gec_grpc.store import schema
from gec_grpc.v1 import gec_pb2 as pb
from tests.gateway import run_gateway
from tests.processes import wait_for
from tests.storage import in_database, new_key

TEXT, FIXED = "Я знаю що наш проект готовий.", "Я знаю, що наш проєкт готовий."


@pytest.fixture(scope="module")
def database(new_database):
    return new_database()


@pytest.fixture(scope="module")
def server(database):
    with run_gateway(GEC_DATABASE=database) as gateway:
        yield gateway


@pytest.fixture
def sign_in(server, database):
    with ExitStack() as stack:
        yield lambda key=None: stack.enter_context(
            Client(server.address, key=new_key(database) if key is None else key, retries=False)
        )


@pytest.fixture
def account(database, capsys):
    def run(*arguments, status=0):
        assert main(["account", *map(str, arguments), "--database", database]) == status
        return capsys.readouterr().out.strip()

    return run


def judge(client, sentence, accepted, original="проект"):
    (edit,) = (one for one in client.correct(sentence).edits if one.original == original)
    place = {"start": edit.start, "end": edit.end, "replacement": edit.replacement}
    return client.call(pb.SendFeedbackRequest(sentence=sentence, accepted=accepted, **place)).muted


def save(client, **fields):
    return client.call(pb.SaveDocumentRequest(document=pb.Document(**fields)))


def everything(database):
    def read(db):
        return {t.name: db.execute(sa.select(t)).all() for t in schema.metadata.sorted_tables}

    return in_database(database, read)


def is_refused(client):
    try:
        client.correct(TEXT)
    except errors.UnauthenticatedError:
        return True
    return False


def test_keys_are_made_and_revoked_on_the_command_line(account, sign_in, database):
    first, second = account("create", "Олена"), account("add-key", "олена")
    assert sign_in(first).call(pb.GetAccountRequest()).name == "олена"
    assert first[4:] not in repr(everything(database))
    account("create", "олена", status=1)
    first_id = account("list").partition("олена")[2].split("key ")[1][:12]
    account("revoke", "олена", "--key", first_id)
    wait_for(lambda: is_refused(sign_in(first)), 10)
    assert not is_refused(sign_in(second))
    account("delete", "олена")
    wait_for(lambda: is_refused(sign_in(second)), 10)
    with pytest.raises(errors.UnauthenticatedError):
        list(sign_in(second).correct_stream([TEXT]))


def test_registration_is_closed(sign_in):
    with pytest.raises(errors.PermissionDeniedError):
        sign_in("").call(pb.RegisterRequest(name="anyone"))


def test_preferences_are_one_accounts_alone_even_in_the_cache(sign_in):
    own, other, nobody = sign_in(), sign_in(), sign_in("")
    assert other.correct(TEXT).corrected_text == own.correct(TEXT).corrected_text == FIXED
    comma = own.correct(TEXT).edits[0].rule_id
    own.call(pb.UpdatePreferencesRequest(add_words=["Проекти "], disable_rules=[comma]))
    assert own.correct(TEXT).corrected_text == TEXT
    assert [answer.corrected_text for _, answer in own.correct_stream([TEXT])] == [TEXT]
    assert [page.corrected_text for page in own.job_pages(own.submit_job(TEXT))] == [TEXT]
    assert other.correct(TEXT).corrected_text == nobody.correct(TEXT).corrected_text == FIXED
    own.call(pb.UpdatePreferencesRequest(remove_words=["Проекти"], enable_rules=[comma]))
    assert own.correct(TEXT).corrected_text == FIXED


def test_a_cache_hit_tells_nothing_of_another_account(sign_in, server):
    sign_in().correct(secret := "Це таємне речення.")
    hits = server.metric("gec_sentences_total", cache="hit")
    sign_in().correct(secret)
    assert server.metric("gec_sentences_total", cache="hit") == hits


def test_an_edit_that_keeps_being_rejected_is_muted_for_that_account(sign_in):
    own, other = sign_in(), sign_in()
    texts = ["Це проект.", "Новий проект тут.", "Той проект теж."]
    assert [judge(own, texts[0], verdict) for verdict in (False, False, True)] == [False] * 3
    assert [judge(own, text, False) for text in texts] == [False, False, True]
    assert own.correct(TEXT).corrected_text == "Я знаю, що наш проект готовий."
    assert other.correct(TEXT).corrected_text == FIXED
    muted = own.call(pb.GetAccountRequest()).muted_edits
    own.call(pb.UpdatePreferencesRequest(unmute_edits=muted))
    assert own.correct(TEXT).corrected_text == FIXED


def test_a_muted_comma_is_not_every_comma(sign_in):
    own = sign_in()
    for text in ("Я знаю що це так.", "Він каже що прийде.", "Вона думає що встигне."):
        judge(own, text, False, original="")
    assert not own.correct("Ми бачимо що це так.").edits
    assert own.correct("Я прийду але не сьогодні.").edits


def test_feedback_exports_as_parallel_text(account, sign_in, tmp_path):
    own = sign_in(account("create", "teacher"))
    judge(own, TEXT, True)
    judge(own, TEXT, True, original="")
    judge(own, "Це\nпроект.", False)
    account("export", "teacher", "--output", tmp_path)
    sides = ((tmp_path / f"{side}.txt").read_text().splitlines() for side in ("source", "target"))
    assert set(zip(*sides, strict=True)) == {(TEXT, FIXED), ("Це проект.", "Це проект.")}
    assert not sign_in().call(pb.ExportFeedbackRequest()).pairs


def test_a_document_comes_back_as_saved_and_is_not_overwritten_unseen(sign_in):
    own, text = sign_in(), "\ufeffРядок\r\n\0😀"
    first = save(own, title="'; DROP TABLE documents;\0", text=text, format=pb.FORMAT_HTML)
    assert own.call(pb.GetDocumentRequest(id=first.id)) == first and first.text == text
    save(own, id=first.id, revision=first.revision, title="Друга", text="нове")
    with pytest.raises(errors.ConflictError):
        save(own, id=first.id, revision=first.revision, text="старе")
    assert [one.title for one in own.call(pb.ListDocumentsRequest()).documents] == ["Друга"]
    own.call(pb.DeleteDocumentRequest(id=first.id))
    assert not own.call(pb.ListDocumentsRequest()).documents


def test_no_account_reaches_anothers_documents_or_jobs(sign_in):
    own = sign_in()
    document, token = save(own, text=TEXT), own.submit_job(TEXT)
    for other in (sign_in(), sign_in("")):
        for request in (
            pb.GetDocumentRequest(id=document.id),
            pb.GetDocumentRequest(id="\0"),
            pb.SaveDocumentRequest(document=document),
            pb.DeleteDocumentRequest(id=document.id),
            pb.GetJobRequest(token=token),
            pb.GetJobPageRequest(token=token),
            pb.CancelJobRequest(token=token),
        ):
            with pytest.raises(errors.NotFoundError):
                other.call(request)
        assert not other.call(pb.ListDocumentsRequest()).documents
        other.call(pb.DeleteDataRequest())
    assert own.call(pb.GetDocumentRequest(id=document.id)) == document
    assert [page.corrected_text for page in own.job_pages(token)] == [FIXED]


def test_an_account_deletes_all_that_it_stored(sign_in, database, server):
    own, text = sign_in(), "Це Qwertyuiop проект."
    save(own, text=text)
    list(own.job_pages(own.submit_job(text)))
    own.call(pb.UpdatePreferencesRequest(add_words=["Qwertyuiop"]))
    judge(own, text, False)
    assert repr(everything(database)).count("Qwertyuiop") >= 4
    own.call(pb.DeleteDataRequest())
    assert "Qwertyuiop" not in repr(everything(database)) + "".join(server.log) + server.scrape()
    if "://" not in database:
        assert b"Qwertyuiop" not in Path(database).read_bytes()


def test_a_rate_limit_refuses_calls_and_slows_streams_of_one_account(sign_in, database):
    key = new_key(database, rate=600)
    limited = sign_in(key)
    limited.correct("Так. " * 116)
    with pytest.raises(errors.OverloadedError, match="rate limit"):
        limited.correct(TEXT)
    assert sign_in().correct(TEXT).corrected_text == FIXED
    assert [answer.corrected_text for _, answer in limited.correct_stream([TEXT])] == [FIXED]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (pb.UpdatePreferencesRequest(add_words=["я" * 101]), "100 characters"),
        (pb.UpdatePreferencesRequest(disable_rules=["none"]), "unknown rule"),
        (pb.SendFeedbackRequest(sentence="Так.", end=9), "span"),
        (pb.ExportFeedbackRequest(page_token="\0"), "page_token"),
        (pb.SaveDocumentRequest(document=pb.Document(text="я" * 100_001)), "100000"),
    ],
)
def test_a_bad_request_names_its_cause(sign_in, request_, cause):
    with pytest.raises(errors.InvalidArgumentError, match=cause):
        sign_in().call(request_)


def test_off_loopback_stored_data_needs_a_key_and_a_check_stores_nothing(tmp_path):
    database = tmp_path / "gec.sqlite"
    settings = {"GEC_DATABASE": str(database), "GEC_OPEN_REGISTRATION": "true"}
    with run_gateway("--host", "0.0.0.0", **settings) as gateway:
        address = gateway.address.replace("0.0.0.0", "127.0.0.1")
        with Client(address) as nobody, Client(address, key="gec_guess") as guesser:
            assert nobody.correct(TEXT).corrected_text == FIXED
            assert is_refused(guesser)
            for request in (pb.ListDocumentsRequest(), pb.SubmitJobRequest()):
                with pytest.raises(errors.UnauthenticatedError):
                    nobody.call(request)
            assert not database.exists()
            key = nobody.call(pb.RegisterRequest(name="new")).key
        with Client(address, key=key) as registered:
            assert registered.call(pb.GetAccountRequest()).characters_a_minute
    assert database.stat().st_mode & 0o077 == 0


def test_checks_outlive_the_database_and_accounts_return_with_it(postgres):
    database = postgres.new_database()
    key = new_key(database)
    with (
        run_gateway(GEC_DATABASE=database) as gateway,
        Client(gateway.address, key=key, retries=False) as own,
        Client(gateway.address) as nobody,
    ):
        document = save(own, text=TEXT)
        postgres.stop()
        try:
            with pytest.raises(errors.UnavailableError, match="database"):
                save(own, text=TEXT)
            assert nobody.correct(TEXT).corrected_text == FIXED
        finally:
            postgres.start()
        time.sleep(2.1)  # a failed look-up is remembered so long
        assert own.call(pb.GetDocumentRequest(id=document.id)) == document
