"""Each field of a request, and the shape of an answer."""

import math

import pytest

from gec_grpc.api import Category, OffsetUnit, Options
from gec_grpc.errors import InvalidArgumentError

TEXT = "Він спав бо наш проект готовий."
FIXED = "Він спав, бо наш проєкт готовий."


def test_an_edit_explains_itself(client):
    answer = client.correct(TEXT)
    comma, word = answer.edits
    assert answer.corrected_text == FIXED
    assert (comma.start, comma.end, comma.replacement, comma.stage) == (8, 8, ",", "tagger")
    assert (comma.category, comma.rule_id) == (Category.PUNCTUATION, "uk.comma.missing")
    assert (word.original, word.replacement, word.stage) == ("проект", "проєкт", "rules")
    assert "2019" in word.message
    assert (answer.language, answer.model_version) == ("uk", client.info().models[0].version)


def test_empty_text_gets_an_empty_answer(client):
    answer = client.correct("")
    assert (answer.corrected_text, answer.edits, answer.sentences) == ("", (), ())


@pytest.mark.parametrize("language", ["", "uk", "UK", "uk-UA", "uk-cyrl-ua"])
def test_language_tags(client, language):
    assert client.correct(TEXT, Options(language=language)).corrected_text == FIXED


def test_n_best_scores_are_log_probabilities(client):
    (sentence,) = client.correct(TEXT, Options(n_best=10)).sentences
    assert sentence.hypotheses[0].text == FIXED
    assert TEXT in [one.text for one in sentence.hypotheses]
    assert 0.9 < sum(math.exp(one.score) for one in sentence.hypotheses) <= 1 + 1e-9


def test_alternatives_are_other_replacements(client):
    (edit,) = client.correct("Дякуємо за запрошеня.").edits
    assert edit.replacement == "запрошення"
    assert edit.alternatives and edit.replacement not in edit.alternatives


def test_min_confidence_replaces_the_threshold(client):
    assert client.correct(TEXT, Options(min_confidence=1)).corrected_text == TEXT
    text = "Він спав бо втомився."
    (edit,) = client.correct(text).edits
    assert client.correct(text, Options(min_confidence=edit.confidence - 0.001)).edits == (edit,)
    assert client.correct(text, Options(min_confidence=edit.confidence + 0.001)).edits == ()


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("Проект", "Керівник проекту вже тут."),
        ("компютер", "Я працюю за компютером."),
        ("фічалка", "Ми говорили про фічалку, а у фічалці є вада."),
        ("м’юзикленд", "Ми були в м'юзикленді."),
    ],
)
def test_allowed_words_cover_their_forms(client, word, text):
    plain, allowed = client.correct(text), client.correct(text, Options(allowed_words=[word]))
    assert plain.edits or plain.notices
    assert (allowed.edits, allowed.notices) == ((), ())


@pytest.mark.parametrize(
    "text",
    [TEXT, "Він живе в Львові.", "Київ - столиця.", "Мій компютер тут.", "Оксана, зачини вікно."],
)
def test_what_is_disabled_is_proposed_by_no_stage(client, text):
    edits = client.correct(text).edits
    assert edits
    by_rule = Options(disabled_rules=[edit.rule_id for edit in edits])
    by_category = Options(disabled_categories=[edit.category for edit in edits])
    assert client.correct(text, by_rule).corrected_text == text
    assert client.correct(text, by_category).corrected_text == text


def test_protected_spans_are_in_the_requests_unit(client):
    # The first letters of проект; read as code points, the span would fall on the next word.
    options = Options(offset_unit=OffsetUnit.UTF16, protected_spans=[(37, 39)])
    emoji = "🎉" * 10
    answer = client.correct(f"{emoji} {TEXT}", options)
    assert answer.corrected_text == f"{emoji} Він спав, бо наш проект готовий."


@pytest.mark.parametrize(
    "kept",
    [
        "https://example.com/проект?q=компютер,так",
        "проект@example.com",
        "/home/проект/компютер.txt",
        r"C:\проект\компютер",
        "`компютер - проект`",
        "{проект}",
        "{{ компютер }}",
        "#проект",
        "@компютер",
    ],
)
def test_what_is_not_prose_is_protected_unasked(client, kept):
    answer = client.correct(f"Я знаю що там є {kept} і проект.")
    assert answer.corrected_text.startswith("Я знаю, що")
    assert f" {kept}" in answer.corrected_text
    assert answer.corrected_text.endswith("проєкт.")


def test_other_languages_are_left_alone_and_listed(client):
    text = (
        "Це проект. Он сказал что придёт завтра. Він мовив: «Я не знаю что ты хочешь». We are here."
    )
    answer = client.correct(text, Options(language="uk"))
    assert answer.corrected_text == text.replace("проект", "проєкт")
    assert [sentence.language for sentence in answer.sentences] == ["uk", "ru", "uk", "en"]
    assert [text[part.start : part.end] for part in answer.skipped] == [
        "Он сказал что придёт завтра.",
        "Я не знаю что ты хочешь",
        "We are here.",
    ]


def test_a_hard_wrap_does_not_break_a_sentence(client):
    answer = client.correct("Я знаю\r\nщо наш проект\r\nготовий.")
    assert answer.corrected_text == "Я знаю,\r\nщо наш проєкт\r\nготовий."
    assert len(answer.sentences) == 1


def test_a_fix_that_would_remove_a_line_break_is_a_notice(client):
    answer = client.correct("Оберіть будь\nякий день.")
    assert not answer.edits
    assert answer.notices[0].suggestions == ("будь-який",)


def test_a_sentence_too_long_for_the_model_is_checked_to_its_end(client):
    clause = "він знає що проект готовий, "
    answer = client.correct("Отже, " + clause * 300 + "і це добре.")
    assert len(answer.sentences) == 1 and not answer.skipped
    assert answer.corrected_text.count("проєкт") == 300
    assert answer.corrected_text.count("знає, що") > 290


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("я" * 100_001, Options(), "too long: 100001"),
        ("я" * 3_000_000, Options(), "too long"),
        (TEXT, Options(language="xx"), "language 'xx'"),
        (TEXT, Options(language="ukrainian" * 9_999), "language 'ukrainian"),
        (TEXT, Options(profile="poetic"), "profile 'poetic'"),
        (TEXT, Options(disabled_rules=["uk.nothing"]), "unknown rule, 'uk.nothing'"),
        (TEXT, Options(disabled_categories=[0]), "Category"),
        (TEXT, Options(format=7), "(?i)format"),
        (TEXT, Options(offset_unit=9), "OffsetUnit"),
        (TEXT, Options(n_best=11), "n_best"),
        (TEXT, Options(n_best=-1), "n_best"),
        (TEXT, Options(min_confidence=math.nan), "min_confidence"),
        (TEXT, Options(protected_spans=[(5, 2)]), "ends before it starts"),
        (TEXT, Options(protected_spans=[(-1, 2)]), "outside the text"),
        (TEXT, Options(protected_spans=[(0, 99)]), "outside the text"),
        (TEXT, Options(protected_spans=[(0, 1)], offset_unit=OffsetUnit.UTF8), "cuts a character"),
        (TEXT, Options(allowed_words=["я"] * 10_001), "allowed_words"),
        ("\ud800", Options(), "surrogate"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and value.isascii() else "",
)
def test_a_bad_request_names_its_cause(client, text, options, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        client.correct(text, options)
    assert client.correct(TEXT).corrected_text == FIXED
