"""Each shortcut gives what the long way round would."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from gec_grpc.api import Options
from gec_grpc.errors import InvalidArgumentError
from gec_grpc.languages.en import typos as english
from gec_grpc.languages.en.dictionary import DICTIONARY as ENGLISH
from gec_grpc.languages.uk import typos as ukrainian
from gec_grpc.languages.uk.checks import numerals
from gec_grpc.languages.uk.dictionary import DICTIONARY as UKRAINIAN
from gec_grpc.languages.uk.morphology import readings
from gec_grpc.languages.uk.syntax import may_modify, word_at
from gec_grpc.text import view
from gec_grpc.text.sentences import Passage


def words_of(dictionary, *starts):
    return st.sampled_from([w for start in starts for w in dictionary.common_words.keys(start)])


UKRAINIAN_WORDS = words_of(UKRAINIAN, "мі", "пів", "об", "св")
ENGLISH_WORDS = words_of(ENGLISH, "ca", "sh", "e")


@st.composite
def slipped(draw, words, letters):
    """A word, and the same with a letter added, dropped or replaced."""
    word = draw(words)
    at, size = draw(st.integers(0, len(word) - 1)), draw(st.integers(0, 1))
    return word, word[:at] + draw(st.sampled_from(["", *letters])) + word[at + size :]


@given(slipped(UKRAINIAN_WORDS, "аиокм"))
def test_no_word_one_slip_away_is_pruned(pair):
    word, typo = pair
    if typo != word and word.isalpha():
        assert word in {text for text, _ in ukrainian.TYPOS.candidates(typo)}


@given(slipped(ENGLISH_WORDS, "aeks'"), st.integers(1, 3))
def test_the_sieve_keeps_every_near_english_word(pair, slips):
    word, typo = pair
    near = {
        one for one in english._shelf(word[0]).words if OSA.distance(one.lower(), typo) <= slips
    }
    assert near <= set(english._within(typo, word[0], slips))


@pytest.mark.parametrize(
    ("dictionary", "pairs"),
    [(UKRAINIAN, slipped(UKRAINIAN_WORDS, "аиок")), (ENGLISH, slipped(ENGLISH_WORDS, "aeks"))],
)
@given(data=st.data())
def test_a_word_is_spelled_if_hunspell_says_so(dictionary, pairs, data):
    word = data.draw(st.sampled_from([str.lower, str.capitalize, str.upper]))(data.draw(pairs)[1])
    if word:
        assert dictionary.is_spelled(word) == any(h.spell(word) for h in dictionary._hunspells)


@given(UKRAINIAN_WORDS)
def test_every_modifier_may_modify(word):
    assert may_modify(word) or not word_at(Passage(word), 0).modifiers


@given(st.from_regex(numerals._MANY, fullmatch=True))
def test_every_large_numeral_has_a_listed_ending(word):
    assert word.endswith(numerals._ENDS_OF_MANY)


def test_no_character_that_is_passed_over_needs_normalising():
    plain = [c for c in map(chr, range(sys.maxunicode)) if not view._MAY_BE_SPECIAL.match(c)]
    assert len(plain) > 150
    assert not [c for c in plain if view._SPECIAL.search(f"а{c}а")]


def test_remembered_options_are_not_confused(engine):
    text = "Я знаю що він прийде."
    for _ in range(2):
        assert engine.correct(text).edits
        assert not engine.correct(text, Options(min_confidence=1)).edits
        with pytest.raises(InvalidArgumentError, match="n_best"):
            engine.correct(text, Options(n_best=99))


def test_an_endless_word_is_not_kept_in_a_cache(engine):
    word = "ба" * 5_000
    engine.correct(f"Це {word} слово.")
    hits = readings.cache_info().hits
    readings(word)
    assert readings.cache_info().hits == hits
