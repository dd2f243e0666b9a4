"""Dates that no calendar has."""

import calendar
import re
from collections.abc import Iterator, Sequence

from gec_grpc.languages.language import Check
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_ISO = rf"{YEAR}-(?P<month>[01]\d)-(?P<day>[0-3]\d)"
_ANY_LEAP_YEAR = 2000


def date_check(months: Sequence[str], *patterns: str) -> Check:
    """Each pattern has the groups `day`, `month` and `year`. A month is a number or a name."""
    dates = [
        re.compile(rf"(?<![\w./-]){pattern}(?!\w|[./-]\d)", re.IGNORECASE)
        for pattern in (*patterns, _ISO)
    ]

    def impossible_date(passage: Passage) -> Iterator[Finding]:
        if not re.search(r"\d", passage.text):
            return
        for pattern in dates:
            for match in pattern.finditer(passage.text):
                name = match["month"].casefold()
                month = int(name) if name.isdigit() else months.index(name) + 1
                year = int(match["year"] or _ANY_LEAP_YEAR)
                days = calendar.monthrange(year, month)[1] if 1 <= month <= len(months) else 0
                if not 1 <= int(match["day"]) <= days:
                    yield Finding(*match.span(), None)

    return impossible_date
