"""Markdown and HTML: the prose is corrected, and nothing else."""

import html.parser

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.api import Format, OffsetUnit, Options
from gec_grpc.markup import parts
from gec_grpc.markup.reading import read_source

MARKDOWN, HTML = Options(format=Format.MARKDOWN), Options(format=Format.HTML)


def mended(text):
    """ "‹old|new›" marks a change."""
    wrong = right = ""
    for plain, _, change in (piece.partition("‹") for piece in text.split("›")):
        old, _, new = change.partition("|")
        wrong, right = wrong + plain + old, right + plain + new
    return wrong, right


@pytest.mark.parametrize(
    ("options", "text"),
    [
        (MARKDOWN, "Він **сказав**‹|,› що [‹проект|проєкт›](http://a.ua/проект 'проект') готовий."),
        (MARKDOWN, "> Він сказав‹|,›\r\n> що це\r\n> ‹проект|проєкт›."),
        (MARKDOWN, "\ufeff---\ntitle: проект\n---\n# Наш ‹проект|проєкт›\n\n    проект\n"),
        (MARKDOWN, "Наш ‹проект|проєкт›:\n\n```\nпроект\n```\n\n`проект` і ![проект](a.png)."),
        (MARKDOWN, "| Наш ‹проект|проєкт› | Ще ‹проект|проєкт› |\n|---|---|\n| a | b |\n"),
        (MARKDOWN, "Це [проект] і [‹проект|проєкт›][проект].\n\n[проект]: http://a.ua\n"),
        (
            MARKDOWN,
            "Це <code>проект</code> і <b>‹проект|проєкт›</b>.\n\n<p>Це ‹проект|проєкт›.</p>",
        ),
        (MARKDOWN, "- [ ] She ate ‹a|an› *apple* today.\n- It took ‹a|an› hour \\* 2."),
        (HTML, '<p title="проект">Він <a href="/проект">сказав</a>‹|,›\n    що це так.</p>'),
        (HTML, "<title>Наш ‹проект|проєкт›</title><script>проект</script><!-- проект -->"),
        (HTML, "<pre>проект</pre><ul><li>Це&nbsp;‹проект|проєкт›<li>Це <kbd>проект</kbd></ul>"),
        (HTML, "<p>She ate ‹a|an› <em>apple</em> &amp; a pear.</p>"),
        (HTML, "<p>Це <b>п</b>ро‹е|є›кт.</p>"),
        (MARKDOWN, "Це ‹проект|проєкт›:\r\r```\rпроект\r```\r\rЦе ‹проект|проєкт›."),
        (HTML, "<br><hr>"),
        (MARKDOWN, ""),
    ],
)
def test_only_the_prose_is_corrected(client, options, text):
    wrong, right = mended(text)
    answer = client.correct(wrong, options)
    assert (answer.corrected_text, answer.skipped) == (right, ())
    assert all(wrong[edit.start : edit.end] == edit.original for edit in answer.edits)


def test_a_sentence_runs_across_inline_markup_and_ends_with_its_block(engine):
    text = "<h1>Новини</h1><p>Це <b>одне</b>\nРечення. А це інше.</p>"
    sentences = [text[one.start : one.end] for one in engine.correct(text, HTML).sentences]
    assert sentences == ["Новини", "Це <b>одне</b>\nРечення.", "А це інше."]


def test_an_edit_that_would_disturb_the_markup_is_a_notice(engine):
    text = "It goes to *to* Kyiv."
    answer = engine.correct(text, MARKDOWN)
    assert answer.corrected_text == text
    assert [notice.rule_id for notice in answer.notices] == ["en.doubled_word"]


def test_spans_count_the_document_in_the_callers_unit(client):
    text = "😀 **Це** проект, а _то_ проект."
    options = Options(
        format=Format.MARKDOWN, offset_unit=OffsetUnit.UTF16, protected_spans=[(5, 16)], n_best=3
    )
    answer = client.correct(text, options)
    assert [(edit.start, edit.end) for edit in answer.edits] == [(25, 31)]
    assert answer.sentences[0].hypotheses[0].text == answer.corrected_text


BITS = (
    *("Він сказав", "що", "проект", "a apple", "the the", "не має", "комп'ютер", ",", ".", "-"),
    *(" ", " ", " ", "\n", "\n\n", "\r\n", "\t", "😀", "&amp;", "&#39;", "&", "<", "\\*", "\\"),
    *("**так**", " *сказав* ", "`x`", "[що](u)", "# ", "> ", "- ", "|", "<br>", "<!--x-->"),
    *("<b>", "</b>", "<p>", "</p>", "<code>", "</code>", '<a href="проект">'),
)
DOCUMENTS = st.lists(st.sampled_from(BITS), max_size=25).map("".join)


def structure(text, format):
    if format == Format.MARKDOWN:
        return [e for e in pyromark.events(text) if "Text" not in e and "Html" not in e]
    found, parser = [], html.parser.HTMLParser()
    parser.handle_starttag = parser.handle_endtag = parser.handle_comment = lambda *a: found.append(
        a
    )
    parser.feed(text)
    return found


@given(DOCUMENTS, st.sampled_from([Format.MARKDOWN, Format.HTML]))
def test_the_structure_survives_any_edit(engine, text, format):
    answer = engine.correct(text, Options(format=format, min_confidence=0.2, n_best=3))
    assert structure(answer.corrected_text, format) == structure(text, format)
    assert answer.edits == tuple(e for one in answer.sentences for e in one.hypotheses[0].edits)


@given(DOCUMENTS, st.sampled_from([Format.MARKDOWN, Format.HTML]))
def test_the_parts_of_a_document_add_up(text, format):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_SIZE", 5)
        patch.setattr(parts, "MAX_TEXT_CODE_POINTS", 12)
        cut = parts.split_document(text, format)
    assert "".join(part.original for part in cut) == text
    assert "".join(part.text for part in cut) == read_source(text, format).text
    for part in cut:
        for offset, start, end, is_copy in part.pieces:
            assert not is_copy or part.text.startswith(part.original[start:end], offset)
