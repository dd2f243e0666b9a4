"""Folders that earlier releases wrote. `format-1` is a toy tagger that knows one comma."""

import json
import shutil
from pathlib import Path

import pytest

from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.config import Profile, Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.tagging.manifest import read_manifest

FORMAT_1 = Path(__file__).parent / "data" / "format-1"


def engine_on(folder, stages=("spelling", "rules", "tagger")):
    return Engine(Settings(profiles={"fast": Profile(stages=stages, tagger=str(folder))}))


def with_words(source, target, change):
    path = shutil.copytree(source, target) / "words.json"
    words = json.loads(path.read_bytes())
    change(words)
    path.write_text(json.dumps(words, indent=1), encoding="utf-8-sig", newline="\r\n")
    return target


def with_swapped_tags(source, target):
    return with_words(source, target, lambda words: words["word_tags"].reverse())


def test_a_folder_with_other_tags_than_it_learned_is_refused(tmp_path):
    shipped = SHIPPED_MODELS / "uk-tagger"
    with pytest.raises(ConfigError, match="tokeniser or tags are not those"):
        engine_on(with_swapped_tags(shipped, tmp_path / "swapped"))
    with engine_on(with_words(shipped, tmp_path / "saved again", lambda _: None)) as engine:
        assert engine.correct("Сусід каже що дощ іде.").edits


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda words: words["words"].pop(), "entries"),
        (lambda words: words["gap_tags"].append(";"), "gap"),
        (lambda words: words["word_tags"].append("transpose:2"), "transpose"),
    ],
)
def test_a_folder_without_a_digest_is_checked_against_its_weights(tmp_path, change, cause):
    with pytest.raises(ConfigError, match=cause):
        engine_on(with_words(FORMAT_1, tmp_path / "model", change))


def test_one_setting_gives_every_profile_its_tagger():
    with Engine(Settings(tagger=str(FORMAT_1))) as engine:
        assert [model.kind for model in engine.models] == ["tagger", "tagger", "decoder"]
        assert engine.models[0].version == read_manifest(FORMAT_1).version


def test_format_1_is_served_with_its_own_calibration(tmp_path):
    with engine_on(FORMAT_1) as engine:
        assert engine.correct("Сусід каже що дощ іде.").corrected_text == "Сусід каже, що дощ іде."
        assert engine.correct("Водій знає, що дощ вщухє.").skipped == ()

    manifest = shutil.copytree(FORMAT_1, tmp_path / "shy") / "manifest.json"
    manifest.write_text(manifest.read_text().replace('missing": 0.004', 'missing": -20'))
    with engine_on(manifest.parent, ("tagger",)) as engine:
        assert not engine.correct("Сусід каже що дощ іде.").edits


def test_the_syntax_stage_refuses_a_model_with_no_parser():
    with pytest.raises(ConfigError, match="needs a parser"):
        engine_on(FORMAT_1, ("syntax",))
