"""Kinds of edit that a tagger makes too readily in correct text."""

from bisect import bisect_right

from gec_grpc.languages.uk.dictionary import is_spelled, zipf
from gec_grpc.languages.uk.features import VOWELS
from gec_grpc.languages.uk.morphology import lemmas, readings
from gec_grpc.languages.uk.syntax import CONJUNCTIONS, SUBORDINATORS, cases, word_at
from gec_grpc.text.edits import Proposal
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import pairs_at

_JOINERS = frozenset({"і", "й", "та"})
_OPENERS = _JOINERS | {"а", "але", "лише", "тільки", "навіть"}
_PAIRING = CONJUNCTIONS | {"з", "із", "зі"}
# Adverbs that are also asides, where the comma shows which is meant.
_ASIDES = frozenset(
    {"нарешті", "зрештою", "справді", "дійсно", "звичайно", "взагалі", "власне", "головне"}
    | {"очевидно", "напевно", "можливо", "зокрема", "навпаки", "однак", "проте", "втім", "утім"}
)
_PERIODS = frozenset(
    {"секунда", "хвилина", "година", "день", "доба", "тиждень", "місяць", "рік", "століття", "час"}
)
_BEFORE_CAPITAL = frozenset({"", *'.!?…:«„“"'})
# Fewer words than this before the next mark may be an aside, which needs both of its commas.
_MIN_CLAUSE = 3
_MAX_ABBREVIATION = 4
_KNOWN_NAME_ZIPF = 3.0


def is_safe(passage: Passage, edit: Proposal) -> bool:
    index = bisect_right(passage.tokens, edit.start, key=lambda token: token.end)
    match edit.rule.id:
        case "uk.comma.extra":
            return _precedes_lone_joiner(passage, index) or _ends_adverbial(passage, index)
        case "uk.comma.missing":
            return not _belong_together(passage, index)
        case "uk.euphony.z_iz" if edit.replacement.lower() != "з":
            return passage.word(index + 1)[:1] not in VOWELS
        case "uk.euphony.u_v":
            return passage.word(index - 1) != " "  # nobody knows how a placeholder sounds
        case "uk.capital":
            return _is_plain_case_error(passage, index, edit.replacement)
        case "uk.vocative" | "uk.grammar.word_form":
            return not _is_part_of_name(passage, index)
        case "uk.grammar.verb_form":
            return _may_inflect_verb(passage, index, edit.replacement)
    return True


def _is(word: str, *grammemes: str) -> bool:
    return any(r.grammar.grammemes.intersection(grammemes) for r in readings(word.lower()))


def _belong_together(passage: Passage, index: int) -> bool:
    """Whether a comma before this word would cut a phrase in two."""
    before, word = passage.word(index - 1), passage.word(index)
    if word == "тому":
        return not _PERIODS.isdisjoint(lemmas(before))  # "ago", more often than "therefore"
    if _is(word, "Name") and _is(passage.word(index + 1), "Patr"):
        return index > 1 and passage.tokens[index - 1].text.istitle()  # a surname comes first
    # With no verb, a participle is the predicate: "Закон прийнятий у цілому".
    return index == 1 and _is(word, "pssv") and not any(_is(w, "VERB") for w in passage.words)


def _may_inflect_verb(passage: Passage, index: int, new: str) -> bool:
    old = passage.word(index)
    if _is(old, "infn") and _is(new, "futr"):
        return False  # "буде читати" would become "буде читатиме"
    # Two singular subjects take a plural verb.
    return not _is(old, "plur") or _PAIRING.isdisjoint(passage.words[:index])


def _is_plain_case_error(passage: Passage, index: int, new: str) -> bool:
    """Inside a sentence, only the writer knows a name from common words: "Аграрний фонд"."""
    if new.islower():
        return new == "я"
    word = passage.word(index)
    # The full stop of an abbreviation ends no sentence: "1991 р. проф. Коваль".
    for short in (index, index - 2):
        if passage.word(short + 1) == "." and len(passage.word(short)) <= _MAX_ABBREVIATION:
            return False
    # A typo may spell an obscure name: "кафу".
    is_name = not is_spelled(word) and zipf(word) >= _KNOWN_NAME_ZIPF
    return is_name or passage.word(index - 1) in _BEFORE_CAPITAL


def _precedes_lone_joiner(passage: Passage, comma: int) -> bool:
    """A repeated one takes a comma: "і сніг, і дощ"."""
    following = passage.word(comma + 1)
    same = {"і", "й"} if following in ("і", "й") else {following}
    is_lone = sum(word in same for word in passage.words) == 1
    # One word before the comma may be an address: "Колеги, і ми згодні".
    return following == "тощо" or (following in _JOINERS and is_lone and comma > 1)


def _ends_adverbial(passage: Passage, comma: int) -> bool:
    """Whether a comma follows an opening such as "Через тиждень", unlike an address or a clause."""
    opening = passage.words[:comma]
    while opening and opening[0] in _OPENERS:
        opening = opening[1:]
    clause = passage.words[comma + 1 : comma + 1 + _MIN_CLAUSE]
    if not opening or len(clause) < _MIN_CLAUSE:
        return False
    if not all(word[0].isalnum() for word in opening + clause):
        return False
    if clause[0] in SUBORDINATORS or _continues_list(passage, comma):
        return False
    if len(opening) == 1:
        return opening[0] not in _ASIDES and _is(opening[0], "ADVB", "CONJ")
    has_verb = any(_is(word, "VERB", "GRND") and not _is(word, "NOUN") for word in opening)
    return _is(opening[0], "PREP") and not has_verb


def _continues_list(passage: Passage, comma: int) -> bool:
    """Nouns in one oblique case stand on both sides: "Про час, умови і мету"."""
    before, after = word_at(passage, comma - 1), word_at(passage, comma + 1)
    return bool(cases(before.nouns) & cases(after.nouns + after.modifiers) - {"nomn", "voct"})


def _is_part_of_name(passage: Passage, index: int) -> bool:
    """The words of a name change together, which the vocative rule sees to."""
    return any(
        all(t.text.istitle() and _is(t.text, "Name", "Patr", "Surn") for t in pair)
        for pair in pairs_at(passage.tokens, index)
    )
