"""What holds for any text, checked through a real server."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from gec_grpc.api import OffsetUnit, Options
from gec_grpc.languages.uk.lexicon import LEXICON
from gec_grpc.markup.parts import split_document
from gec_grpc.tagging import tags
from gec_grpc.text.alignment import align
from gec_grpc.text.view import normalize

PIECES = [
    *(
        "Я знаю що",
        "компютер",
        "в Львові",
        "півгодини",
        "проект",
        "будь який",
        "два шафи",
        "пoгода",
    ),
    *(
        "Оксана, зачини",
        "31 квітня",
        "замовле\u00adня",
        "вокзлу\u0301",
        "п’ять",
        "и\u0306",
        "і\u0308",
    ),
    *(
        " ",
        " ",
        " ",
        " - ",
        ",",
        " ,",
        ". ",
        "\n",
        "\r\n",
        "\n\n",
        "\u00a0",
        "\ufeff",
        "\u200d",
        "  ",
    ),
    *("🎉", "🇺🇦", "👩‍👧", "«", "»", "https://example.com/а", "{ім'я}", "Мы ждём", "2,5", "İ", "ß"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join)
CODECS = {
    OffsetUnit.CODE_POINT: ("utf-32-le", 4),
    OffsetUnit.UTF16: ("utf-16-le", 2),
    OffsetUnit.UTF8: ("utf-8", 1),
}


def cut(text, unit, start, end):
    codec, width = CODECS[unit]
    return text.encode(codec)[start * width : None if end is None else end * width].decode(codec)


def rebuild(text, unit, edits, start=0, end=None):
    pieces = []
    for edit in edits:
        assert start <= edit.start <= edit.end
        assert cut(text, unit, edit.start, edit.end) == edit.original != edit.replacement
        pieces += (cut(text, unit, start, edit.start), edit.replacement)
        start = edit.end
    assert all((a.start, a.end) != (b.start, b.end) for a, b in pairwise(edits))
    return "".join(pieces) + cut(text, unit, start, end)


@settings(max_examples=500)
@given(TEXTS | st.text(), st.sampled_from([None, 0.02]), st.sampled_from(["fast", "fluency"]))
def test_edits_rebuild_the_text_in_every_unit(client, text, min_confidence, profile):
    results = set()
    for unit in OffsetUnit:
        options = Options(
            profile=profile, offset_unit=unit, n_best=4, min_confidence=min_confidence
        )
        answer = client.correct(text, options)
        results.add(answer.corrected_text)
        assert rebuild(text, unit, answer.edits) == answer.corrected_text
        assert [e for s in answer.sentences for e in s.hypotheses[0].edits] == list(answer.edits)
        assert all(a.end <= b.start for a, b in pairwise(answer.sentences))
        for sentence in answer.sentences:
            texts = [one.text for one in sentence.hypotheses]
            scores = [one.score for one in sentence.hypotheses]
            assert len(set(texts)) == len(texts) <= 4
            assert scores == sorted(scores, reverse=True) and scores[0] <= 0
            for one in sentence.hypotheses:
                assert rebuild(text, unit, one.edits, sentence.start, sentence.end) == one.text
        assert all(cut(text, unit, n.start, n.end) for n in (*answer.notices, *answer.skipped))
        # The decoder may give up on a made-up word, and say so.
        assert not any("failed" in part.reason for part in answer.skipped)
    assert len(results) == 1


@settings(max_examples=300)
@given(TEXTS, st.data())
def test_protected_spans_and_line_breaks_survive(engine, text, data):
    offsets = st.integers(0, len(text))
    spans = data.draw(st.lists(st.tuples(offsets, offsets).map(sorted).map(tuple), max_size=3))
    answer = engine.correct(
        text, Options(profile="fluency", protected_spans=spans, min_confidence=0.02)
    )
    for edit in answer.edits:
        assert not any(edit.start < end and start < edit.end for start, end in spans if start < end)
    for kept in "\n\r🎉":
        assert answer.corrected_text.count(kept) == text.count(kept)


@given(TEXTS | st.text())
def test_the_view_maps_back_in_order(text):
    view = normalize(text)
    spans = [view.to_original(i, i + 1) for i in range(len(view.text))]
    assert all(start < end for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


WORDS = st.lists(
    st.sampled_from(["у", "в", "школа", "школі", "Київ", "київ", ",", "—", "не", "має", "немає"]),
    max_size=8,
)


@given(WORDS, WORDS)
def test_alignment_rebuilds_the_target(source, target):
    rebuilt = list(source)
    for start, end, tokens in reversed(align(source, target)):
        rebuilt[start:end] = tokens
    assert rebuilt == target


@settings(max_examples=300)
@given(WORDS, WORDS)
def test_tags_rebuild_the_target_unless_they_give_up(source, target):
    words, gaps, slots, _ = tags.encode(source, target, LEXICON)
    for index, names in slots.items():
        words[index] += f":{names[0]}"
    rebuilt, joined = [], False
    for index, gap in enumerate(gaps):
        rebuilt += [] if gap == tags.KEEP else gap.split()
        if index < len(source) and not joined:
            following = "".join(source[index + 1 : index + 2])
            new = tags.realize(words[index], source[index], following, LEXICON)
            rebuilt += (source[index] if new is None else new).split()
        joined = index < len(source) and words[index] in tags.PAIR_TAGS
    assert rebuilt == target or {tags.UNFIXABLE, tags.RESPELL}.intersection(words)


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["слово ", "Кінець. ", "\n", "\n\n", "я"]), min_size=1, max_size=4))
def test_chunks_join_back_and_fit_a_request(pieces):
    text = "".join(pieces) * 40_000
    chunks = split_document(text)
    assert "".join(chunks) == text
    assert max(map(len, chunks)) <= 100_000
