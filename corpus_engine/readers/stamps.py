"""Times as a chat export writes them, in any locale."""

import re
from functools import lru_cache

MARKS = "\u200e\u200f"
_CLOCK = re.compile(r"\d(?:[:.]| h )\d\d(?!\d)")
_MOST_OTHER_CHARACTERS = 22


def is_stamp(text: str) -> bool:
    """Whether a text is a date and a time: a clock, two more numbers and little else."""
    others = len(re.sub(rf"[\d{MARKS}]", "", text))
    numbers = len(re.findall(r"\d+", text))
    return bool(_CLOCK.search(text)) and numbers >= 4 and others <= _MOST_OTHER_CHARACTERS


def pattern_like(stamp: str) -> str:
    """Return a pattern for the stamps of this one's shape, so that a pasted date is not one."""

    def generalised(part: str) -> str:
        if part.isdecimal():
            return "[0-9]{1,4}+" if part.isascii() else r"\d{1,4}+"  # the first is quicker
        if any(map(str.isalpha, part)):  # a month, or a time of day
            return r"[^\w\]\n]{0,4}+[^\W\d][^\d\]\n]{0,20}?"
        kinds = {**dict.fromkeys("./-", "[./-]"), **dict.fromkeys(MARKS, f"[{MARKS}]?+")}
        return "".join(r"[^\S\n]" if c.isspace() else kinds.get(c, re.escape(c)) for c in part)

    return "".join(map(generalised, re.findall(r"\d+|\D+", stamp)))


@lru_cache(maxsize=64)
def essence(stamp: str) -> object:
    """Return what stays the same when a phone's date order, year or 12-hour clock is changed."""
    if not (clock := re.search(r"(\d\d?):(\d\d)(:\d\d)?", stamp)):
        return stamp
    date = re.findall(r"\d{1,9}", stamp.replace(clock[0], " "))
    numbers, words = sorted(int(n) % 100 for n in date), stamp if len(date) < 3 else ""
    return *numbers, words, int(clock[1]) % 12, clock[2], clock[3]
