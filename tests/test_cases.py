"""Inputs of the kinds that users report. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest


def read_cases(name):
    lines = (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


MORE = read_cases("more-cases.jsonl")
WRONG = [case for case in MORE if case["text"] not in case.get("expect", [case["text"]])]
CASES = read_cases("cases.jsonl") + [case for case in MORE if case not in WRONG]
TEXTS = [case["text"] for case in CASES + WRONG]


def test_most_further_errors_of_each_kind_are_mended(engine):
    mended = sum(engine.correct(case["text"]).corrected_text in case["expect"] for case in WRONG)
    assert mended >= 0.85 * len(WRONG)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(client, case):
    answer = client.correct(case["text"])
    if "expect" in case:
        assert answer.corrected_text in case["expect"]
    else:
        assert [kept for kept in case["keep"] if kept not in answer.corrected_text] == []
    assert answer.notices or not case.get("notice")
