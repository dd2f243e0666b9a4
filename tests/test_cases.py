"""Inputs of the kinds that users report. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "data" / "cases.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["id"])
def test_case(client, case):
    answer = client.correct(case["text"])
    if "expect" in case:
        assert answer.corrected_text in case["expect"]
    else:
        assert [kept for kept in case["keep"] if kept not in answer.corrected_text] == []
    assert answer.notices or not case.get("notice")
