import dataclasses

import pytest
from prometheus_client import REGISTRY

from gec_grpc.api import Options
from gec_grpc.config import Profile, Settings
from gec_grpc.correctors.reader import Opinion
from gec_grpc.correctors.report import Report
from gec_grpc.correctors.rulebook import load_rules
from gec_grpc.correctors.rules import apply_rules
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.languages.registry import LANGUAGES
from gec_grpc.languages.uk.checks import CHECKS
from gec_grpc.languages.uk.language import UKRAINIAN
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.sentences import Passage

RULES = {id: rule for one in LANGUAGES.values() for id, rule in load_rules(one).items()}
REGIONS = {
    id: f"{one.code}-{region}"
    for one in LANGUAGES.values()
    for region, id in one.regional_rules.items()
}


def each(field):
    """Rules on a tree have tests of their own."""
    plain = {rule_id: rule.spec for rule_id, rule in RULES.items() if not rule.tree_checks}
    return [(rule_id, one) for rule_id, spec in plain.items() for one in getattr(spec, field)]


def run_alone(rule_id, text):
    report = Report(opinion=Opinion(doubts={(0, len(text)): 1.0}))
    apply_rules([RULES[rule_id]], Passage(text), report, ())
    report.settle_doubts()
    assert not report.failed
    return report


@pytest.mark.parametrize(("rule_id", "example"), each("examples"))
def test_rule_mends_its_example(rule_id, example):
    wrong, right = example
    edits = sorted({proposal[:3] for proposal in run_alone(rule_id, wrong).proposals})
    assert apply_edits(wrong, edits) == right


@pytest.mark.parametrize(("rule_id", "example"), each("examples"))
def test_pipeline_mends_the_example_too(engine, rule_id, example):
    wrong, right = example
    assert engine.correct(wrong, Options(language=REGIONS.get(rule_id, ""))).corrected_text == right


@pytest.mark.parametrize(("rule_id", "text"), each("noticed"))
def test_rule_notices_its_example(rule_id, text):
    report = run_alone(rule_id, text)
    assert len(report.remarks) == 1
    assert not report.proposals


@pytest.mark.parametrize(("rule_id", "text"), each("correct"))
def test_rule_leaves_correct_text(rule_id, text):
    report = run_alone(rule_id, text)
    assert report.proposals + report.remarks == []


def test_every_rule_that_matches_has_examples():
    for rule in RULES.values():
        if rule.checks or rule.tree_checks:
            assert (rule.spec.examples or rule.spec.noticed) and rule.spec.correct, rule.info.id


def test_a_rule_that_raises_is_skipped_reported_counted_and_not_cached(monkeypatch, caplog):
    def broken(passage):
        raise RuntimeError(passage.text)

    def failures():
        return REGISTRY.get_sample_value("gec_rule_failures_total", {"rule_id": "uk.half"}) or 0

    monkeypatch.setitem(CHECKS, "half", broken)
    before = failures()
    with Engine() as engine:
        answers = [engine.correct("Таємний проект готовий.") for _ in range(2)]
        assert not engine.correct("Готово.", Options(disabled_rules=["uk.half"])).skipped
    assert answers[0].corrected_text == "Таємний проєкт готовий."
    assert [dataclasses.astuple(part) for part in answers[0].skipped] == [
        (0, 23, "rules", "rule uk.half failed")
    ]
    assert failures() == before + 2
    assert "RuntimeError" in caplog.text
    assert "Таємний" not in caplog.text


def test_an_operators_rule_file_adds_rules(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text(
        '\ufeff[[rule]]\r\nid = "house.client"\r\ncategory = "style"\r\nmessage = "Пишемо так."\r\n'
        'confidence = 0.9\r\nphrases = { "~покупець" = "~клієнт" }\r\n',
        encoding="utf-8",
    )
    profile = Profile(stages=("rules",), rule_files=(str(path),))
    with Engine(Settings(profiles={"house": profile})) as engine:
        answer = engine.correct("Покупцям подобається.", Options(profile="house"))
        assert not engine.correct("Покупцям подобається.").edits
    assert answer.corrected_text == "Клієнтам подобається."
    assert answer.edits[0].rule_id == "house.client"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('patterns = [{ find = "(" }]', "missing"),
        ("patterns = [{ find = \"а\", replace = '\\3' }]", "group"),
        ('check = "nothing"', "unknown check"),
        ('phrases = { "~абвгд" = "~дім" }', "cannot inflect"),
        ("colour = 1", "unknown field"),
    ],
)
def test_a_bad_rule_file_names_its_cause(tmp_path, line, cause):
    path = tmp_path / "bad.toml"
    path.write_text(f'[[rule]]\nid = "x"\ncategory = "style"\nmessage = "м"\n{line}', "utf-8")
    with pytest.raises(ConfigError, match=cause):
        load_rules(UKRAINIAN, [path])
