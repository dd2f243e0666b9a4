"""The recipes, on a tiny random encoder and a toy task."""

import io
import json
import shutil
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout
from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest

from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.cli.main import main
from gec_grpc.config import Profile, Settings
from gec_grpc.correctors.suggestions import Suggester
from gec_grpc.engine import Engine
from gec_grpc.languages.uk.lexicon import LEXICON
from gec_grpc.languages.uk.typos import TYPOS
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.tokens import tokenize
from tests.gateway import COMMAND
from tests.test_model_folders import FORMAT_1
lazy from gec_grpc.training.examples import Labeller, make_batches
lazy from gec_grpc.training.loop import on_device
lazy from gec_grpc.training.narrowing import narrow
lazy from gec_grpc.training.network import TaggerNetwork
lazy from tests import checkpoints

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers")

LESSONS = (
    "--base base --parallel source target --validation m2 --learning-rate 0.005 --checkpoints "
    "work --treebank trees --validation-treebank trees --clean-text target --clean-sentences"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    targets = checkpoints.write_toy_task(folder)
    arcs = ["2\tnsubj", "0\troot", "6\tpunct", "6\tmark", "6\tnsubj", "2\tccomp", "2\tpunct"]
    trees = (
        "".join(
            f"{number}\t{token.text}\t_\t_\t_\t_\t{arc}\t_\t"
            f"{'SpaceAfter=No' if number in (2, 6) else '_'}\n"
            for number, (token, arc) in enumerate(zip(tokenize(text), arcs, strict=True), 1)
        )
        for text in targets[:50]
    )
    (folder / "trees").write_text("\n".join(trees), encoding="utf-8")
    checkpoints.write_tiny_encoder(folder / "base", targets)
    return folder


def train(folder, arguments):
    """In this process, which has imported torch already."""
    out, errors = io.StringIO(), io.StringIO()
    with chdir(folder), redirect_stdout(out), redirect_stderr(errors):
        status = main(["train", *arguments.split()])
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), errors.getvalue())


