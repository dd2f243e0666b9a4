"""Each shortcut gives what the long way round would."""

import sys

import pytest
from hunspell import Hunspell
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from gec_grpc.api import Options
from gec_grpc.engine import Engine
from gec_grpc.errors import InvalidArgumentError
from gec_grpc.languages.en import typos as english
from gec_grpc.languages.en.dictionary import DICTIONARY as ENGLISH
from gec_grpc.languages.en.dictionary import hunspells
from gec_grpc.languages.uk import typos as ukrainian
from gec_grpc.languages.uk.checks import numerals
from gec_grpc.languages.uk.dictionary import DICTIONARY as UKRAINIAN
from gec_grpc.languages.uk.morphology import readings
from gec_grpc.languages.uk.syntax import may_modify, word_at
from gec_grpc.text import protection, view
from gec_grpc.text.sentences import Passage
from lexicon_build.forms import write_forms
from tests.test_cases import TEXTS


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


@given(slipped(ENGLISH_WORDS, "aeks"), st.sampled_from([str.lower, str.capitalize, str.upper]))
def test_an_english_word_is_spelled_if_hunspell_says_so(pair, case):
    if word := case(pair[1]):
        assert ENGLISH.is_spelled(word) == any(one.spell(word) for one in hunspells())


def test_the_forms_that_are_spelled_out_are_hunspells(tmp_path):
    rules = ["ь е ь", "0 е [бм]", "0 ом [^ьа]", "ка ці [^б]ка", "ка ки .ка", "ка у ка", "0 и (^б)"]
    stems = ["дуб/!", "кінь/!:", "рука/!", "губка/!", "ка/!", "дім"]
    files = {
        "aff": ["SET UTF-8", f"SFX ! Y {len(rules)}", *(f"SFX ! {rule}" for rule in rules)],
        "dic": [str(len(stems)), *stems],
        "license": [],
    }
    for suffix, lines in files.items():
        (tmp_path / f"toy.{suffix}").write_text("\n".join([*lines, ""]), encoding="utf-8")
    forms = write_forms(tmp_path / "built", tmp_path / "toy")
    hunspell = Hunspell("toy", hunspell_data_dir=str(tmp_path))
    roots = {stem.partition("/")[0][:size] for stem in stems for size in range(6)}
    endings = ("", "е", "ом", "ці", "ки", "у", "и")
    tried = {root + ending for root in roots for ending in endings} - {""}
    assert "руці" in forms and forms == set(filter(hunspell.spell, tried))


@pytest.mark.parametrize(
    "word", ["абетковими", "Абетковими", "АБЕТКОВИМИ", "ІТ-сектор", "5-й", "IT"]
)
def test_a_rare_ukrainian_form_is_spelled_in_any_case_or_compound(word):
    assert UKRAINIAN.is_spelled(word)


@pytest.mark.parametrize("word", ["абетковимі", "аБетковими", "аахен", "абетково-ъ", "абетка-"])
def test_a_wrong_ukrainian_form_is_not(word):
    assert not UKRAINIAN.is_spelled(word)


def test_an_engine_for_one_profile_loads_no_other_model():
    with Engine(profile="fast") as engine:
        assert {model.kind for model in engine.models} == {"tagger"}
        assert engine.correct("Це проект.").corrected_text == "Це проєкт."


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


@given(st.lists(st.sampled_from([*"aZі1 .-(:;/\n", "www.", "укр"]), max_size=12).map("".join))
def test_text_with_no_suspect_has_nothing_to_protect(text):
    assert protection._SUSPECT.search(text) or not protection._PROTECTED.search(text)


def test_unlikely_edits_change_no_correction(engine):
    answers = (engine.correct_many(TEXTS, Options(n_best=n_best)) for n_best in (1, 3))
    for best, several in zip(*answers, strict=True):
        assert best.corrected_text == several.corrected_text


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
