import json
import os
import subprocess

import pytest

from gec_grpc.api import Format
from gec_grpc.cli.files import Document, write_back
from gec_grpc.cli.main import main
from gec_grpc.errors import ConfigError
from tests.gateway import COMMAND

TEXT = "Я знаю що наш проект готовий."
FIXED = "Я знаю, що наш проєкт готовий."


@pytest.fixture
def correct(gateway):
    def run(*arguments, stdin=b""):
        command = [*COMMAND, "correct", "--server", gateway.address, *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, timeout=300)

    return run


def test_it_works_without_a_server_in_any_locale():
    command = [*COMMAND, "correct", "--text", TEXT]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"LC_ALL": "C"})
    assert (result.returncode, result.stdout.decode()) == (0, FIXED + "\n")


def test_standard_input_keeps_its_bom_and_line_ends(correct):
    result = correct(stdin=f"\ufeff{TEXT}\r\n\r\n{TEXT}".encode())
    assert result.stdout.decode() == f"\ufeff{FIXED}\r\n\r\n{FIXED}"


def test_a_file_may_be_larger_than_a_request(correct, tmp_path):
    text = f"{TEXT}\n" * 5_000
    (tmp_path / "large.txt").write_text(text, encoding="utf-8")
    answer = json.loads(correct(tmp_path / "large.txt", "--output", "json").stdout)
    assert answer["corrected_text"] == f"{FIXED}\n" * 5_000
    last = answer["edits"][-1]
    assert (text[last["start"] : last["end"]], last["category"]) == ("проект", "CATEGORY_SPELLING")
    assert answer["sentences"][-1]["hypotheses"][0]["edits"][-1] == last


def test_diff_shows_edits_and_notices(correct):
    result = correct("--output", "diff", "--text", f"Добре.\n{TEXT} Це 31 квітня.")
    assert result.stdout.decode().splitlines() == [
        "<text>:2:1: Я знаю{+,+} що наш [-проект-]{+проєкт+} готовий.",
        "<text>:2:34: 31 квітня: Такої дати не існує.",
    ]


def test_m2_keeps_words_whole_however_they_are_typed(correct):
    clean, typed = "Мій м'яч в Львові.", "Міи\u0306 м’яч в Льво\u0301ві."
    outputs = [correct("--output", "m2", "--text", text).stdout for text in (clean, typed)]
    assert outputs[0] == outputs[1] and b"A 2 3|||uk.euphony.u_v" in outputs[0]


def test_m2(correct):
    assert correct("--output", "m2", "--text", f"{TEXT} Добре.").stdout.decode().splitlines() == [
        "S Я знаю що наш проект готовий .",
        "A 2 2|||uk.comma.missing|||,|||REQUIRED|||-NONE-|||0",
        "A 4 5|||uk.orthography_2019.word|||проєкт|||REQUIRED|||-NONE-|||0",
        "",
        "S Добре .",
        "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0",
        "",
    ]


def test_an_incomplete_check_exits_non_zero(correct):
    result = correct("--text", f"{TEXT} Das ist leider nicht mein Satz.")
    assert result.returncode == 3
    assert result.stderr.decode() == "<text>:1:31: not checked: another language: de\n"
    assert result.stdout.decode().startswith(FIXED)


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused_by_name(correct, encoding):
    result = correct(stdin=TEXT.encode(encoding))
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"UTF-8" in result.stderr


def test_errors_are_one_line(correct, tmp_path):
    assert correct(tmp_path / "none.txt").stderr.decode().endswith("No such file or directory\n")
    assert correct("--profile", "x", "--text", TEXT).stderr.decode().count("\n") == 1


def test_model_list(capsys, engine):
    assert main(["model", "list"]) == 0
    listed = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert listed == {model.version for model in engine.info().models}


@pytest.fixture
def site(tmp_path):
    files = {
        "a.MD": f"\ufeff{TEXT}\r\n\r\n    проект\r\n",
        "deep/b.html": f'<p title="проект">{TEXT}</p>',
        "clean.txt": FIXED,
        "code.py": TEXT,
        ".git/c.txt": TEXT,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    return files


def test_a_folder_is_checked_and_then_corrected_in_place(correct, site, tmp_path):
    (tmp_path / "a.MD").chmod(0o640)
    report = correct(tmp_path, "--check")
    assert report.returncode == 4
    names = [line.split(":")[0] for line in report.stdout.decode().splitlines()]
    assert names == [str(tmp_path / name) for name in ("a.MD", "deep/b.html")]
    assert correct(tmp_path, "--in-place").returncode == 0
    now = {str(p.relative_to(tmp_path)): p for p in tmp_path.rglob("*") if p.is_file()}
    mended = {name: site[name].replace(TEXT, FIXED) for name in ("a.MD", "deep/b.html")}
    assert {name: path.read_bytes().decode() for name, path in now.items()} == site | mended
    assert now["a.MD"].stat().st_mode & 0o777 == 0o640
    assert correct(tmp_path, "--check").returncode == 0


def test_a_long_marked_up_file_is_read_as_a_whole(correct, tmp_path):
    text = "Це [проект] і проект.\n\n" * 6_000 + "[проект]: https://example.com\n"
    (path := tmp_path / "long.md").write_text(text)
    assert correct(path).stdout.decode() == text.replace("і проект", "і проєкт")


def test_a_file_that_changed_meanwhile_is_left_alone(tmp_path):
    (path := tmp_path / "a.txt").write_text("Нове.")
    with pytest.raises(ConfigError, match="changed"):
        write_back(Document(str(path), TEXT, Format.PLAIN), FIXED)
    assert path.read_text() == "Нове."
