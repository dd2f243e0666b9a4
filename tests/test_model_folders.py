"""Folders that earlier releases wrote. `format-1` is a toy tagger that knows one comma."""

import shutil
from pathlib import Path

import pytest

from gec_grpc.config import Profile, Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError

FORMAT_1 = Path(__file__).parent / "data" / "format-1"


def engine_on(folder, stages=("spelling", "rules", "tagger")):
    return Engine(Settings(profiles={"fast": Profile(stages=stages, tagger=str(folder))}))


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
