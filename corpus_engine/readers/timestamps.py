"""Recognising and parsing times. A stamp is a time as an export writes it, in any locale."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache, lru_cache
from itertools import pairwise, starmap
from operator import gt

DIRECTION_MARKS = "\u200e\u200f"

#: What follows the stamp in a program's log, where a chat has a name.
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "WARN", "ERROR", "FATAL")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NAIVE_EPOCH = _EPOCH.replace(tzinfo=None)
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_OLD_EXPORTER = re.compile(rf"(\d\d)-({'|'.join(MONTHS)})-(\d\d) (\d\d):(\d\d) ([AP])M")
_UNIX = re.compile(r"\d{9,13}(\.\d+)?")
# As seconds this is the year 5138, so a larger time is in milliseconds.
_MILLISECONDS_FROM = 1e11
_GAP = r"[\u200e\u200f]?[./年月-] ?"
_DATE = re.compile(rf"(?<![\d:])(\d{{1,4}}{_GAP}\d\d?{_GAP}\d{{1,4}})(?![\d:])")
_NUMBER = re.compile(r"\d{1,4}")
_MORNING = re.compile(r"a\.?\s?m|vorm|π\.?μ|ص|上午|早上|清晨|凌晨|午前|오전", re.IGNORECASE)
_AFTERNOON = re.compile(r"p\.?\s?m|nachm|μ\.?μ|م|下午|中午|傍晚|晚上|午後|오후", re.IGNORECASE)
_CLOCK = re.compile(r"\d(?:[:.]| h )\d\d(?!\d)")
_MOST_OTHER_CHARACTERS = 22
_LONGEST_STAMP = 60
_YEARS = range(1970, 2100)


def is_stamp(text: str) -> bool:
    """Whether a text is a date and a time: a clock, two more numbers and little else."""
    others = len(re.sub(rf"[\d{DIRECTION_MARKS}]", "", text))
    numbers = len(re.findall(r"\d+", text))
    return bool(_CLOCK.search(text)) and numbers >= 4 and others <= _MOST_OTHER_CHARACTERS


def pattern_like(stamp: str) -> str:
    """Return a pattern for stamps shaped like this one, which a date in a message seldom is."""

    def generalised(part: str) -> str:
        if part.isdecimal():
            return "[0-9]{1,4}+" if part.isascii() else r"\d{1,4}+"  # the first is quicker
        if any(map(str.isalpha, part)):  # a month, or a time of day
            return r"[^\w\]\n]{0,4}+[^\W\d][^\d\]\n]{0,20}?"
        kinds = {
            **dict.fromkeys("./-", "[./-]"),
            **dict.fromkeys(DIRECTION_MARKS, f"[{DIRECTION_MARKS}]?+"),
        }
        return "".join(r"[^\S\n]" if c.isspace() else kinds.get(c, re.escape(c)) for c in part)

    return "".join(map(generalised, re.findall(r"\d+|\D+", stamp)))


@lru_cache(maxsize=64)
def stamp_key(stamp: str) -> object:
    """Return a key that is equal for one time in any date order, with a 12- or 24-hour clock."""
    if not (clock := re.search(r"(\d\d?):(\d\d)(:\d\d)?", stamp)):
        return stamp
    date = re.findall(r"\d{1,9}", stamp.replace(clock[0], " "))
    numbers, words = sorted(int(n) % 100 for n in date), stamp if len(date) < 3 else ""
    return *numbers, words, int(clock[1]) % 12, clock[2], clock[3]


def seconds(written: str) -> float | None:
    """Read ISO 8601, a Unix time, or 05-Jan-20 12:45 AM. A time with no zone is taken as UTC.

    01/02/2024 could be either month, so it is left to `local_times`.
    """
    try:
        if written[4:5] == "-":
            moment = datetime.fromisoformat(written.strip())
        elif old := _OLD_EXPORTER.fullmatch(written):
            day, month, year, hour, minute, half = old.groups()
            date = (2000 + int(year), MONTHS.index(month) + 1, int(day))
            moment = datetime(*date, int(hour) % 12 + 12 * (half == "P"), int(minute), tzinfo=UTC)
        elif _UNIX.fullmatch(written):
            return number / 1000 if (number := float(written)) > _MILLISECONDS_FROM else number
        else:
            return None
    except ValueError:
        return None
    return (moment - (_EPOCH if moment.tzinfo else _NAIVE_EPOCH)).total_seconds()


def local_times(stamps: Collection[str]) -> dict[str, float]:
    """Read one file's times, such as 1/2/24, 9:05 PM, given in the file's order. They count as UTC.

    Nothing is read if the dates make as much sense day first as month first.
    """
    splits = [_DATE.split(stamp[:_LONGEST_STAMP], 1) for stamp in stamps]
    days = _days(list(dict.fromkeys(split[1] for split in splits if len(split) > 1)))
    clock = cache(_seconds_into_the_day)
    return {
        stamp: day + time
        for stamp, split in zip(stamps if days else (), splits, strict=False)
        if len(split) > 1
        and (day := days.get(split[1])) is not None
        and (time := clock(split[0] + split[2])) is not None
    }


def _days(dates: list[str]) -> dict[str, float]:
    """Take the order under which most dates exist, and then the fewest go backwards."""

    def faults(days: dict[str, float]) -> tuple[int, int]:
        return -len(days), sum(starmap(gt, pairwise(days.values())))

    day_first, month_first = (
        {date: day for date in dates if (day := _day(date, is_month_first)) is not None}
        for is_month_first in (False, True)
    )
    if day_first != month_first and faults(day_first) == faults(month_first):
        return {}
    return min(day_first, month_first, key=faults)


def _day(date: str, is_month_first: bool) -> float | None:
    first, second, third = map(int, _NUMBER.findall(date))
    if first in _YEARS:
        year, month, day = first, second, third
    else:
        year = third + 2000 * (third < 100)
        # No locale that parts its dates with dots puts the month first.
        month, day = (first, second) if is_month_first and "." not in date else (second, first)
    try:
        return datetime(year, month, day, tzinfo=UTC).timestamp() if year in _YEARS else None
    except ValueError:
        return None


def _seconds_into_the_day(clock: str) -> int | None:
    numbers = list(map(int, _NUMBER.findall(clock)))
    hour, minute, second = [*numbers, 0, 0, 0][:3]
    if len(numbers) > 3 or hour > 24 or minute > 59:  # such as with a zone's offset
        return None
    if _AFTERNOON.search(clock):
        hour = hour % 12 + 12
    elif _MORNING.search(clock):
        hour %= 12
    return 3600 * hour + 60 * minute + second
