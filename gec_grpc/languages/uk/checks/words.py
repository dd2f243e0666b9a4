"""Spellings that a word's grammar decides: together or apart, hyphens, and capitals."""

from collections.abc import Iterator

from gec_grpc.languages.uk.dictionary import DICTIONARY, is_spelled, zipf
from gec_grpc.languages.uk.morphology import readings
from gec_grpc.languages.uk.syntax import cases, word_at
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import capitalize

_COMMON_ZIPF = 3.2
_FAMOUS_ZIPF = 3.8
_POSSESSIVE_ADVERBS = frozenset({"моєму", "твоєму", "своєму", "нашому", "вашому", "іншому"})


def half(passage: Passage) -> Iterator[Finding]:
    """Пів stands apart when it means "half of", and is joined when it makes a new noun."""
    if "пів" not in passage.text.lower():
        return
    for index, (word, token) in enumerate(zip(passage.words, passage.tokens, strict=True)):
        if word == "пів":
            following = passage.word(index + 1)
            found = word_at(passage, index + 1).nouns
            if found and "gent" not in cases(found) and _declines(word + following):
                last = passage.tokens[index + 1]
                yield Finding(token.start, last.end, token.text + last.text)
        elif word.startswith("пів") and not word.startswith("півтор") and not _declines(word):
            rest = token.text[3:].lstrip("-'")
            grammars = [reading.grammar for reading in readings(rest.lower())]
            is_genitive = any(g.slot == "gent.sing" and "Fixd" not in g.grammemes for g in grammars)
            is_fixed = any("Fixd" in reading.grammar.grammemes for reading in readings(word))
            if is_genitive and len(rest) > 2 and (is_fixed or not is_spelled(token.text)):
                yield Finding(token.start, token.end, f"{token.text[:3]} {rest}")


def _declines(word: str) -> bool:
    return any("Fixd" not in r.grammar.grammemes and is_spelled(r.lemma) for r in readings(word))


def po_adverb(passage: Passage) -> Iterator[Finding]:
    """По-моєму and по-новому, unless a noun follows: "по моєму столі"."""
    if "по" not in passage.vocabulary:
        return
    for index, word in enumerate(passage.words[:-1]):
        following = passage.words[index + 1]
        if word != "по" or not is_spelled(f"по-{following}"):
            continue
        # "Рік по тому", "чорним по білому".
        if following == "тому" or "ablt" in cases(word_at(passage, index - 1).modifiers):
            continue
        after = word_at(passage, index + 2)
        is_verb = bool(after.verbs) and not (after.nouns or after.modifiers)
        has_no_noun = is_verb or passage.word(index + 2) in ("", ".", "!", "?")
        opens = passage.word(index + 2) == "," and following in _POSSESSIVE_ADVERBS
        is_adjective = following.endswith("му") and bool(word_at(passage, index + 1).modifiers)
        if following.endswith(("ськи", "цьки", "зьки")) or opens or (is_adjective and has_no_noun):
            first, last = passage.tokens[index : index + 2]
            yield Finding(first.start, last.end, f"{first.text}-{last.text}")


def negated_verb(passage: Passage) -> Iterator[Finding]:
    """Не stands apart from a verb, except in the verbs that the dictionary lists with it."""
    for index, word in enumerate(passage.words):
        if (
            word.startswith("не")
            and zipf(rest := word[2:]) >= _COMMON_ZIPF
            and not is_spelled(word)
        ):
            text, start, end = passage.tokens[index]
            is_verb = any(
                r.grammar.pos == "VERB" and not r.grammar.marginal for r in readings(rest)
            )
            if is_verb and (text == word or not start) and word not in ("небудь", "небуть"):
                yield Finding(start, end, f"{text[:2]} {text[2:]}")


def proper_name(passage: Passage) -> Iterator[Finding]:
    """A well-known name, which is no other word, in lower case."""
    common = DICTIONARY.common_words
    for index, (text, start, end) in enumerate(passage.tokens):
        # Any word so famous is among the common ones, if it is spelled right.
        if len(text) > 3 and text not in common and text.islower() and zipf(text) >= _FAMOUS_ZIPF:
            capitalised = "-".join(map(capitalize, text.split("-")))
            # After a number it is a unit or a month in another language: "29 марта".
            if readings(text) and is_spelled(capitalised) and not passage.word(index - 1).isdigit():
                yield Finding(start, end, capitalised)
