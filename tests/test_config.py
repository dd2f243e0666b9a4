import os
from unittest.mock import mock_open

import pytest

from gec_grpc.api import Options
from gec_grpc.client import Client
from gec_grpc.config import Profile, Settings, load_settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from tests.gateway import run_gateway

CPU_MAX = "/sys/fs/cgroup/cpu.max"


def test_flags_beat_variables_which_beat_the_file(tmp_path):
    path = tmp_path / "gec.toml"
    path.write_text("port = 1\nmetrics_port = 2\nthreads = 3")
    variables = {"GEC_CONFIG": str(path), "GEC_PORT": "4", "GEC_METRICS_PORT": "5"}
    settings = load_settings(None, {"port": 6, "host": None}, variables)
    assert settings == Settings(host="127.0.0.1", port=6, metrics_port=5, threads=3)


@pytest.mark.parametrize(
    ("content", "variables", "cause"),
    [
        ("prot = 1", {}, "prot"),
        ("", {"GEC_PROT": "1"}, "GEC_PROT"),
        ("", {"GEC_PORT": "many"}, "port"),
        ('[profiles.x]\nstages = ["oracle"]', {}, "oracle"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, content, variables, cause):
    (tmp_path / "gec.toml").write_text(content)
    with pytest.raises(ConfigError, match=cause):
        load_settings(str(tmp_path / "gec.toml"), {}, variables)


@pytest.mark.parametrize(
    ("profile", "cause"),
    [(Profile(disabled_rules=("uk.no",)), "uk.no"), (Profile(tagger="no-folder"), "manifest.json")],
)
def test_a_bad_profile_stops_the_start(profile, cause):
    with pytest.raises(ConfigError, match=cause):
        Engine(Settings(profiles={"mine": profile}))


@pytest.mark.parametrize(("limit", "threads"), [("150000", 2), ("50000", 1), ("max", 64)])
def test_threads_follow_the_containers_cpu_limit(monkeypatch, limit, threads):
    exists = os.path.exists
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(os.path, "exists", lambda path: path == CPU_MAX or exists(path))
    cgroup = mock_open(read_data=f"{limit} 100000\n")
    monkeypatch.setattr("loky.backend.context.open", cgroup, raising=False)
    assert Settings().thread_count == threads
    cgroup.assert_called_with(CPU_MAX)


def test_a_profile_chooses_stages_rules_and_word_lists(tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffКомпютер\r\n\r\nінше\r\n".encode())
    (tmp_path / "gec.toml").write_text(
        '[profiles.light]\nstages = ["spelling", "rules"]\nword_lists = ["words.txt"]\n'
        'disabled_rules = ["uk.half"]'
    )
    text = "Він спав бо проект на компютері забрав півгодини."
    with (
        run_gateway("--config", str(tmp_path / "gec.toml")) as gateway,
        Client(gateway.address) as client,
    ):
        light, fast = client.correct(text, Options(profile="light")), client.correct(text)
    assert light.corrected_text == text.replace("проект", "проєкт")
    assert fast.corrected_text == "Він спав, бо проєкт на комп'ютері забрав пів години."
