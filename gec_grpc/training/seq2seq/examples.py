"""Pairs of sentences as a decoder's inputs and outputs."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import batched
from pathlib import Path

import torch

from gec_grpc.backends.encoder import CTranslate2Tagger
from gec_grpc.backends.hardware import Hardware
from gec_grpc.correctors.reader import Opinion, Reader
from gec_grpc.decoding.codec import SAME, Codec
from gec_grpc.decoding.spans import (
    find_phrases,
    highlights,
    holds_words,
    is_editable,
    lemma_phrases,
    merged,
    rewrites,
)
from gec_grpc.languages.language import Language
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.alignment import Change
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Span, spaced, tokenize
from gec_grpc.training.corpora import Pair
from gec_grpc.training.examples import Example
from gec_grpc.training.seq2seq.schedule import Lesson

# A longer rewrite can be neither found nor learned from so few.
_MAX_SPAN_TOKENS = 6
# A phrase is listed if people reworded it so many times, and so large a share of the time.
_MIN_REWORDINGS = 2
_MIN_REWORDED_SHARE = 0.15
_TAGGER_BATCH = 16


def _changes(passage: Passage, target: str) -> list[Change]:
    return rewrites([t.text for t in passage.tokens], [t.text for t in tokenize(target)])


def reworded_phrases(pairs: Iterable[Pair], language: Language) -> list[str]:
    """A tagger that learned minimal corrections has no doubts about these."""
    seen, reworded, lemmas = Counter[str](), Counter[str](), language.lexicon.lemmas
    for source, target in pairs:
        passage = Passage(source)
        spans = {
            (start, end)
            for start, end, new in _changes(passage, target)
            if len(new) != 1 or {*lemmas(passage.word(start))}.isdisjoint(lemmas(new[0].lower()))
        }
        for phrase, span in lemma_phrases(passage, language.lexicon):
            seen[phrase] += 1
            reworded[phrase] += span in spans
    return sorted(
        phrase
        for phrase, count in reworded.items()
        if count >= max(_MIN_REWORDINGS, _MIN_REWORDED_SHARE * seen[phrase])
    )


@cache
def _reader(tagger: Path, language: Language, _process: int) -> Reader:
    """One for each process, since CTranslate2's threads do not survive a fork."""
    threads = torch.get_num_threads()
    backend = CTranslate2Tagger(tagger, Hardware("cpu", threads))
    # CTranslate2 shares torch's OpenMP, and has just cut it to one thread.
    torch.set_num_threads(threads)
    return Reader(language, Vocabulary(tagger, language.lexicon), backend, {})


@dataclass(frozen=True, eq=False)
class ExampleMaker:
    codec: Codec
    ids: Mapping[str, int]
    language: Language
    # The tagger whose highlights a span decoder will be given.
    tagger: Path
    phrases: Collection[str]

    def examples(self, lessons: Sequence[Lesson], every_error: bool = False) -> list[Example]:
        """`every_error` adds the spans that the tagger would not highlight."""
        if self.codec.framing.unit == "sentence":
            return [
                self._example(self.codec.sentence(source, style), self.codec.pieces(target))
                for (source, target), style in lessons
            ]
        lessons = sorted(lessons, key=lambda lesson: len(lesson[0][0]))
        passages = [Passage(source) for (source, _), _ in lessons]
        reader = _reader(self.tagger, self.language, os.getpid())
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            read = pool.map(reader.read, batched(passages, _TAGGER_BATCH, strict=False))
            opinions = [opinion for batch in read for opinion in batch]
        return [
            example
            for passage, opinion, lesson in zip(passages, opinions, lessons, strict=True)
            for example in self._spans(passage, opinion, lesson, every_error)
        ]

    def _spans(
        self, passage: Passage, opinion: Opinion, lesson: Lesson, every_error: bool
    ) -> Iterator[Example]:
        (_, target), style = lesson
        words, changes = [t.text for t in passage.tokens], _changes(passage, target)
        concerns = opinion.concerns()
        if style == "fluent":
            concerns += find_phrases(passage, self.phrases, self.language.lexicon)
        spans = highlights(passage, concerns)
        if every_error:
            missed = (c[:2] for c in changes if not any(_meets(c, span) for span in spans))
            spans += [span for span in missed if holds_words(passage, span)]
        for span in spans:
            met = [change for change in changes if _meets(change, span)]
            edges = (*span, *(edge for change in met for edge in change[:2]))
            start, end, new = merged(words, met, (min(edges), max(edges)))
            if max(end - start, len(new)) <= _MAX_SPAN_TOKENS and all(map(is_editable, new)):
                yield self._example(
                    self.codec.highlighted(passage, (start, end), style),
                    self.codec.pieces(spaced(new)) if met else [SAME],
                )

    def _example(self, source: list[str], target: list[str]) -> Example:
        framing = self.codec.framing
        unknown = self.ids[framing.unknown]
        ids, labels = (
            [self.ids.get(piece, unknown) for piece in pieces]
            for pieces in (source, (*framing.target_start, *target, framing.end))
        )
        return {"ids": ids, "mask": [1] * len(ids), "labels": labels}


def _meets(change: Change, span: Span) -> bool:
    return change.start < span[1] and span[0] < change.end
