"""The rules that a pattern cannot state."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from gec_grpc.languages.dates import YEAR, date_check
from gec_grpc.languages.en import words
from gec_grpc.languages.en.dictionary import DICTIONARY, LEXICONS, is_spelled, zipf
from gec_grpc.languages.en.government import governed_preposition
from gec_grpc.languages.en.morphology import ADJECTIVE, NOUN, irregular_forms, paradigms, slots_of
from gec_grpc.languages.language import Check
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import capitalize, match_case

_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_MONTH = rf"(?-i:(?P<month>{'|'.join(m.title() + '|' + m.upper() for m in _MONTHS)}))"
# Up to 39: "March 98" names a year.
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
# People say these with either sound.
_EITHER_ARTICLE = re.compile(
    r"h(?:istor|erb|otel|ero|abit|orr|omag|yster|ered|umbl|isp)|uber|[xy]t"
)
# Each of these can rightly follow itself: "he had had", "give her her book", "log in in time".
_MAY_REPEAT = words.listed(
    "had that so no her is do can it you will in on there this what many much off over all was by"
)
# Such verbs have two participles, and one is the past: "learnt", "showed", "got".
_EITHER_PARTICIPLE = re.compile(r"(?:ed|ot|od)$")
_COPULAS = words.listed("am is was")
_PEOPLE = words.listed(
    """i he she mother father mum mom dad sister brother son daughter wife husband aunt uncle cousin
    grandmother grandfather friend girlfriend boyfriend neighbour neighbor colleague"""
)
_AGENT = re.compile(r"[a-z]{3,}(?:er|or|ist|ian|ant|(?<!m)ent|ee|ect|man)")
# A noun whose plural is nearly as common, in Zipf units, is one that people count.
_COUNTED_GAP = 0.6
_MIN_SENTENCE_TOKENS = 4
# A shorter or rarer name in small letters may as well be a typo or a term.
_MIN_NAME_LENGTH, _WELL_KNOWN = 5, 4.0


def _indefinite_article(passage: Passage) -> Iterator[Finding]:
    for index, (own, word) in enumerate(pairwise(passage.words)):
        if own not in ("a", "an"):
            continue
        article, following = passage.tokens[index : index + 2]
        # A letter is not an article: "vitamin A is", "a and b".
        is_article = article.text.islower() or not index
        is_quoted = passage.text[article.start - 1 : article.start].strip() not in '("“'
        if not is_article or (index and is_quoted) or word in words.FUNCTION_WORDS - {"other"}:
            continue
        head = following.text.partition("-")[0]
        # An acronym may be read as letters or as a word.
        is_plain = head[1:].islower() and is_spelled(head) and not _EITHER_ARTICLE.match(word)
        if is_plain and re.search("[aeiouy]", word) and article.end + 1 == following.start:
            right = match_case(words.article_for(word), article.text[0])
            if right.lower() != own and passage.word(index - 1) not in words.ARTICLES:
                yield Finding(article.start, article.end, right, (article.start, following.end))


def _doubled_word(passage: Passage) -> Iterator[Finding]:
    for index, (word, following) in enumerate(pairwise(passage.words)):
        if word == following and word in words.FUNCTION_WORDS - _MAY_REPEAT:
            first, second = passage.tokens[index : index + 2]
            if second.text == word and (first.text == word or not index):
                yield Finding(first.end, second.end, "")


def _capitals(passage: Passage) -> Iterator[Finding]:
    common = DICTIONARY.common_words
    for index, word in enumerate(passage.words):
        if (
            len(word) >= _MIN_NAME_LENGTH
            and word not in common
            and passage.tokens[index].text == word
            and zipf(word) >= _WELL_KNOWN
            and is_spelled(name := capitalize(word))
        ):
            yield Finding(*passage.tokens[index][1:], name)
    if passage.is_finished and len(passage.tokens) >= _MIN_SENTENCE_TOKENS:
        text, start, end = passage.tokens[0]
        # A name may be written in small letters, and "a)" starts an item.
        is_word = text.islower() and is_spelled(text) and passage.text[end] in " ,"
        if is_word and passage.words[0] != " ":
            yield Finding(start, end, capitalize(text))


def _irregular(passage: Passage) -> Iterator[Finding]:
    for index, (text, start, end) in enumerate(passage.tokens):
        if text[-1] in "ds" and text == passage.words[index] and (forms := irregular_forms(text)):
            # An adverb may stand between "have" and its participle.
            previous = passage.word(index - 1)
            if previous in words.ADVERBS or previous.endswith("ly"):
                previous = passage.word(index - 2)
            is_participle = previous in words.BE | words.HAVE or previous.endswith("'ve")
            yield Finding(start, end, forms[-1 if is_participle else 0])


def _participle(passage: Passage) -> Iterator[Finding]:
    """A past that is no other word cannot follow "have": "has went"."""
    if passage.vocabulary.isdisjoint(words.HAVE):
        return
    for index, (text, start, end) in enumerate(passage.tokens):
        auxiliary = index - 1 - (passage.word(index - 1) in words.ADVERBS)
        if passage.word(auxiliary) not in words.HAVE or len(own := paradigms(text)) != 1:
            continue
        participle = own[0].forms.get("VBN", "ed")
        if (
            slots_of(text, own[0]) == ["VBD"]
            and text not in words.BE
            and not any(map(_EITHER_PARTICIPLE.search, (text, participle)))
            and _is_main_clause(passage.words[:auxiliary])
        ):
            yield Finding(start, end, participle, (passage.tokens[auxiliary].start, end))


def _bare_occupation(passage: Passage) -> Iterator[Finding]:
    """Many languages say what someone is with no article: "she is teacher"."""
    if passage.vocabulary.isdisjoint(_COPULAS):
        return
    for index, (text, _, _) in enumerate(passage.tokens):
        # A post that one person holds needs none, but then more words follow: "is director of".
        is_predicate = passage.word(index - 1) in _COPULAS and passage.word(index + 1) in (".", ",")
        if not (is_predicate and _AGENT.fullmatch(text) and passage.word(index - 2) in _PEOPLE):
            continue
        own = {one.part: one.forms for one in paradigms(text)}
        plural = own.get(NOUN, {}).get("NNS", "")
        if ADJECTIVE not in own and zipf(plural) > zipf(text) - _COUNTED_GAP:
            # Where the tagger would put it, or both might be applied.
            gap = passage.tokens[index - 1].end
            yield Finding(gap, gap, f" {words.article_for(text)}")


def _is_main_clause(opening: Sequence[str]) -> bool:
    """In "all she had went on books", "had" ends a clause."""
    has_inner_subject = len(opening) > 1 and opening[-1] in words.SUBJECTS - {"who", "which"}
    return not has_inner_subject or opening[-2] in words.CONJUNCTIONS | {","}


@cache
def _respellings() -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = json.loads((LEXICONS / "regional.json").read_bytes())
    return found


def _regional(region: str, passage: Passage) -> Iterator[Finding]:
    """A name keeps its spelling: the Labour Party, Pearl Harbor."""
    respelt = _respellings()[region]
    if respelt.keys().isdisjoint(passage.vocabulary):
        return
    for index, (text, start, end) in enumerate(passage.tokens):
        word = passage.words[index]
        opens = not index and "".join(t.text for t in passage.tokens[1:2]).islower()
        if word in respelt and (text == word or opens):
            yield Finding(start, end, match_case(respelt[word], text))


CHECKS: dict[str, Check] = {
    "indefinite_article": _indefinite_article,
    "doubled_word": _doubled_word,
    "capitals": _capitals,
    "irregular": _irregular,
    "bare_occupation": _bare_occupation,
    "participle": _participle,
    "governed_preposition": governed_preposition,
    "american": partial(_regional, "us"),
    "british": partial(_regional, "gb"),
    "impossible_date": date_check(
        _MONTHS,
        rf"{_DAY}\s(?:of\s)?{_MONTH}(?:,?\s{YEAR})?",
        rf"{_MONTH}\s(?:the\s)?{_DAY}(?:,?\s{YEAR})?(?![,:]\d|%)",
        rf"(?P<day>[23]\d)[./](?P<month>0?\d|1[0-2])[./]{YEAR}",
        rf"(?P<month>0?\d|1[0-2])/(?P<day>[23]\d)/{YEAR}",
    ),
}
