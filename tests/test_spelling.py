import re

import pytest


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("Це наше завданя.", "Це наше завдання."),
        ("Він працює в унівреситеті.", "Він працює в університеті."),
        ("Мені подобаєця цей фільм.", "Мені подобається цей фільм."),
        ("Я памятаю цей день.", "Я пам'ятаю цей день."),
        ("М’яч лежав на подвірї.", "М’яч лежав на подвір’ї."),
        ("Я незнаю цієї пісні.", "Я не знаю цієї пісні."),
        ("Ми обго ворили це питання.", "Ми обговорили це питання."),
        ("Це нaше мiсто.", "Це наше місто."),
        ("Ми поїхали до львова.", "Ми поїхали до Львова."),
        ("Це дуже важлвие питання.", "Це дуже важливе питання."),
        ("Сьогодін буде дощ.", "Сьогодні буде дощ."),
        ("ВАЖЛИВЕ ПОВІДОМЛЕНЯ", "ВАЖЛИВЕ ПОВІДОМЛЕННЯ"),
        ("Це на́ше за\u00adвда́ня.", "Це на́ше за\u00adвда́ння."),
    ],
)
def test_slips_are_mended_with_the_writers_own_characters(engine, wrong, right):
    assert engine.correct(wrong).corrected_text == right


@pytest.mark.parametrize(
    "text",
    [
        "Учора до нас завітав Мирослав Ковалюх.",
        "Петрашук виступив на засіданні.",
        "Компанія «Сонцеграйка» відкрила офіс.",
        "Ми зробили коміт і запустили деплой.",
        "Бекенд передає токени у фронтенд.",
        "Пацієнтові призначили ривароксабан.",
        "Це вирішує НКРЕКП.",
        "Наш IT-відділ надіслав PDF-файл.",
        "Швидкість сягала 90 км/год.",
        "Квиток коштує 50 грн.",
    ],
)
def test_names_and_terms_are_never_fixed(engine, text):
    assert engine.correct(text).corrected_text == text


def test_the_sentence_decides_among_candidates(engine):
    for right in ("Я шукаю нову роботу.", "Це моя нова робота."):
        assert engine.correct(re.sub("робот.", "роботв", right)).corrected_text == right


def test_a_doubtful_word_gets_a_notice_with_ranked_suggestions(engine):
    answer = engine.correct("Він купив кафу і хліб.")
    (notice,) = answer.notices
    assert (notice.start, notice.end, notice.rule_id) == (10, 14, "uk.spelling.unknown")
    assert notice.suggestions[:2] == ("каву", "кафе")
    assert not answer.edits
