import json
import subprocess

import pytest

from gec_grpc.cli.main import main
from tests.gateway import COMMAND

M2 = """\
S Я знаю що він тут .
A 2 2|||Punctuation|||,|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S Це новий книга і ручка .
A 1 2|||G/Gender|||нова|||REQUIRED|||-NONE-|||0
A 3 4|||Spelling|||й|||REQUIRED|||-NONE-|||0

S Тут усе гаразд .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
"""
SOURCE = "Я знаю що він тут.\nЦе новий книга і ручка.\nТут усе гаразд.\n"
REFERENCE = "Я знаю, що він тут.\nЦе нова книга й ручка.\nТут усе гаразд.\n"
HYPOTHESIS = "Я знаю, що він тут.\nЦе нова книга і ручка.\nТут, усе гаразд.\n"


@pytest.fixture
def evaluate(tmp_path):
    files = {"m2": M2, "source": SOURCE, "reference": REFERENCE, "hypothesis": HYPOTHESIS}
    for name, content in files.items():
        (tmp_path / name).write_text(f"\ufeff{content}", encoding="utf-8", newline="\r\n")

    def run(arguments):
        command = [*COMMAND, "evaluate", *arguments.split()]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    return run


@pytest.mark.parametrize(
    "corpus", ["--m2 m2", "--m2 m2 --source source", "--source source --reference reference"]
)
def test_counts_worked_out_on_paper(evaluate, corpus):
    report = json.loads(evaluate(f"{corpus} --hypothesis hypothesis --json").stdout)
    scores = report["system"]["scores"]
    # Two edits are right, one is wrong, and one is missed.
    assert [scores[name] for name in ("Precision", "Recall", "F0.5")] == pytest.approx(
        [200 / 3] * 3
    )
    assert scores["Top-1 accuracy"] == pytest.approx(100 / 3)
    assert report["system"]["categories"]["euphony"]["missed"] == 1
    assert report["system"]["categories"]["punctuation"]["wrong"] == 1
    assert report["unchanged"]["scores"]["F0.5"] == 0


def test_the_reference_itself_scores_full_marks(evaluate):
    report = json.loads(evaluate("--m2 m2 --hypothesis reference --json").stdout)
    assert all(
        score > 99 for name, score in report["system"]["scores"].items() if "Napoles" not in name
    )
    assert report["system"]["f05_interval"][1] == 100
    assert report["system"]["reference_types"]["G/Gender"]["recall"] == 100
    for name, score in report["unchanged"]["scores"].items():
        assert name == "Precision" or score < report["system"]["scores"][name]


def test_edits_are_judged_by_rule_and_on_correct_sentences(evaluate, gateway, tmp_path):
    # The reference mends the first проект only.
    (tmp_path / "source").write_text("Це проект.\nОсь проект.\nВін тут.", encoding="utf-8")
    (tmp_path / "reference").write_text("Це проєкт.\nОсь проект.\nВін тут.", encoding="utf-8")
    result = evaluate(f"--server {gateway.address} --source source --reference reference --json")
    system = json.loads(result.stdout)["system"]
    for table in ("rules", "confidence"):
        assert sum(row["edits"] for row in system[table].values()) == 2
    assert system["rules"]["uk.orthography_2019.word"]["right"] == 50
    assert system["correct_sentences"]["spelling"] == {"changed": 1, "of": 2, "percent": 50}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--m2 source", "line 1"),
        ("--m2 m2 --hypothesis m2", "3 were expected"),
        ("--source m2", "both"),
    ],
)
def test_bad_input_names_its_cause(evaluate, arguments, cause):
    result = evaluate(arguments)
    assert result.returncode == 1 and cause in result.stderr


def test_the_served_pipeline_keeps_its_accuracy(evaluate, gateway):
    report = json.loads(
        evaluate(f"--server {gateway.address} --disable-category style --json").stdout
    )
    scores = report["system"]["scores"]
    low, high = report["system"]["f05_interval"]
    assert 70.8 <= scores["F0.5"] < high and low < scores["F0.5"]
    assert (
        scores["MRR"] > scores["Top-1 accuracy"] > report["unchanged"]["scores"]["Top-1 accuracy"]
    )


def test_the_report_sets_two_systems_side_by_side_and_keeps_text_as_text(tmp_path):
    columns = {
        "source": ["Це проект.", "Це <script> $x$ тут.", "Вони йде додому."],
        "reference": ["Це проєкт.", "Це <script> $x$ тут.", "Вони йдуть додому."],
        "$other$": ["Це проєкт.", "Оце <script> $x$ тут.", "Вони йде додому."],
    }
    for name, lines in columns.items():
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    names = {"source": "source", "reference": "reference", "compare": "$other$", "report": "page"}
    assert main(["evaluate", *(f"--{flag}={tmp_path / name}" for flag, name in names.items())]) == 0
    page = (tmp_path / "page").read_text(encoding="utf-8")
    assert page.count('src="data:image/svg+xml') == page.count("src=") == 7
    assert "<script" not in page
    alarms, misses = page.split("The worst false alarms")[1].split("The worst misses")
    assert "<del> Це</del><ins> Оце</ins>" in alarms.split("$other$")[1]
    assert "<del> йде</del><ins> йдуть</ins>" in misses.split("$other$")[1]
