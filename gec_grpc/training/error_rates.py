"""Counts how people go wrong, from their sentences and the corrections."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Postfix, Prefix

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.text.alignment import Change, align
from gec_grpc.text.tokens import is_word, tokenize
from gec_grpc.training.corpora import Pair

# Where an error can happen: its kind, and what the right text has there.
Place = tuple[str, str]
# A mistake that fewer people made than this is learned by its kind, not by its words.
_MIN_REPEATS = 2
# Added to how often a place occurs, so that one slip in a rare word is not a habit.
_SMOOTHING = 6
# A place that occurs less often than this takes the rate of its kind.
_MIN_CONTEXT = 25
_BY_CONTEXT = ("gap", "mark")


@dataclass(frozen=True)
class ErrorRates:
    """For each place, what writers put there instead, and how often.

    The kinds of place are `phrase` and `lemma` (other words), `mark` and `gap` (punctuation, by
    the next word or in general), `slot` (a wrong form), `join` (with the next word), `shape`
    (capitals and hyphens) and `letters` (a slip within a word).
    """

    table: dict[Place, list[tuple[str, float]]]

    def at(self, *places: Place) -> list[tuple[str, float]]:
        """The errors at the first of these places that was seen."""
        return next((self.table[place] for place in places if place in self.table), [])


def shape_of(word: str) -> str:
    return "hyphenated" if "-" in word else "title" if word.istitle() else "lower"


def letter_groups(word: str) -> Iterator[tuple[int, str]]:
    """Each run of up to three letters, with its offset in the word between ^ and $."""
    padded = f"^{word}$"
    for size in (1, 2, 3):
        yield from ((i, padded[i : i + size]) for i in range(len(padded) - size + 1))


def learn_rates(pairs: Iterable[Pair], lexicon: Lexicon) -> ErrorRates:
    aligned = []
    tokens: Counter[str] = Counter()
    seen: Counter[Place] = Counter()
    for pair in pairs:
        wrong, right = ([token.text for token in tokenize(text)] for text in pair)
        aligned += [(right, change) for change in align(right, wrong)]
        tokens.update(right)
        for first, second in pairwise(token.lower() for token in right):
            seen.update((("gap", ""), ("gap", second)))
            if not is_word(first):
                seen["mark", f"{first} {second}"] += 1
    for token, count in tokens.items():
        for place in _places_in(token, lexicon):
            seen[place] += count

    repeats = Counter(_texts(*one) for one in aligned)
    made: defaultdict[Place, Counter[str]] = defaultdict(Counter)
    for right, change in aligned:
        is_habit = repeats[_texts(right, change)] >= _MIN_REPEATS
        for place, error in _errors(right, change, is_habit, lexicon):
            made[place][error] += 1
    # A context where nobody erred has a rate too: zero.
    contexts = {place: Counter[str]() for place in seen if place[0] in _BY_CONTEXT}
    return ErrorRates(
        {
            place: [(error, n / (seen[place] + _SMOOTHING)) for error, n in errors.items()]
            for place, errors in (contexts | made).items()
            if seen[place] >= (_MIN_CONTEXT if place[0] in _BY_CONTEXT else 1)
        }
    )


def _places_in(token: str, lexicon: Lexicon) -> Iterator[Place]:
    word = token.lower()
    if not is_word(token):
        yield "mark", token
        return
    yield from (("phrase", word), ("join", word), ("shape", shape_of(token)))
    yield from (("lemma", lemma) for lemma in lexicon.lemmas(word)[:1])
    yield from (("slot", slot) for slot in tags.slots_between(word, word, lexicon))
    if len(word) > 2:
        yield from (("letters", group) for _, group in letter_groups(word))


def _texts(right: Sequence[str], change: Change) -> tuple[str, str]:
    return " ".join(right[change.start : change.end]).lower(), " ".join(change.tokens).lower()


def _errors(
    right: Sequence[str], change: Change, is_habit: bool, lexicon: Lexicon
) -> Iterator[tuple[Place, str]]:
    meant, written = _texts(right, change)
    following = "".join(right[change.end : change.end + 1]).lower()
    if tags.QUOTES.intersection((meant, written)):
        return
    if not meant:
        if is_habit and following and change.start:
            yield ("gap", following), written
            if not is_word(written):
                yield ("gap", ""), written
    elif not is_word(meant):
        if is_habit:
            yield ("mark", meant), written
            yield ("mark", f"{meant} {following}"), written
    elif meant == written:
        yield ("shape", shape_of(right[change.start])), shape_of(change.tokens[0])
    elif written in (meant.replace(" ", ""), meant.replace(" ", "-")) and meant.count(" ") == 1:
        yield ("join", meant.split()[0]), "-" if "-" in written else ""
    elif written == meant.replace("-", " "):
        yield ("shape", "hyphenated"), "apart"
    else:
        yield from _word_errors(meant, written, is_habit, lexicon)


def _word_errors(
    meant: str, written: str, is_habit: bool, lexicon: Lexicon
) -> Iterator[tuple[Place, str]]:
    if len(meant) > 1 and (slots := tags.slots_between(meant, written, lexicon)):
        yield from ((("slot", own), slots[0]) for own in tags.slots_between(meant, meant, lexicon))
    elif is_habit:
        yield ("phrase", meant), written
    elif written and tags.is_slip(written, meant):
        yield _slip(f"^{meant}$", f"^{written}$")
    elif lexicon.inflections(meant) and lexicon.inflections(written):
        yield ("lemma", lexicon.lemmas(meant)[0]), written


def _slip(meant: str, written: str) -> tuple[Place, str]:
    """The letters that differ, and the one before them; a stray space keeps its whole prefix."""
    head = Prefix.similarity(meant, written)
    tail = Postfix.similarity(meant[head:], written[head:])
    start = 0 if " " in written else head - 1
    return ("letters", meant[start : len(meant) - tail]), written[start : len(written) - tail]
