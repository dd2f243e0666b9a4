"""English, and text in two languages. The sentences are model-written and model-labelled."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.api import Options
from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.cli.main import main
from gec_grpc.config import Profile, Settings
from gec_grpc.correctors.realisation import realize_tag
from gec_grpc.engine import Engine
from gec_grpc.languages.en.language import ENGLISH
from gec_grpc.languages.en.words import article_for
from gec_grpc.tagging import tags
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.sentences import Passage
from gec_grpc.training.noise import noise_of
from tests.test_cases import read_cases

CASES = read_cases("english-cases.jsonl")
WRONG = [case for case in CASES if case["text"] not in case.get("expect", [case["text"]])]
CORRECT = [
    "The results of the survey were published in March.",
    "If I were you, I would ask whether she has any advice.",
    "Neither of the two plans has been approved by the board.",
    "We have lived here since 2019, and the children go to school by bus.",
    "Mr. Okafor, the company's lawyer, didn't comment on the news.",
    "Add approx. two cups of flour, e.g. rye or spelt, and stir well.",
    "Click Save to keep your changes.",
    "Install package",
    "The café serves a naïve take on crème brûlée.",
    "It's an honour to meet a European.",
]


def test_most_cases_are_mended(engine):
    mended = sum(engine.correct(case["text"]).corrected_text in case["expect"] for case in WRONG)
    assert mended >= 0.85 * len(WRONG)


@pytest.mark.parametrize("case", [c for c in CASES if c not in WRONG], ids=lambda case: case["id"])
def test_no_other_case_is_harmed(client, case):
    text = client.correct(case["text"]).corrected_text
    assert text in case.get("expect", [text])
    assert all(kept in text for kept in case.get("keep", ()))


@pytest.mark.parametrize("subject", ["Each", "One", "Either", "Neither", "None"])
def test_one_of_many_keeps_its_singular_verb(engine, subject):
    text = f"{subject} of the two young students has a bicycle."
    assert not engine.correct(text, Options(min_confidence=0.2, language="en")).edits


@pytest.mark.parametrize("text", CORRECT)
def test_correct_text_stays(engine, text):
    answer = engine.correct(text)
    assert (answer.corrected_text, answer.language, answer.skipped) == (text, "en", ())


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("", "The colour of the theater is nice."),
        ("en", "The colour of the theater is nice."),
        ("en-AU", "The colour of the theater is nice."),
        ("en-US", "The color of the theater is nice."),
        ("EN_latn_gb", "The colour of the theatre is nice."),
    ],
)
def test_a_region_chooses_the_spelling(client, language, expected):
    answer = client.correct("The colour of the theater is nice.", Options(language=language))
    assert answer.corrected_text == expected


MIXED = "Мій компютер зламався. I did not recieve it. Das habe ich leider nicht gewusst."


def test_each_sentence_is_checked_in_its_own_language(client):
    answer = client.correct(MIXED)
    assert [sentence.language for sentence in answer.sentences] == ["uk", "en", "de"]
    assert [edit.replacement for edit in answer.edits] == ["комп'ютер", "receive"]
    assert [MIXED[part.start : part.end][:3] for part in answer.skipped] == ["Das"]
    assert [name[:9] for name in answer.model_version.split("+")] == ["en-tagger", "uk-tagger"]


@pytest.mark.parametrize(("language", "fixed"), [("uk", "комп'ютер"), ("en", "receive")])
def test_a_named_language_leaves_the_other_alone(client, language, fixed):
    answer = client.correct(MIXED, Options(language=language))
    assert [edit.replacement for edit in answer.edits] == [fixed]
    assert (answer.language, len(answer.skipped)) == (language, 2)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Він сказав: «I do not know what you are talking about, my dear old friend».", "uk"),
        ("Дивись https://example.com/a/b/c/d/e/f/g/h/i", "uk"),
        ("Це Visual Studio Code.", "uk"),
        ("My friend Оксана lives here.", "en"),
        ('She said "я не знаю, про що ти говориш" and left.', "en"),
    ],
)
def test_names_links_and_quotations_do_not_decide_the_language(engine, text, language):
    answer = engine.correct(text)
    assert (answer.language, answer.corrected_text) == (language, text)


def test_a_stage_with_no_model_is_listed_and_is_no_failure(client, gateway):
    before = gateway.metric("gec_degraded_answers_total")
    answer = client.correct("I did not recieve it.", Options(profile="thorough"))
    assert answer.corrected_text == "I did not receive it."
    assert [(part.stage, part.reason) for part in answer.skipped] == [
        ("decoder", "there is no model for en")
    ]
    assert gateway.metric("gec_degraded_answers_total") == before


@pytest.mark.parametrize("change", [str, str.upper, lambda text: text.replace("'", "’")])
def test_a_fix_keeps_the_writers_letters(engine, change):
    answer = engine.correct(change("It's the wrong adresses, and they dont work."))
    assert answer.corrected_text.endswith(change("addresses, and they don't work."))


def test_allowed_words_hold_in_any_form(engine):
    assert engine.correct("Our libarys are open.").edits
    answer = engine.correct("Our libarys are open.", Options(allowed_words=["Libary"]))
    assert answer.edits + answer.notices == ()


def test_a_rule_file_and_a_tagger_serve_their_own_language(tmp_path):
    rules = tmp_path / "house.toml"
    rules.write_text(
        'language = "en"\n[[rule]]\nid = "house.client"\ncategory = "style"\nmessage = "Say so."\n'
        'confidence = 0.9\nphrases = { "~customer" = "~client" }'
    )
    own = SHIPPED_MODELS.joinpath("en-tagger").copy(tmp_path / "ours")
    manifest = json.loads((own / "manifest.json").read_text())
    (own / "manifest.json").write_text(json.dumps(manifest | {"version": "ours"}))
    profile = Profile(tagger=str(own), rule_files=(str(rules),), disabled_rules=("uk.calque",))
    with Engine(Settings(profiles={"fast": profile})) as engine:
        answer = engine.correct("We like our customers. Це наші customers.")
    assert answer.corrected_text == "We like our clients. Це наші customers."
    assert answer.model_version.startswith("ours+uk-tagger")


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("a", "unit user european one-off ukrainian unanimous hotel u-turn 100 180"),
        ("an", "hour heir uncle unusual unimportant unidentified onion x-ray 8 11 80"),
    ],
)
def test_the_article_follows_the_sound(article, words):
    assert [word for word in words.split() if article_for(word) != article] == []


@pytest.mark.parametrize(
    ("wrong", "right", "tag"),
    [
        ("She goes always there.", "She always goes there.", "swap"),
        ("We discussed about it.", "We discussed it.", "delete"),
    ],
)
def test_a_tag_is_read_and_written(wrong, right, tag):
    passage = Passage(wrong)
    source, target = ([token.text for token in one.tokens] for one in (passage, Passage(right)))
    found = tags.encode(source, target, ENGLISH.lexicon)
    assert {*found.gaps} == {tags.KEEP}
    edit = realize_tag(tag, False, passage, passage.tokens, found.words.index(tag), ENGLISH.lexicon)
    assert apply_edits(wrong, [edit]) == right


@given(st.sampled_from(CORRECT), st.integers(0, 10_000))
def test_synthetic_mistakes_keep_the_numbers_and_the_spacing(text, seed):
    wrong = noise_of(ENGLISH, ())(10, 1).corrupt(text, random.Random(seed))
    assert "  " not in wrong and " ," not in wrong
    assert [*filter(str.isdigit, wrong)] == [*filter(str.isdigit, text)]


@given(st.lists(st.sampled_from([*" ".join(CORRECT).split(), "ć", "ſ", "İ", "'", "-", "ж", "\n"])))
def test_any_words_get_a_whole_answer(engine, words):
    answer = engine.correct(text := " ".join(words), Options(language="en-GB"))
    assert {part.stage for part in answer.skipped} <= {"all"}
    edits = ((edit.start, edit.end, edit.replacement) for edit in answer.edits)
    assert apply_edits(text, edits) == answer.corrected_text


def test_evaluation_names_errant_types(tmp_path, capsys):
    pairs = {
        "DET": ("He is engineer .", "He is an engineer ."),
        "PREP": ("It depends of you .", "It depends on you ."),
        "NOUN:NUM": ("We sold two work .", "We sold two works ."),
        "VERB:SVA": ("She work here .", "She works here ."),
        "VERB:FORM": ("I want go home .", "I want to go home ."),
        "VERB:TENSE": ("Then we go home .", "Then we went home ."),
        "SPELL": ("I beleive it .", "I believe it ."),
        "WO": ("He goes always there .", "He always goes there ."),
    }
    source, target = tmp_path / "source", tmp_path / "target"
    for path, lines in zip((source, target), zip(*pairs.values(), strict=True), strict=True):
        path.write_text("\n".join(lines))
    flags = ["--source", source, "--reference", target, "--hypothesis", target, "--json"]
    assert main(["evaluate", *map(str, flags)]) == 0
    table = json.loads(capsys.readouterr().out)["system"]["error_types"]
    assert {name: row["right"] for name, row in table.items()} == dict.fromkeys(pairs, 1)
