"""Chooses the language that will check a stretch of text. That language then confirms it."""

import re
from collections.abc import Sequence

from gec_grpc.pipeline.request import Policy
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.tokens import Span

_QUOTATION = re.compile(r'[«“„"][^«»“”„"]*[»”“"]')


def rank_policies(
    policies: Sequence[Policy], text: str, protected: Sequence[Span]
) -> Sequence[Policy]:
    """The likeliest first. With no evidence, the order stays."""
    if len(policies) == 1:
        return policies
    prose = apply_edits(text, ((start, end, " ") for start, end in protected))
    # A sentence is in the language that frames its quotations.
    frame = _QUOTATION.sub(" ", prose)
    evidence = frame if any(map(str.isalpha, frame)) else prose
    return sorted(policies, key=lambda policy: -policy.pipeline.language.claim(evidence))
