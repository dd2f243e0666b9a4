"""The tokeniser and the corpus readers on any input."""

import lzma
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.corpus import read_m2, read_parallel
from gec_grpc.languages.uk.language import UKRAINIAN
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.protection import find_protected, widen_to_words
from gec_grpc.text.sentences import split_sentences
from gec_grpc.text.tokens import tokenize
from gec_grpc.text.view import normalize
from gec_grpc.training.corpora import read_clean_text, read_corrections
from gec_grpc.training.treebank import read_trees
from tests.test_properties import TEXTS

MARKUP = st.lists(st.sampled_from([*"`{}<>%&#@$\\/_.:-'\n ая1A", "://", "```\n"]), max_size=30)
NUMBERS = st.sampled_from(["0", "1", "2", "3", "-1", "-7", "99", "²", "٣", "1-2", "", "9" * 5_000])
WORDS = st.sampled_from(["Це", "дім", ",", "-NONE-", "", " ", "|||", "\u0301"]) | st.text(
    max_size=3
)
M2_LINES = st.one_of(
    st.lists(WORDS, max_size=4).map(lambda words: " ".join(["S", *words])),
    st.builds("A {} {}|||R|||{}|||REQUIRED|||-NONE-|||{}".format, NUMBERS, NUMBERS, WORDS, NUMBERS),
)
CONLLU_LINES = st.builds("{}\t{}\t_\t_\t_\t_\t{}\tdep\t_\t_".format, NUMBERS, WORDS, NUMBERS)


def files(lines):
    text = st.builds(str.join, st.sampled_from(["\n", "\r\n", "\n\n"]), st.lists(lines, max_size=5))
    encodings = st.sampled_from(["utf-8", "utf-8", "utf-8-sig", "utf-16"])
    return st.builds(str.encode, text, encodings) | st.binary(max_size=20)


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(SHIPPED_MODELS / "uk-tagger", UKRAINIAN.lexicon)


@given(TEXTS | st.text() | MARKUP.map("".join))
def test_tokens_and_sentences_hold_all_that_is_visible(vocabulary, original):
    text = normalize(original).text
    protected = find_protected(text)
    tokens = tokenize(text, widen_to_words(text, protected))
    sentences = split_sentences(text, protected, lambda *_: UKRAINIAN.sentence_rules)
    assert all(token.text == text[token.start : token.end] for token in tokens)
    for spans in ([token[1:] for token in tokens], sentences):
        assert all(start < end for start, end in spans)
        assert all(first[1] <= second[0] for first, second in pairwise(spans))
        assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    ids, types, anchors = vocabulary.encode(tokens)
    assert len(ids) == len(types) and len(set(anchors)) == len(tokens) + 2
    assert max(ids) < len(vocabulary)


@given(files(M2_LINES))
def test_an_m2_file_is_read_or_refused(tmp_path, content):
    (path := tmp_path / "corpus.m2").write_bytes(content)
    with suppress(ConfigError):
        assert all(item.references for item in read_m2(str(path)))
        assert all(map(all, read_corrections(None, [path])))


@given(files(TEXTS), files(TEXTS), st.booleans())
def test_plain_and_parallel_text_is_read_or_refused(tmp_path, source, target, is_packed):
    paths = [tmp_path / ("source.xz" if is_packed else "source"), tmp_path / "target"]
    paths[0].write_bytes(
        lzma.compress(source, preset=0)[: len(target) * 8] if is_packed else source
    )
    paths[1].write_bytes(target)
    with suppress(ConfigError):
        assert all(line == line.strip() != "" for line in read_clean_text(paths))
    with suppress(ConfigError):
        assert all(map(all, read_corrections(paths, [])))
    with suppress(ConfigError):
        assert all(item.source.strip() for item in read_parallel(str(paths[0]), [str(paths[1])]))


@given(files(CONLLU_LINES | st.just("# comment")))
def test_a_treebank_is_read_or_refused(tmp_path, content):
    (path := tmp_path / "trees.conllu").write_bytes(content)
    with suppress(ConfigError):
        assert all(
            word.text and word.head <= len(tree) for tree in read_trees(path) for word in tree
        )
