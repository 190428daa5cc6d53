"""Reading the times that can only mean one thing."""

import re
from datetime import UTC, datetime

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NAIVE_EPOCH = _EPOCH.replace(tzinfo=None)
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_OLD_EXPORTER = re.compile(rf"(\d\d)-({'|'.join(_MONTHS)})-(\d\d) (\d\d):(\d\d) ([AP])M")
_UNIX = re.compile(r"\d{9,13}(\.\d+)?")
# As seconds this is the year 5138, so a larger time is in milliseconds.
_MILLISECONDS_FROM = 1e11


def seconds(written: str) -> float | None:
    """Read ISO 8601, a Unix time, or 05-Jan-20 12:45 AM. A time with no zone is taken as UTC.

    01/02/2024 could be either month, so it is not read.
    """
    try:
        if written[4:5] == "-":
            moment = datetime.fromisoformat(written.strip())
        elif old := _OLD_EXPORTER.fullmatch(written):
            day, month, year, hour, minute, half = old.groups()
            date = (2000 + int(year), _MONTHS.index(month) + 1, int(day))
            moment = datetime(*date, int(hour) % 12 + 12 * (half == "P"), int(minute), tzinfo=UTC)
        elif _UNIX.fullmatch(written):
            return number / 1000 if (number := float(written)) > _MILLISECONDS_FROM else number
        else:
            return None
    except ValueError:
        return None
    return (moment - (_EPOCH if moment.tzinfo else _NAIVE_EPOCH)).total_seconds()
