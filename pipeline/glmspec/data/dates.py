"""Dates as people write them, to days since 1970."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

EPOCH = datetime(1970, 1, 1)

_MONTH_NAMES = (
    "january januar jänner, february februar, march märz mrz, april, may mai, june juni, july juli, august, "
    "september sept, october oktober, november, december dezember"
)
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES.split(", "), 1)
    for name in names.split()
    for spelling in (name, name[:3])
}
_TIME = (
    r"(?:(?:T|,? +)(?P<h>\d\d?):(?P<min>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[AP]M)? ?(?:Z|UTC|[-+]\d\d:?\d*)?)?"
)
_YEAR = r"(?P<y>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<y>\d{4})(?P<sign>[-/.])(?P<m>\d\d?)(?P=sign)(?P<d>\d\d?)",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?" + _YEAR,
        r"(?P<d>\d\d?)(?P<either>[-/])(?P<m>\d\d?)(?P=either)" + _YEAR,
        r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?P<m>[a-zä]{3,9})\.?,?[- /]?" + _YEAR,
        r"(?P<m>[a-zä]{3,9})\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? " + _YEAR,
    )
]
_PLAIN_FORMAT = {"yyyy": "%Y", "year": "%Y", "yy": "%y", "month": "%m", "mmmm": "%B", "mmm": "%b", "mm": "%m"}
_PLAIN_FORMAT |= {"m": "%m", "day": "%d", "dd": "%d", "d": "%d"}


class Reading(NamedTuple):
    """None where that order gives no date of the calendar."""

    day_first: float | None
    month_first: float | None
    has_century: bool


def days_of(moment: datetime) -> float:
    """By the clock that was written down, whatever its time zone."""
    return (moment.replace(tzinfo=None) - EPOCH) / timedelta(days=1)


def date_text(days: float) -> str:
    moment = EPOCH + timedelta(seconds=round(days * 86_400))
    return moment.isoformat(sep=" ").removesuffix(" 00:00:00")


def reading_of(word: str) -> Reading | None:
    """None unless the word has the shape of a date."""
    if not 6 <= len(word) < 50 or (word.isalnum() and not word[0].isdigit()):
        return None
    match = next((match for form in _FORMS if (match := form.fullmatch(word))), None)
    if match is None:
        return None
    month = int(match["m"]) if match["m"].isdigit() else _MONTHS.get(match["m"].lower())
    if month is None:
        return None
    day_first = _days(match, month, int(match["d"]))
    month_first = _days(match, int(match["d"]), month) if "either" in match.re.groupindex else day_first
    return Reading(day_first, month_first, len(match["y"]) == 4)


def _days(match: re.Match[str], month: int, day: int) -> float | None:
    hour = int(match["h"] or 0)
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].upper() == "PM")
    try:
        moment = datetime(int(match["y"]) or 2000, month, day, hour, int(match["min"] or 0))
    except ValueError:
        return None
    return days_of(moment + timedelta(seconds=min(float(match["s"] or 0), 59.999999)))


def orders_shown(readings: Collection[Reading]) -> set[bool]:
    """True for a date that must have its day first, False for one that must have its month first."""
    return {one.month_first is None for one in readings if (one.day_first is None) != (one.month_first is None)}


def plain_date(word: str) -> float | None:
    """For a date in the spec, where there is no column to settle the order."""
    one = reading_of(word)
    possible = {one.day_first, one.month_first} - {None} if one and one.has_century else set()
    return possible.pop() if len(possible) == 1 else None


def formatted_date(word: str, pattern: str) -> float | None:
    """The pattern is strptime's, or plain: dd/mm/yyyy. A time after the date needs no mention."""
    if "%" not in pattern:
        pattern = re.sub("|".join(_PLAIN_FORMAT), lambda part: _PLAIN_FORMAT[part[0]], pattern.lower())
    for time in ("", " %H:%M", " %H:%M:%S"):
        try:
            return days_of(datetime.strptime(word, pattern + time))
        except (ValueError, re.error):
            continue
    return None
