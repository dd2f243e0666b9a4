"""From a decoder's output to edits."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.correctors.rewriting import find_edits
from gec_grpc.decoding.spans import highlights, rewrites
from gec_grpc.languages.uk.lexicon import LEXICON
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.sentences import Passage

TOKENS = st.lists(
    st.sampled_from(["я", "Ми", "знаю", "що", "ґанок", "🙂", ",", ".", "—", "(", "5"])
)


def edits_of(source, output):
    passage = Passage(source)
    return find_edits(passage, (0, len(passage.tokens)), output, lambda t: "ґ" not in t, LEXICON)


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("Я знаю що  він тут.", "Я знаю, що він тут.", "Я знаю, що  він тут."),
        ("Це - мій дім.", "Це — мій дім.", "Це — мій дім."),
        ("Він є лікарем тут.", "Він лікар тут.", "Він лікар тут."),
        ("Таким чином, ми тут.", "Отже, ми тут.", "Отже, ми тут."),
        ("Ми, на жаль не прийшли.", "Ми, на жаль, не прийшли.", "Ми, на жаль, не прийшли."),
        ("Бачу 🙂 нова книгу.", "Бачу нову книгу.", "Бачу 🙂 нова книгу."),
        ("Я бачу нова книгу 🙂", "Я бачу нову книгу", "Я бачу нову книгу 🙂"),
        # What its vocabulary lacks.
        ("Це наш ґанок що впав.", "Це наш ранок що впав.", None),
        ("Це №5 у списку.", "Це No5 у списку.", None),
        ("Він уже 5й раз тут.", "Він уже 5 раз тут.", None),
        # Truncation, completion, and an answer in place of a correction.
        ("Він прийшов, але пізно.", "Він прийшов.", None),
        ("Він прийшов дуже пізно", "Він прийшов дуже", None),
        ("Коли він прийшов до", "Коли він прийшов до нас.", None),
        ("Нові правила", "Нові правила.", None),
        ("прийшов до нас.", "Він прийшов до нас.", None),
        ("Котра зараз година у вашому місті, шановний пане?", "Десята, пане?", None),
        # An invented word, and the writer's quotes.
        ("Він прийшов пізно.", "Він прийшовив пізно.", None),
        ('Це "наш" дім.', "Це «наш» дім.", None),
    ],
)
def test_only_trustworthy_changes_become_edits(source, output, expected):
    assert apply_edits(source, edits_of(source, output)) == (expected or source)


def test_a_move_is_one_edit():
    assert edits_of("Він б хотів піти.", "Він хотів б піти.") == [(4, 11, "хотів б")]


@given(TOKENS, TOKENS)
def test_rewrites_rebuild_the_target(source, target):
    rebuilt = list(source)
    for start, end, tokens in reversed(rewrites(source, target)):
        rebuilt[start:end] = tokens
    assert rebuilt == target


@given(TOKENS, TOKENS, st.sampled_from([" ", "  "]))
def test_no_output_loses_a_symbol_or_an_unspellable_word(source, output, space):
    text = space.join(source)
    edits = edits_of(text, " ".join(output))
    assert all(one[1] <= other[0] for one, other in pairwise(edits))
    corrected = apply_edits(text, edits)
    assert all(corrected.count(kept) >= text.count(kept) for kept in ("ґанок", "🙂", "("))


def test_neighbouring_words_share_a_highlight_and_marks_and_gaps_get_none():
    passage = Passage("Ми бачимо нова книга, яка лежить")
    concerns = [(10, 14), (15, 20), (20, 21), (2, 2), (14, 14), (26, 32)]
    assert highlights(passage, concerns) == [(2, 4), (6, 7)]
