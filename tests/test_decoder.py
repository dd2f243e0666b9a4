"""The profiles on the shipped decoder, through a real server."""

import pytest

from gec_grpc.api import Category, Options
from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.config import Profile, Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from tests.test_cases import CASES

FLUENCY = Options(profile="fluency")
WORDY = "У першу чергу треба перевірити документи."


@pytest.mark.parametrize(
    ("text", "reworded"),
    [
        (WORDY, "Передусім треба перевірити документи."),
        ("Це дійсно цікава книга.", "Це справді цікава книга."),
        ("Таким чином, роботу завершено.", "Отже, роботу завершено."),
    ],
)
def test_only_fluency_rewords(client, text, reworded):
    answer = client.correct(text, FLUENCY)
    assert answer.corrected_text == reworded
    assert [(e.stage, e.rule_id, e.category) for e in answer.edits] == [
        ("decoder", "uk.fluency", Category.STYLE)
    ]
    assert not client.correct(text, Options(profile="thorough")).edits


@pytest.mark.parametrize(
    "option",
    [
        {"disabled_categories": [Category.STYLE]},
        {"disabled_rules": ["uk.fluency"]},
        {"allowed_words": ["черга"]},
        {"protected_spans": [(2, 7)]},
    ],
)
def test_a_decoder_obeys_the_request(client, option):
    assert not client.correct(WORDY, Options(profile="fluency", **option)).edits


@pytest.mark.parametrize("profile", ["thorough", "fluency"])
def test_a_decoder_harms_no_case_that_must_stay(client, profile):
    for case in CASES:
        corrected = client.correct(case["text"], Options(profile=profile)).corrected_text
        assert all(kept in corrected for kept in case.get("keep", ()))
        if profile == "thorough" and "expect" in case:
            assert corrected in case["expect"]


def test_only_flagged_sentences_reach_the_decoder(gateway, client):
    def counts():
        name = "gec_decoder_sentences_total"
        return [gateway.metric(name, outcome=outcome) for outcome in ("decoded", "passed")]

    decoded, passed = counts()
    answer = client.correct("Сонце світить над полем. Це дійсно високе дерево.", FLUENCY)
    assert counts() == [decoded + 1, passed + 1]
    versions = [model.version for model in client.info().models if model.language == "uk"]
    assert answer.model_version == "+".join(versions[:2])


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        (Profile(decoder=str(SHIPPED_MODELS / "uk-decoder")), 'add "decoder" to its stages'),
        (Profile(("decoder",), decoder=str(SHIPPED_MODELS / "uk-tagger")), "'tagger' - at `..kind"),
        (Profile(("decoder",), decoder="nowhere"), "No such file"),
    ],
)
def test_a_wrong_profile_is_refused_at_the_start(profile, cause):
    with pytest.raises(ConfigError, match=cause):
        Engine(Settings(profiles={"ours": profile}))
