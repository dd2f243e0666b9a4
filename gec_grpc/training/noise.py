"""Puts errors into clean sentences, at the rates that people make them."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from gec_grpc.languages.language import Language, Mistakes
from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.tagging import tags
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import capitalize, is_word, match_case, tokenize
from gec_grpc.training.corpora import Pair
from gec_grpc.training.error_rates import ErrorRates, learn_rates, letter_groups, shape_of

Errors = Sequence[tuple[str, float]]
# Writers differ: some make no mistakes, and some make many. These average 1.
_CARELESSNESS = (0.0, 0.4, 0.7, 1.0, 1.4, 2.5)
# A wrong case often runs on through the phrase: "новий підхід" for "нового підходу".
_CASE_RUNS_ON = 0.35
_CLOSING = frozenset(",.:;!?…")


class Noise:
    """`rate` multiplies the odds of every error, and `word_rate` also those within words."""

    def __init__(
        self, rates: ErrorRates, lexicon: Lexicon, rate: float = 1, word_rate: float = 1
    ) -> None:
        self._rates = rates
        self._lexicon = lexicon
        self._rate = rate
        self._word_rate = word_rate
        self._misspellings = lru_cache(maxsize=5_000)(self._list_misspellings)
        self._word_errors = lru_cache(maxsize=200_000)(self._list_word_errors)

    def corrupt(self, sentence: str, rng: random.Random) -> str:
        scale = self._rate * rng.choice(_CARELESSNESS)
        tokens = tokenize(sentence)
        words = [*(token.text.lower() for token in tokens), ""]
        pieces: list[str] = []
        cases: tuple[str, str] | None = None
        position, glue = 0, None
        for index, (text, start, end) in enumerate(tokens):
            word, following = words[index : index + 2]
            gap = sentence[position:start] if glue is None else glue
            if gap == " " and is_word(words[index - 1]) and is_word(word):
                stray = _draw(self._rates.at(("gap", word), ("gap", "")), scale, rng)
                gap = gap if stray is None else f"{_space_before(stray)}{stray} "
            if is_word(word):
                runs_on = cases and rng.random() < _CASE_RUNS_ON
                recased = self._recased(text, *cases) if cases and runs_on else None
                new = recased or self.word(text, scale, rng)
                cases = self._case_change(word, new.lower()) if new != text else None
                joins = self._rates.at(("join", word)) if following[:1].isalpha() else ()
                glue = _draw(joins, scale, rng)
            else:
                places = ("mark", f"{word} {following}"), ("mark", word)
                drawn = _draw(self._rates.at(*places), scale, rng)
                new, glue, cases = text if drawn is None else drawn, None, None
                gap = gap if drawn is None else _space_before(drawn)
            pieces += (gap if new else "", new)
            position = end
        return "".join(pieces).strip() or sentence

    def word(self, text: str, scale: float, rng: random.Random) -> str:
        """A word as a careless writer would put it, which is mostly as it is."""
        kind, _, error = (_draw(self._word_errors(text), scale, rng) or "").partition(":")
        if kind == "letters":
            spellings, weights = zip(*self._misspellings(text.lower()), strict=True)
            (error,) = rng.choices(spellings, weights)
        if kind == "shape":
            shapes = {"lower": text.lower(), "title": capitalize(text)}
            return shapes.get(error, text.replace("-", " "))
        return match_case(error, text) if kind else text

    def _list_word_errors(self, text: str) -> Errors:
        word, at, lexicon = text.lower(), self._rates.at, self._lexicon
        slots = tags.slots_between(word, word, lexicon) if len(word) > 1 else []
        forms = lexicon.inflections(word)
        rare = [
            (f"word:{forms[wrong]}", chance / len(slots))
            for slot in slots
            for wrong, chance in at(("slot", slot))
            if forms.get(wrong, word) != word
        ]
        rare += [
            (f"word:{form}", chance)
            for slot in slots[:1]
            for other, chance in at(("lemma", lexicon.lemmas(word)[0]))
            if (form := lexicon.inflections(other).get(slot))
        ]
        if slips := sum(chance for _, chance in self._misspellings(word)):
            rare.append(("letters", slips))
        return (
            *((f"word:{error}", chance) for error, chance in at(("phrase", word))),
            *((f"shape:{error}", chance) for error, chance in at(("shape", shape_of(text)))),
            *((error, chance * self._word_rate) for error, chance in rare),
        )

    def _list_misspellings(self, word: str) -> Errors:
        if len(word) < 3 or not word[0].isalpha():
            return ()
        padded, table = f"^{word}$", self._rates.table
        return [
            ((padded[:i] + error + padded[i + len(group) :]).strip("^$"), chance)
            for i, group in letter_groups(word)
            for error, chance in table.get(("letters", group), ())
        ]

    def _case_change(self, word: str, new: str) -> tuple[str, str] | None:
        own, wrong = (tags.slots_between(word, form, self._lexicon) for form in (word, new))
        return (own[0].split(".")[0], wrong[0].split(".")[0]) if own and wrong else None

    def _recased(self, text: str, right: str, wrong: str) -> str | None:
        word = text.lower()
        for slot in tags.slots_between(word, word, self._lexicon):
            form = self._lexicon.inflections(word).get(slot.replace(right, wrong))
            if slot.startswith(right) and form:
                return match_case(form, text)
        return None


class ScriptedNoise(Noise):
    """Makes the mistakes that a language lists for itself."""

    def __init__(
        self, mistakes: Mistakes, lexicon: Lexicon, rate: float = 1, word_rate: float = 1
    ) -> None:
        super().__init__(ErrorRates({}), lexicon, rate, word_rate)
        self._mistakes = mistakes

    def corrupt(self, sentence: str, rng: random.Random) -> str:
        scale = self._rate * rng.choice(_CARELESSNESS)
        made: list[tuple[int, int, str]] = []
        for start, end, text, chance in self._mistakes(Passage(sentence), rng) if scale else ():
            is_free = not made or made[-1][1] < start
            if _happens(chance, scale, rng) and is_free:
                made.append((start, end, text))
        return apply_edits(sentence, made)


# From a rate and a word rate.
MakeNoise = Callable[[float, float], Noise]


def noise_of(language: Language, gold: Iterable[Pair]) -> MakeNoise:
    if language.mistakes:
        return partial(ScriptedNoise, language.mistakes, language.lexicon)
    return partial(Noise, learn_rates(gold, language.lexicon), language.lexicon)


def _happens(chance: float, scale: float, rng: random.Random) -> bool:
    """With its odds multiplied by `scale`."""
    return rng.random() * (1 + (scale - 1) * chance) < scale * chance


def _draw(errors: Errors, scale: float, rng: random.Random) -> str | None:
    """One of the errors, or mostly None."""
    total = min(sum(chance for _, chance in errors), 0.99)
    if not _happens(total, scale, rng):
        return None
    options, weights = zip(*errors, strict=True)
    chosen: str = rng.choices(options, weights)[0]
    return chosen


def _space_before(token: str) -> str:
    return "" if token[:1] in _CLOSING else " "
