"""The guard on meaning, given edits that no shipped stage would propose."""

import pytest
from prometheus_client import REGISTRY

from gec_grpc.api import Options
from gec_grpc.config import Settings
from gec_grpc.pipeline.guards import Guard
from gec_grpc.pipeline.models import Models
from gec_grpc.pipeline.profiles import load_pipelines
from gec_grpc.pipeline.request import Policies
from gec_grpc.text.edits import Proposal
from gec_grpc.text.sentences import Passage


@pytest.fixture(scope="module")
def passed():
    policy, _ = Policies(load_pipelines(Settings(), Models(Settings()))).of(Options())
    rule = policy.pipeline.rule_infos["uk.grammar.word"]

    def passed(text, *edits):
        spans = [(text.index(old), text.index(old) + len(old), new) for old, new in edits]
        return Guard(Passage(text), policy).passed(
            Proposal(*s, 0.99, rule, "tagger") for s in spans
        )

    return passed


def rejections(reason):
    return REGISTRY.get_sample_value("gec_guard_rejections_total", {"reason": reason}) or 0


@pytest.mark.parametrize(
    ("text", "old", "new", "reason"),
    [
        ("Доза становить 2,5 мг на добу.", "2,5", "25", "number"),
        ("Уночі в горах було -5 градусів.", "-", "— ", "number"),
        ("Ми чекали на нього сім днів.", "сім", "вісім", "number"),
        ("Учора до нас приходила Олена.", "Олена", "Олеся", "name"),
        ("Цього робити тут не можна.", "не ", "", "polarity"),
        ("Це завдання дуже складне для нас.", "складне", "нескладне", "polarity"),
        ("Завтра зранку піду до лікаря.", "піду", "піде", "person"),
    ],
)
def test_a_change_of_meaning_is_dropped_and_counted(passed, text, old, new, reason):
    before = rejections(reason)
    assert not passed(text, (old, new))
    assert rejections(reason) == before + 1


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Я передав листа Олена.", "Олена", "Олені"),
        ("У кімнаті стоять два шафи.", "два", "дві"),
        ("Я незнаю відповіді.", "незнаю", "не знаю"),
    ],
)
def test_another_form_of_the_same_word_passes(passed, text, old, new):
    assert passed(text, (old, new))


def test_a_rewrite_that_drifts_is_dropped_whole(passed):
    text, edits = "Кіт спить на дивані.", [("спить", "лежав"), ("дивані", "підлозі")]
    before = rejections("drift")
    assert passed(text, edits[0]) and not passed(text, *edits)
    assert rejections("drift") == before + 2
