"""`gec-grpc data`, on small files."""

import random
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.evaluation.corpus import read_m2
from gec_grpc.languages.uk.lexicon import LEXICON
from gec_grpc.training.error_rates import learn_rates
from gec_grpc.training.noise import Noise
from tests.gateway import COMMAND

pytest.importorskip("torch", reason="needs the train extra")

HABITS = [
    ("Я знаю що він тут.", "Я знаю, що він тут."),
    ("Він був в школі.", "Він був у школі."),
    ("Це слідуючий крок.", "Це наступний крок."),
    ("Там немає вода.", "Там немає води."),
]
# Numbered, since duplicates do not count.
PEOPLE = [(f"{n} {wrong}", f"{n} {right}") for n in range(30) for wrong, right in HABITS]
CLEAN = "Брат каже, що наступний потяг стоїть у полі без причини."


def data(folder, arguments, pairs, newline="\n", encoding="utf-8"):
    for name, lines in zip(("source", "target"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text("\n".join(lines), encoding, newline=newline)
    command = [*COMMAND, "data", *arguments.split(), "--parallel", "source", "target"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def written(folder):
    files = (folder / name for name in ("source.txt", "target.txt"))
    return list(zip(*(file.read_text("utf-8").splitlines() for file in files), strict=True))


def test_corrupt_makes_peoples_errors_in_other_sentences(tmp_path):
    (tmp_path / "clean").write_text(f"{CLEAN}\n" * 200, encoding="utf-8")
    assert data(tmp_path, "corrupt clean --output first", PEOPLE).returncode == 0
    sources, targets = zip(*written(tmp_path / "first"), strict=True)
    assert set(targets) == {CLEAN} and CLEAN in sources
    for error in ("каже що", "слідуючий", "в полі", "без причина"):
        assert any(error in source for source in sources), error

    (tmp_path / "clean").write_text(f"{CLEAN}\n\n" * 200, "utf-8-sig", newline="\r\n")
    data(tmp_path, "corrupt clean --output second", PEOPLE, "\r\n", "utf-8-sig")
    assert written(tmp_path / "second") == written(tmp_path / "first")


def test_the_rate_sets_how_many_sentences_get_an_error():
    rates, rng = learn_rates(PEOPLE, LEXICON), random.Random(0)
    none, few, many = (
        sum(Noise(rates, LEXICON, rate).corrupt(CLEAN, rng) != CLEAN for _ in range(200))
        for rate in (0, 0.02, 1)
    )
    assert 0 == none < few < many


def test_prepare_drops_duplicates_and_pairs_of_another_meaning(tmp_path):
    stranger = ("Кіт спить на дивані.", "Парламент ухвалив бюджет.")
    result = data(tmp_path, "prepare --output out", [HABITS[0], HABITS[0], stranger, HABITS[1]])
    assert result.returncode == 0, result.stderr
    assert written(tmp_path / "out") == HABITS[:2]


def test_prepare_merges_adjacent_edits_and_flattens_the_others(tmp_path):
    right = "Я знаю, що в нього є новий комп'ютер."
    pairs = [("Я знаю що в нього є нова компютер.", right)]
    data(tmp_path, "prepare --min-similarity 0 --flatten --output out", pairs)
    assert written(tmp_path / "out") == [
        ("Я знаю що в нього є новий комп'ютер.", right),
        ("Я знаю, що в нього є нова компютер.", right),
    ]
    assert [len(item.references) for item in read_m2(str(tmp_path / "out" / "edits.m2"))] == [1, 1]


SENTENCES = st.lists(st.sampled_from(["він", "знає", "що", "у", "в", ","]), min_size=1).map(
    " ".join
)


@given(SENTENCES, SENTENCES)
def test_flattening_gives_a_pair_for_each_edit(source, target):
    from gec_grpc.training.preparation import flattened, merged_edits

    pairs = list(flattened((source, target)))
    assert len(pairs) == max(len(merged_edits((source, target))), 1)
    assert {right for _, right in pairs} == {target}
    assert all(wrong != target for wrong, _ in pairs) or source == target
