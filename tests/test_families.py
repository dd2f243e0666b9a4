"""Importing, training and serving each family of decoder.

flan-t5-small has real weights. The others are tiny and random.
"""

import json
import re
from contextlib import chdir

import pytest

from gec_grpc.api import Options
from gec_grpc.backends.decoder import CTranslate2Decoder
from gec_grpc.backends.hardware import Hardware
from gec_grpc.backends.interface import Prompt
from gec_grpc.cli.main import main
from gec_grpc.config import Profile, Settings
from gec_grpc.decoding.codec import Codec
from gec_grpc.decoding.manifest import read_decoder_manifest
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
lazy from gec_grpc.training.seq2seq.checkpoints import Checkpoint, open_checkpoint
lazy from tests import checkpoints

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers")

FAMILIES = ["mt5", "m2m100", "mbart50", "roberta"]
WRONG, RIGHT = "Сусід каже що дощ іде.", "Сусід каже, що дощ іде."
RECIPE = (
    "train seq2seq --parallel source target --validation m2 --checkpoints work "
    "--learning-rate 0.003 --epochs 20 --batch-positions 300"
)
ENGLISH = [
    "She go to school every days and like it very much.",
    "The weather is nice today.",
    "He have three child, and they lives in a small house near the the river.",
    "I am interest in learning about history",
    "Yesterday we goed to a cinema.",
    "Thanks!",
    "What time is it in Tokyo?",
    "This are the best book what I have ever read in my live.",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("families")


@pytest.fixture(scope="module")
def originals(folder):
    texts = checkpoints.write_toy_task(folder)
    names = [*FAMILIES, "encoder"]
    return {name: checkpoints.write_checkpoint(name, folder / name, texts) for name in names}


def run(folder, command):
    with chdir(folder):
        return main(command.split())


def open_decoder(model):
    return Codec(model, read_decoder_manifest(model).framing), CTranslate2Decoder(model, Hardware())


def engine_on(model, stages=("decoder",), **more):
    return Engine(Settings(profiles={"fast": Profile(stages, decoder=str(model), **more)}))


@pytest.mark.parametrize("family", FAMILIES)
def test_an_imported_model_matches_transformers(folder, originals, family, capsys):
    assert run(folder, f"model import {family} --language uk --prompt Брат") == 0
    assert float(re.search(r"at most (\S+) off", capsys.readouterr().out)[1]) < 1e-4

    tokenizer, network = originals[family]
    codec, backend = open_decoder(folder / f"{family}-gec")
    inputs = tokenizer(f"Брат {WRONG}", text_target=RIGHT, return_tensors="pt")
    source = codec.sentence(WRONG, "minimal")
    assert source == tokenizer.convert_ids_to_tokens(inputs["input_ids"][0].tolist())

    start = [*codec.framing.target_start]
    labels = inputs["labels"][0, int(family == "roberta" and not start) :]
    first = {"mt5": tokenizer.pad_token_id, "roberta": 0}.get(family, tokenizer.eos_token_id)
    shifted = torch.tensor([[first, *labels[:-1]]])
    with torch.no_grad():
        logits = network(inputs["input_ids"], decoder_input_ids=shifted).logits[0]
    expected = logits.log_softmax(-1)[range(len(labels)), labels][len(start) :]
    (scores,) = backend.searcher.score([Prompt(source, start, 1, 50)], [codec.pieces(RIGHT)])
    assert scores == pytest.approx(expected.tolist(), rel=0.08)

    # Whatever a random model writes, the text survives it.
    with engine_on(folder / f"{family}-gec") as engine:
        assert engine.correct(RIGHT).corrected_text == RIGHT


@pytest.mark.parametrize("family", FAMILIES)
def test_adding_markers_keeps_what_a_model_knew(folder, originals, family, tmp_path):
    checkpoint, ids = open_checkpoint(str(folder / family), "uk", {}), torch.tensor([[5, 6, 7]])
    checkpoint.add_pieces({"<new>": ","})
    checkpoint.save(tmp_path)
    networks = originals[family][1], Checkpoint.load(tmp_path).network
    before, after = (network(ids, decoder_input_ids=ids).logits for network in networks)
    assert torch.allclose(before, after[..., :-1], atol=1e-4)


@pytest.mark.parametrize("family", [*FAMILIES, "encoder"])
def test_a_sentence_decoder_learns_and_is_served(folder, originals, family):
    assert run(folder, f"{RECIPE} --base {family} --unit sentence --output {family}-tuned") == 0
    for beam in (1, 4):
        with engine_on(folder / f"{family}-tuned", beam=beam) as engine:
            answer = engine.correct(WRONG, Options(n_best=2))
            assert [one.text for one in answer.sentences[0].hypotheses] == [RIGHT, WRONG]
            assert [edit.stage for edit in answer.edits] == ["decoder"]
            assert not engine.correct(RIGHT).edits


@pytest.mark.parametrize("family", ["mt5", "encoder"])
def test_a_span_decoder_learns_to_write_only_the_replacement(folder, originals, family):
    (folder / "wrong").write_text((folder / "target").read_text().replace("свіжий", "черствий"))
    shape = "--units 32 --pieces 60 --clean-text target --clean-sentences 100" * (family != "mt5")
    recipe = f"{RECIPE} --fluent-parallel wrong target --base {family} {shape}"
    assert run(folder, f"{recipe} --output {family}-spans") == 0
    model = folder / f"{family}-spans"
    assert read_decoder_manifest(model).calibrations.keys() == {"minimal", "fluent"}
    with engine_on(model, ("tagger", "decoder"), style="fluent") as engine:
        answer = engine.correct("Брат чує, що хліб черствий.", Options(min_confidence=0.5))
        assert answer.corrected_text == "Брат чує, що хліб свіжий."
        assert [edit.stage for edit in answer.edits] == ["decoder"]
    with pytest.raises(ConfigError, match="needs the tagger stage"):
        engine_on(model)


def test_refusals_name_their_cause(folder, originals, capsys):
    (folder / "gpt").mkdir()
    (folder / "gpt" / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    for command, cause in {
        "model import encoder": "has no decoder",
        "model import gpt": "is a gpt2 model",
        "model import ./missing": "cannot read the checkpoint",
        "model import mt5 --language fr": "'fr' is not supported",
        f"{RECIPE} --base mt5 --units 8 --output fixed": "its shape is fixed",
    }.items():
        assert run(folder, command) == 1
        assert cause in capsys.readouterr().err


def test_checking_a_draft_gives_the_greedy_output(flan):
    codec, backend = open_decoder(flan)
    plain = [Prompt(codec.sentence(text, "minimal"), [], 1, 60) for text in ENGLISH]
    expected = [outputs[0] for outputs in backend.decode(plain)]
    own = [codec.pieces(text) for text in ENGLISH]
    assert any(one.pieces != draft for one, draft in zip(expected, own, strict=True))
    # The source, a wrong draft, one that stops short, one that runs on, and none.
    for drafts in (own, own[::-1], [d[:2] for d in own], [d + d for d in own], [[]] * len(own)):
        prompts = [p._replace(draft=d) for p, d in zip(plain, drafts, strict=True)]
        for found in (backend.decode(prompts), [backend.decode([p])[0] for p in prompts]):
            assert [outputs[0].pieces for outputs in found] == [one.pieces for one in expected]
            scores = [outputs[0].log_probability for outputs in found]
            assert scores == pytest.approx([one.log_probability for one in expected], abs=0.2)


def test_an_output_that_hits_its_limit_is_left_out(flan):
    codec, backend = open_decoder(flan)
    prompt = Prompt(codec.sentence(ENGLISH[0], "minimal"), [], 1, 3)
    assert backend.decode([prompt, prompt._replace(draft=[])]) == [[], []]


def test_real_weights_keep_what_their_vocabulary_lacks(flan):
    texts = ["The café №5 in Łódź is nice 🙂 today…", "If the </s> tag {is} here, then we"]
    with engine_on(flan) as engine:
        for text in texts:
            answer = engine.correct(text, Options(min_confidence=0.05))
            assert set(text) - set("abcdefghijklmnopqrstuvwxyz,") <= set(answer.corrected_text)
            assert answer.corrected_text.endswith(text[-3:])
        assert engine.correct("Це речення українською.").skipped[0].reason.endswith("uk")
