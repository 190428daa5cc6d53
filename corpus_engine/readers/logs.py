"""What text logs share: finding stamps in any usual form, and dating a bare time of day."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from corpus_engine.document import Service
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.plain import as_lines
from corpus_engine.readers.text_file import TextFile
from corpus_engine.readers.timestamps import MONTHS

_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}+\.?"
_WEEKDAY = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}+"
_YEAR, _DAY = r"(?:19|20)\d\d", r"[0-3]?\d"
_HALF_DAY = "上午|下午|午前|午後|오전|오후"

# These are for patterns that are compiled with re.VERBOSE, and have no groups.
DATE = rf"""(?:
    {_YEAR}(?:[-/]|[.年년]\ ?)\d\d?(?:[-/]|[.月월]\ ?)\d\d?[日일]?
  | {_DAY}(?:[-/.]{_DAY}[-/.]{_YEAR} | [-/]{_DAY}[-/]\d\d | -{_MONTH}-(?:{_YEAR}|\d\d)
      | \.?\ (?:de\ )?[^\W\d]{{3,10}}+\.?,?\ (?:de\ )?{_YEAR})
  | \d\d\.\d\d\.\d\d
  | (?:{_WEEKDAY},?\ )?(?:{_MONTH}\ \ ?{_DAY}(?:st|nd|rd|th)?,?|{_DAY}\ {_MONTH})\ {_YEAR}
)(?!\.?\d)"""
CLOCK = rf"""(?:(?:{_HALF_DAY})\ ?)? \d\d?:[0-5]\d(?::[0-5]\d)?+(?:[.,]\d{{1,9}}+(?!:))?+(?!\d)
    (?:[\ \u202f]?[AaPp]\.?[Mm]\b\.?)?+ (?:Z|\ UTC|\ ?[+-][01]\d:?[03]0\b)?+"""
STAMP = rf"""(?>
    {DATE}(?:(?:T|_|\.?,?\ (?:at\ |-\ )?|[\t,;|]|\]\ ?\[)(?:{CLOCK}|\d\d[.h]\d\d(?:\.\d\d)?\b))?
  | (?:(?:{_WEEKDAY},?\ )?(?:{_MONTH}\ \ ?{_DAY}|{_DAY}\ {_MONTH}|{_DAY}[/.-]{_DAY}\.?),?\ (?:at\ )?
      | (?:Today|Yesterday|{_WEEKDAY}),?\ (?:at\ )?)?
    {CLOCK}(?:,?\ {DATE}|\ {_YEAR}(?=[])]) | \ ?(?:-->|[-–,])\ ?{CLOCK})?
  | 1\d{{9}}(?:\d{{3}}|\.\d{{1,6}})?(?!\d)
)"""
#: A line that gives the date of the messages below it.
DIVIDER = rf"""[^\w\n]{{0,40}}+(?:{_WEEKDAY},?\ )?{DATE}
    (?:\ ?\(\w{{1,3}}\)|\ {_WEEKDAY}|\ ?(?:\w요일|\w曜日|星期\w))?[^\w\n]{{0,40}}+"""

_DATED = re.compile(rf"{DATE}|^1\d{{9}}|^{_DAY}[/.-]{_DAY}\b", re.VERBOSE)
_YEAR_FIRST = re.compile(rf"({_YEAR})\D{{1,2}}(\d\d?)\D{{1,2}}(\d\d?)")
_NAMED_MONTH = re.compile(
    rf"(?:(\d\d?)[ -])?({_MONTH})(?(1)| {{1,2}}(\d\d?))(?:st|nd|rd|th)?"
    rf"(?:,? [\d:]{{5,8}}(?= {_YEAR}))?,?(?:[ -]({_YEAR}|(?<=-)\d\d))?"
)
_CLOCK = re.compile(CLOCK, re.VERBOSE)

#: Some messages' texts, names and times. A name is None where the frame has none.
Entries = tuple[list[str], list[str], list[str]]


def collector_for(file: TextFile, service: Service) -> Collector:
    collector = Collector(file, service, is_chat=True)
    collector.former = partial(as_lines, file)
    return collector


def compiled(frame: str, divider: str = DIVIDER) -> re.Pattern[str]:
    """Return the pattern that starts each entry. A frame has the groups `stamp` and `name`."""
    return re.compile(rf"\n(?:(?P<divider>{divider})$|{frame})", re.VERBOSE | re.MULTILINE)


def entries(file: TextFile, header: re.Pattern[str], day: str = "") -> Iterator[Entries]:
    """Split a log at each match of a `compiled` frame. `day` is the date until a divider's."""
    calendar = _Calendar(day)
    places = [header.groupindex[name] - 1 for name in ("divider", "stamp", "name")]
    for columns in file.entries(header):
        dividers, stamps, names = (columns[at] for at in places)
        bodies, start = columns[-1], 0
        for end in [*(at for at, divider in enumerate(dividers) if divider), len(bodies)]:
            if start < end:
                yield bodies[start:end], names[start:end], calendar.dated(stamps[start:end])
            if end < len(bodies):
                calendar.turn_to(dividers[end])
            start = end + 1


class _Calendar:
    """Keeps the date while a log is read, for stamps that lack it or lack its year."""

    def __init__(self, day: str) -> None:
        self._day = day

    def turn_to(self, divider: str) -> None:
        if found := _YEAR_FIRST.search(divider):
            self._day = "{}-{:0>2}-{:0>2}".format(*found.groups())
        elif found := _NAMED_MONTH.search(divider):
            self._day = _iso_date(found.groups(), self._day) or self._day
        elif found := _DATED.search(divider):
            self._day = found[0]

    def dated(self, stamps: list[str]) -> list[str]:
        """Return stamps that `timestamps` can read. A time with no date at all is left out."""
        first = next(filter(None, stamps), "")
        if _NAMED_MONTH.search(first):
            return list(map(self._with_numbered_month, stamps))
        if _DATED.search(first):
            return stamps
        return [f"{self._day} {stamp}" if stamp else "" for stamp in stamps] if self._day else []

    def _with_numbered_month(self, stamp: str) -> str:
        found = _NAMED_MONTH.search(stamp or "")
        if not (found and (day := _iso_date(found.groups(), self._day))):
            return stamp
        self._day, clock = day, _CLOCK.search(stamp)
        return f"{day} {clock[0]}" if clock else day


@lru_cache(maxsize=64)
def _iso_date(parts: tuple[str, ...], previous: str) -> str:
    """With no year of its own, a date is the first such one from `previous` on."""
    day_before, month, day_after, year = parts
    rest = f"{MONTHS.index(month[:3]) + 1:02}-{day_before or day_after:0>2}"
    if year:
        return f"{'20' * (len(year) == 2)}{year}-{rest}"
    is_iso = previous[4:5] == "-" and previous[:4].isdecimal()
    return f"{int(previous[:4]) + (rest[:2] < previous[5:7])}-{rest}" if is_iso else ""