def train_apart(folder, arguments):
    command = [*COMMAND, "train", *arguments.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def assert_places_the_comma(model):
    profile = Profile(stages=("tagger",), tagger=str(model))
    with Engine(Settings(profiles={"fast": profile})) as engine:
        assert engine.correct("Сусід каже що дощ іде.").corrected_text == "Сусід каже, що дощ іде."
        assert not engine.correct("Сусід каже, що дощ іде.").edits


def test_a_tagger_learns_resumes_exports_and_serves(folder):
    recipe = (
        "tagger --base base --layers 1 --parallel source target --validation m2 "
        "--learning-rate 0.005 --clean-text target --clean-sentences 500 "
        "--checkpoints work --output"
    )
    first = train_apart(folder, f"{recipe} first")
    assert first.returncode == 0, first.stderr
    assert "100%" in first.stderr
    assert_places_the_comma(folder / "first")

    # As if the run had died in the second stage.
    (checkpoint,) = folder.glob("work/*/synthetic.pt")
    written = checkpoint.stat().st_mtime_ns
    checkpoint.with_name("gold.pt").unlink()
    assert train_apart(folder, f"{recipe} second").returncode == 0
    assert checkpoint.stat().st_mtime_ns == written
    manifests = [
        json.loads((folder / n / "manifest.json").read_text()) for n in ("first", "second")
    ]
    assert manifests[0] == manifests[1]
    assert "not empty" in train(folder, f"{recipe} first").stderr


@pytest.fixture(scope="module")
def teacher(folder):
    result = train(folder, f"teacher {LESSONS} 4000 --output teacher")
    assert result.returncode == 0, result.stderr
    return "teacher"


def test_a_student_learns_tags_and_trees_from_its_teacher_alone(folder, teacher):
    recipe = f"tagger --teacher {teacher} --layers 1 --epochs 0 {LESSONS} 12000 --output student"
    student = train(folder, recipe)
    assert student.returncode == 0, student.stderr
    assert "'uas': 100" in student.stdout
    assert train(folder, "chooser --model student --validation m2 --output again").returncode == 0
    profile = Profile(stages=("syntax", "tagger"), tagger=str(folder / "again"))
    with Engine(Settings(profiles={"fast": profile})) as engine:
        answer = engine.correct("Сусід каже що дощ іде.")
    assert answer.corrected_text == "Сусід каже, що дощ іде." and not answer.skipped
    assert "not the output of" in train(folder, "tagger --teacher student --output x").stderr


def test_a_narrowed_model_keeps_its_skill_and_learns_from_a_teacher(folder, teacher):
    recipe = f"tagger --start {FORMAT_1} --teacher {teacher} --epochs 0 {LESSONS} 12000"
    student = train(folder, f"{recipe} --teacher-share 0.6 --units 16 --output narrow")
    assert student.returncode == 0, student.stderr
    # The model that it started from has no parser.
    assert "'uas': 100" in student.stdout
    assert_places_the_comma(folder / "narrow")
    wider = train(folder, f"tagger --start narrow --units 17 {LESSONS} 1 --output wider")
    assert "cannot narrow 16" in wider.stderr


def test_a_slimmed_model_keeps_its_skill_with_no_other_teacher(folder):
    start, lessons = SHIPPED_MODELS / "uk-tagger", "--parallel source target --validation m2"
    recipe = f"tagger --start {start} {lessons} --checkpoints work --epochs 0 --clean-sentences 400"
    assert "a multiple of 32" in train(folder, f"{recipe} --width 100 --output odd").stderr
    student = train(folder, f"{recipe} --width 96 --output slim")
    assert student.returncode == 0, student.stderr
    assert np.load(folder / "slim" / "heads.npz")["trunk.weight"].shape[0] == 2 * 96
    assert_places_the_comma(folder / "slim")


@pytest.mark.parametrize("flag", ["--units 8", "--width 32", "--teacher-share 0.5"])
def test_a_flag_that_needs_a_start_is_refused_without_one(folder, flag):
    assert "--start" in train(folder, f"tagger {flag} --validation m2 --output none").stderr


def test_narrowing_removes_units_that_repeat_others_at_no_cost(teacher, folder):
    vocabulary = Vocabulary(folder / teacher, LEXICON)
    network = TaggerNetwork.load(folder / teacher, vocabulary).eval().requires_grad_(False)
    inner = network.encoder.encoder.layer[0].intermediate.dense
    inner.weight[32:], inner.bias[32:] = inner.weight[:32], inner.bias[:32]
    texts = (folder / "source").read_text(encoding="utf-8").splitlines()
    examples = map(Labeller.of(vocabulary, LEXICON).corrected, zip(texts, texts, strict=True))
    (batch,) = make_batches(list(examples), 100_000)
    before = network(on_device(batch, "cpu"))["states"]
    narrow(network, 32, [batch])
    assert inner.weight.shape == (32, 32)
    assert torch.allclose(network(on_device(batch, "cpu"))["states"], before, atol=0.05)


def test_training_goes_on_from_a_model_of_either_format(folder):
    """A few steps teach nothing, so the comma must have come with the model."""
    recipe = "tagger --parallel source target --validation m2 --learning-rate 0 --epochs 0"
    shutil.copytree(FORMAT_1, folder / "model0")
    for number in (0, 1):
        flags = f"--checkpoints work --start model{number} --output model{number + 1}"
        result = train(folder, f"{recipe} --clean-text target --clean-sentences 1 {flags}")
        assert result.returncode == 0, result.stderr
    assert_places_the_comma(folder / "model2")


def test_the_speller_learns_which_slips_are_common(folder):
    words = ["завдання", "питання", "бажання", "читання", "навчання", "кохання"]
    (folder / "typos").write_text("\n".join(w.replace("нн", "н") for w in words), encoding="utf-8")
    (folder / "fixes").write_text("\n".join(words), encoding="utf-8")
    assert train(folder, "speller --parallel typos fixes --output speller").returncode == 0
    best, probability = Suggester(folder / "speller", TYPOS).suggest("значеня")[0]
    assert best == "значення" and probability > 0.5


def test_english_learns_from_m2_files_on_a_wordpiece_encoder(tmp_path):
    subjects, verbs = ("She", "He", "They", "We"), ("work", "play", "walk", "sing", "cook")
    blocks, clean = [], []
    for subject, verb, place in product(subjects, verbs, ("here", "there", "today", "outside")):
        right, wrong = (f"{verb}s", verb) if subject in subjects[:2] else (verb, f"{verb}s")
        clean.append(f"{subject} {right} {place}.")
        edit = f"A 1 2|||R:VERB:SVA|||{right}|||REQUIRED|||-NONE-|||0"
        blocks += [f"S {subject} {wrong} {place} .\n{edit}\n", f"S {subject} {right} {place} .\n"]
    (tmp_path / "clean").write_text("\n".join(clean))
    for name, part in (("a.m2", blocks[:80]), ("b.m2", blocks[80:])):
        (tmp_path / name).write_text("\n".join(part))
    letters = [f"{mark}{letter}" for mark in ("", "##") for letter in ascii_lowercase + "."]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    ids = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=ids).save_pretrained(tmp_path / "base")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.BertConfig(vocab_size=len(ids), num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path / "base")

    result = train(
        tmp_path,
        "tagger --language en --base base --layers 1 --m2 a.m2 b.m2 --clean-text clean "
        "--clean-sentences 500 --epochs 60 --learning-rate 0.01 --checkpoints work --output en",
    )
    assert result.returncode == 0, result.stderr
    profile = Profile(stages=("tagger",), tagger=str(tmp_path / "en"))
    with Engine(Settings(profiles={"fast": profile})) as engine:
        answer = engine.correct("She cook here. They walks outside. We sing today.")
    assert answer.corrected_text == "She cooks here. They walk outside. We sing today."
    assert {edit.rule_id for edit in answer.edits} == {"en.verb.agreement"}
