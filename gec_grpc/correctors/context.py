"""Spelling in context: the encoder reads the sentence with each candidate in its place."""

import math
from collections import defaultdict
from collections.abc import Sequence

from gec_grpc.correctors.chooser import log_odds
from gec_grpc.correctors.reader import Opinion, Reader
from gec_grpc.text.draft import Draft
from gec_grpc.text.edits import Proposal
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Span

# Each further candidate costs a pass over its sentence.
_MAX_CANDIDATES = 3
_MIN_SHARE = 0.2
# A word that the tagger doubts less than this will stay, whichever candidate fits.
_MIN_DOUBT = 0.05
# Nor can ranking help a word that is less likely than this to be a slip.
_MIN_SLIP = 0.4
# A wrong ending may show on a word this many characters away.
_REACH = 4
_MIN_FIT = 0.02
# The tagger is slow to doubt, so a little doubt must count for much.
_FIT_POWER = 3

# A passage, the tagger's first opinion of it, and the speller's candidates for its words.
Question = tuple[Passage, Opinion, Sequence[Proposal]]


def rank_in_context(reader: Reader, questions: Sequence[Question]) -> list[list[Proposal]]:
    """The candidates of each question, with each word's chance of a slip shared out anew."""
    words = [_by_word(candidates) for *_, candidates in questions]
    trials = []
    for number, (passage, opinion, _) in enumerate(questions):
        contested = [
            rivals
            for span, options in words[number].items()
            if opinion.doubt(*span) >= _MIN_DOUBT and len(rivals := _rivals(options)) > 1
        ]
        # All of a sentence's words try their nth candidates in one pass.
        for rank in range(max(map(len, contested), default=0)):
            draft, tried = Draft(passage), [one[min(rank, len(one) - 1)] for one in contested]
            draft.take(tried)
            trials.append((number, draft, tried))
    fits: defaultdict[int, dict[Proposal, float]] = defaultdict(dict)
    opinions = reader.read([draft.passage() for _, draft, _ in trials]) if trials else []
    for (number, draft, tried), opinion in zip(trials, opinions, strict=True):
        for candidate in tried:
            start = draft.to_draft(candidate.start)
            doubt = opinion.doubt(start - _REACH, start + len(candidate.replacement) + _REACH)
            fits[number].setdefault(candidate, max(1 - doubt, _MIN_FIT) ** _FIT_POWER)
    return [
        [
            proposal
            for span, options in words[number].items()
            for proposal in _shared_out(options, fits[number], opinion.doubt(*span))
        ]
        for number, (_, opinion, _) in enumerate(questions)
    ]


def _by_word(candidates: Sequence[Proposal]) -> dict[Span, list[Proposal]]:
    words: dict[Span, list[Proposal]] = {}
    for candidate in candidates:
        words.setdefault(candidate[:2], []).append(candidate)
    return words


def _rivals(options: Sequence[Proposal]) -> list[Proposal]:
    if sum(option.confidence for option in options) < _MIN_SLIP:
        return []
    least = _MIN_SHARE * options[0].confidence
    return [option for option in options[:_MAX_CANDIDATES] if option.confidence >= least]


def _shared_out(
    options: Sequence[Proposal], fits: dict[Proposal, float], doubt: float
) -> list[Proposal]:
    # A candidate that was not tried must not gain on those that were.
    untried = min((fits[option] for option in options if option in fits), default=1.0)
    weights = [option.confidence * fits.get(option, untried) for option in options]
    slip = sum(option.confidence for option in options)
    doubted = "doubt", log_odds(min(max(doubt, 0.01), 0.99))
    return [
        option._replace(confidence=slip * share, evidence=(doubted, ("share", math.log(share))))
        for option, share in zip(options, (w / sum(weights) for w in weights), strict=True)
    ]
