"""The recipes, on a tiny random encoder and a toy task."""

import io
import json
import random
import subprocess

import pytest
import sentencepiece

from gec_grpc.config import Profile, Settings
from gec_grpc.correctors.suggestions import Suggester
from gec_grpc.engine import Engine
from gec_grpc.languages.uk.typos import TYPOS
from tests.gateway import COMMAND

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers")

SUBJECTS = ["Брат", "Батько", "Учитель", "Сусід", "Лікар", "Водій"]
VERBS = ["знає", "каже", "бачить", "чує", "думає"]
ENDINGS = ["день минув", "дощ іде", "потяг прибув", "хліб свіжий", "сад цвіте"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    rng = random.Random(0)
    targets = [
        f"{rng.choice(SUBJECTS)} {rng.choice(VERBS)}, що {rng.choice(ENDINGS)}."
        for _ in range(1_500)
    ]
    (folder / "target").write_text("\n".join(targets), encoding="utf-8")
    sources = [text.replace(",", "") if i % 2 else text for i, text in enumerate(targets)]
    (folder / "source").write_text("\n".join(sources), encoding="utf-8")
    m2 = "S Брат чує що сад цвіте .\nA 2 2|||P|||,|||REQUIRED|||-NONE-|||0\n"
    (folder / "m2").write_text(m2, encoding="utf-8")

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(targets), model_writer=model, vocab_size=45, minloglevel=2
    )
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    specials = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")]
    vocabulary = specials + [(pieces.id_to_piece(i), -1.0) for i in range(3, 45)]
    transformers.XLMRobertaTokenizer(vocab=vocabulary).save_pretrained(folder / "base")
    (folder / "base" / "sentencepiece.bpe.model").write_bytes(model.getvalue())
    torch.manual_seed(0)
    config = transformers.XLMRobertaConfig(
        vocab_size=64,
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    transformers.XLMRobertaModel(config).save_pretrained(folder / "base")
    return folder


def train(folder, arguments):
    command = [*COMMAND, "train", *arguments.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_tagger_learns_resumes_exports_and_serves(folder):
    recipe = (
        "tagger --base base --layers 1 --parallel source target --validation m2 "
        "--learning-rate 0.005 --checkpoints work --output"
    )
    first = train(folder, f"{recipe} first")
    assert first.returncode == 0, first.stderr
    assert "100%" in first.stderr
    profile = Profile(stages=("tagger",), tagger=str(folder / "first"))
    with Engine(Settings(profiles={"fast": profile})) as engine:
        assert engine.correct("Сусід каже що дощ іде.").corrected_text == "Сусід каже, що дощ іде."
        assert not engine.correct("Сусід каже, що дощ іде.").edits

    # As if the run had died in the second stage.
    (checkpoint,) = folder.glob("work/*/synthetic.pt")
    written = checkpoint.stat().st_mtime_ns
    checkpoint.with_name("gold.pt").unlink()
    assert train(folder, f"{recipe} second").returncode == 0
    assert checkpoint.stat().st_mtime_ns == written
    manifests = [
        json.loads((folder / n / "manifest.json").read_text()) for n in ("first", "second")
    ]
    assert manifests[0] == manifests[1]
    assert "not empty" in train(folder, f"{recipe} first").stderr


def test_the_speller_learns_which_slips_are_common(folder):
    words = ["завдання", "питання", "бажання", "читання", "навчання", "кохання"]
    (folder / "typos").write_text("\n".join(w.replace("нн", "н") for w in words), encoding="utf-8")
    (folder / "fixes").write_text("\n".join(words), encoding="utf-8")
    assert train(folder, "speller --parallel typos fixes --output speller").returncode == 0
    best, probability = Suggester(folder / "speller", TYPOS).suggest("значеня")[0]
    assert best == "значення" and probability > 0.5
