"""The ways to write a date."""

from gec_grpc.languages.dates import YEAR, date_check

_MONTHS = (
    "січня", "лютого", "березня", "квітня", "травня", "червня",
    "липня", "серпня", "вересня", "жовтня", "листопада", "грудня",
)  # fmt: skip

impossible_date = date_check(
    _MONTHS,
    rf"(?P<day>\d\d?)(?:-?го|-?е)?\s(?P<month>{'|'.join(_MONTHS)})(?:\s{YEAR})?",
    rf"(?P<day>[0-3]?\d)\.(?P<month>[01]\d)\.{YEAR}",
    rf"(?P<day>[23]\d)/(?P<month>0\d|1[0-2])/{YEAR}",
)
