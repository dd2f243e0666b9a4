"""The editor page, in Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.gateway import run_gateway
from tests.storage import new_key

TEXT = "😀 Я знаю що наш проект готовий."
HOSTILE = '<img src=x onerror="window.ran=1"> Це проект <script>window.ran=1</script>'
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return str(tmp_path_factory.mktemp("editor") / "gec.sqlite")


@pytest.fixture(scope="module")
def server(database):
    with run_gateway("--http-port", "0", "--database", database) as gateway:
        yield gateway


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        # Its sandbox does not start for root.
        sandbox = os.geteuid() != 0
        yield playwright.chromium.launch(
            executable_path=path, args=_QUIET, chromium_sandbox=sandbox
        )


@pytest.fixture
def page(browser, server, database):
    with browser.new_context() as context:
        page, problems, urls = context.new_page(), [], []
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("request", lambda request: urls.append(request.url))
        page.goto(server.url)
        expect(page.locator("#account-name")).to_have_text("local")
        page.click("#switch-account")
        page.fill("#key", new_key(database))
        page.keyboard.press("Enter")
        expect(page.locator("#switch-account")).to_have_text("Sign out")
        yield page
    assert not problems
    assert all(url.removeprefix("blob:").startswith(server.url) for url in urls)


def shows(page, *underlined):
    expect(page.locator("#findings")).to_have_attribute("aria-busy", "false")
    expect(page.locator("mark")).to_have_text([*underlined])


def test_edits_are_accepted_and_rejected_by_mouse(page):
    page.fill("#text", TEXT)
    shows(page, "знаю", "проект")
    box = page.locator("mark").last.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    card = page.locator(".card.chosen")
    expect(card.locator("ins")).to_have_text("проєкт")
    expect(card.locator(".message")).not_to_be_empty()
    card.get_by_text("Accept").click()
    shows(page, "знаю")
    card.get_by_text("Reject").click()
    shows(page)
    expect(page.locator("#text")).to_have_value(TEXT.replace("проект", "проєкт"))


def test_the_keyboard_does_the_same_and_can_undo(page):
    page.fill("#text", TEXT)
    shows(page, "знаю", "проект")
    for key in ("F8", "Enter", "Delete"):
        page.keyboard.press(key)
    shows(page)
    expect(page.locator("#text")).to_have_value(TEXT.replace("знаю", "знаю,"))
    page.keyboard.press("Control+z")
    expect(page.locator("#text")).to_have_value(TEXT)


def test_a_whole_sentence_is_chosen_from_the_n_best(page):
    page.fill("#text", TEXT)
    shows(page, "знаю", "проект")
    page.locator(".card").first.click()
    sentences = page.locator(".card.chosen .hypotheses button")
    assert sentences.count() > 1
    sentences.first.click()
    expect(page.locator("#text")).to_have_value("😀 Я знаю, що наш проєкт готовий.")


def test_a_word_joins_the_dictionary_and_leaves_it(page):
    page.fill("#text", "I did not recieve it.")
    shows(page, "recieve")
    page.locator(".card").click()
    page.get_by_text("Add to dictionary").click()
    shows(page)
    page.click("#show-preferences")
    page.locator("#dictionary").get_by_text("Remove").click()
    shows(page, "recieve")


def test_html_stays_text_through_checking_saving_and_reopening(page):
    page.fill("#title", HOSTILE)
    page.fill("#text", HOSTILE)
    shows(page, "проект")
    page.locator(".card").click()
    page.keyboard.press("Control+s")
    expect(page.locator("#status")).to_have_text("Saved.")
    page.reload()
    page.click("#show-documents")
    page.get_by_role("button", name=HOSTILE).click()
    shows(page, "проект")
    expect(page.locator("#text")).to_have_value(HOSTILE)
    expect(page.locator("#backdrop")).to_have_text(HOSTILE)
    assert page.locator("main img, main script, dialog img").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_file_opens_in_its_format_or_says_why_not(page, tmp_path):
    (good := tmp_path / "a.md").write_bytes("\ufeffЦе проект.\r\n\r\n    проект\r\n".encode())
    (bad := tmp_path / "b.txt").write_bytes(TEXT[2:].encode("cp1251"))
    page.set_input_files("#file", good)
    shows(page, "проект")
    page.set_input_files("#file", bad)
    expect(page.locator("#status")).to_contain_text("not UTF-8")


def test_a_page_of_another_site_cannot_reach_the_local_account(browser, server):
    def saved():
        return server.http("/api/ListDocuments", json={}).json()["documents"]

    server.http("/api/SaveDocument", json={"document": {"text": "Таємниця."}})
    with browser.new_page() as page:
        # The metrics port is another origin, with a page of no rules.
        page.goto(f"http://{server.metrics_address}/livez")
        attempts = """url => Promise.allSettled([
            fetch(url, {method: "POST", body: "{}", headers: {"Content-Type": "application/json"}}),
            fetch(url, {method: "POST", body: "{}", mode: "no-cors"}),
        ]).then(all => all.map(one => one.status))"""
        assert page.evaluate(attempts, f"{server.url}/api/DeleteData")[0] == "rejected"
    assert len(saved()) == 1
