"""Dates that no calendar has."""

import calendar
import re
from collections.abc import Iterator

from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage

_MONTHS = (
    "січня", "лютого", "березня", "квітня", "травня", "червня",
    "липня", "серпня", "вересня", "жовтня", "листопада", "грудня",
)  # fmt: skip
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_DATES = [
    re.compile(rf"(?<![\w./-]){pattern}(?!\w|[./-]\d)", re.IGNORECASE)
    for pattern in (
        rf"(?P<day>\d\d?)(?:-?го|-?е)?\s(?P<month>{'|'.join(_MONTHS)})(?:\s{_YEAR})?",
        rf"(?P<day>[0-3]?\d)\.(?P<month>[01]\d)\.{_YEAR}",
        rf"(?P<day>[23]\d)/(?P<month>0\d|1[0-2])/{_YEAR}",
        rf"{_YEAR}-(?P<month>[01]\d)-(?P<day>[0-3]\d)",
    )
]
_ANY_LEAP_YEAR = 2000


def impossible_date(passage: Passage) -> Iterator[Finding]:
    if not re.search(r"\d", passage.text):
        return
    for pattern in _DATES:
        for match in pattern.finditer(passage.text):
            name = match["month"].lower()
            month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
            year = int(match["year"] or _ANY_LEAP_YEAR)
            days = calendar.monthrange(year, month)[1] if 1 <= month <= len(_MONTHS) else 0
            if not 1 <= int(match["day"]) <= days:
                yield Finding(*match.span(), None)
