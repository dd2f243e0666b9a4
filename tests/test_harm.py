"""Correct text of the kinds that the tagger is tempted to change."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Шановні колеги, є пропозиція зробити перерву.",
        "Друзі, у нас закінчився папір.",
        "Вітаю, сусіди.",
        "Ми звернулися до міської ради, до депутатів округу.",
        "Студент, який склав іспит, диплом отримає влітку.",
        "Це залежить і від уряду, і від місцевих рад.",
        "Ми долучилися до розробки цього закону.",
        "Ні він, ні вона не знали, що робити далі.",
        "Нарешті, треба згадати про безпеку.",
        "Ми готуємося до Дня міста.",
        "Гроші надійшли до Аграрного фонду.",
        "Наша фракція не буде голосувати за цей закон.",
        "Будь ласка, Григорій Петрович Шевчук, 8 поправка.",
        "Це передбачено пунктом два частини першої.",
        "Це було дуже смішно😂 Знову ми сміялися до ранку.",
        "- купити хліба.",
        "- Купити хліба.",
        "-Купити хліба",
        "Друзі, і ми про це домовлялися.",
        "Правди заради треба сказати про інше.",
        "У разі, коли потяг спізнюється, квиток можна повернути.",
        "Про дату, місце і мету зборів повідомляють заздалегідь.",
        "Це звіт про надані місцевим громадам кошти.",
        "Він працював разом з іншими.",
        "Слово надається доповідачеві Кравченку Олегові Петровичу.",
        "Договір підписаний у травні.",
        "Це сталося п'ять років тому влітку.",
    ],
)
def test_correct_text_is_left_alone(engine, text):
    assert engine.correct(text).corrected_text == text


@pytest.mark.parametrize("dash", ["-", "--", "–", "—"])
def test_the_authors_words_stay_with_the_speech(engine, dash):
    answer = engine.correct(f'"Де ти був?" {dash} спитала вона.')
    assert len(answer.sentences) == 1
    assert answer.corrected_text.endswith(" спитала вона.")


@pytest.mark.parametrize("line", ["- Стій! - гукнув він.", "- Ні,- сказала вона.", "-Я вже тут."])
def test_a_line_of_dialogue_opens_with_a_dash(engine, line):
    assert engine.correct(line).corrected_text.startswith("— ")


def test_an_abbreviation_does_not_make_a_list_item_dialogue(engine):
    assert engine.correct("- У 1991 р. - проголошено незалежність.").corrected_text[0] == "-"


@pytest.mark.parametrize(
    "wrong", ["У попередньому розділі, ми описали цей метод.", "Він підняв ключ, і відчинив двері."]
)
def test_a_plainly_extra_comma_still_goes(engine, wrong):
    assert engine.correct(wrong).corrected_text == wrong.replace(",", "")
