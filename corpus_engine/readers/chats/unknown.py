"""The log of any other app: lines that start with a stamp, with a name before it, after it or not.

The frame, which is all that surrounds the text of a message, is worked out from the first lines.
"""

import re
from collections import Counter
from typing import NamedTuple

from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers import logs
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.reading import SYSTEM
from corpus_engine.readers.text_file import TextFile
from corpus_engine.readers.timestamps import LOG_LEVELS

_NAME = r"[^\s:<>\[\]|;,]{1,40}?(?:\ [^\s:<>\[\]|;,]{1,40}?){0,3}?"
_LINE = re.compile(
    rf"""(?P<lead>[^\w\n]{{0,4}}+) (?:(?P<name>{_NAME})(?P<gap>[^\w\n]{{1,6}}?))??
    (?<!\w){logs.STAMP}(?P<close>[\])>}}]?)(?P<rest>.*)""",
    re.VERBOSE,
)
_DIVIDER = re.compile(logs.DIVIDER, re.VERBOSE)
_HAS_STAMP = re.compile(r"\d[:/.年년 -]\d|\d{4}")
# Chapter and verse look like a time, but for verses 1 to 9.
_VERSE = re.compile(r"^\D{0,30}+(?:\d \D{1,20}+)?\d{1,3}+:\d\b", re.MULTILINE)
_PUNCTUATION = r"[\ \t]*+(?:[-–—|:;,>»]{1,2}+(?=\s|\w)[\ \t]*+)?+"
_LEVEL = rf"(?:\[?(?:{'|'.join(LOG_LEVELS)})\b\]?{_PUNCTUATION})?+"
#: What may follow a name. After these, whatever comes before is one.
_CLEAR_ENDS = (r"[\])>]?\ ?[:：](?=\s|$)", r"\t", r"[\]>](?=\s)", r"\ ?\|", "：")
#: These are common in speech too, so what comes before must look like names.
_UNCLEAR_ENDS = (r":(?!//)", r"\ [-–—»>]\ ", r"\)\ ", ";", ",", r"[\ \t]*+$")
_LONGEST_LINE, _HEADER_LINES, _FEWEST = 200, 8, 3
_CURE = "Save it as CSV with author and text columns, or take it as it is with --lines."


class _Shape(NamedTuple):
    """The punctuation around a stamp. `gap` follows a name before it, and is None with no name."""

    lead: str
    gap: str | None
    close: str


def read(file: TextFile) -> Collector | None:
    if file.options.lines or not (shape := _shape_of(file)):
        return None
    frame, has_names = _frame(shape, file)
    header = logs.compiled(frame)
    collector = logs.collector_for(file, "table")
    start = header.search(f"\n{file.head}")
    collector.skipped.update(
        SYSTEM for line in file.head[: start.start() if start else 0].split("\n") if line
    )
    for texts, names, times in logs.entries(file, header):
        reasons = [None if name else SYSTEM for name in names] if has_names else []
        collector.add(texts, names if has_names else (), times, reasons=reasons)
    return collector


def _shape_of(file: TextFile) -> _Shape | None:
    """Return the commonest shape if, past any header, most lines have a stamp."""
    lines = [line[:_LONGEST_LINE] for line in file.head.split("\n") if line.strip()]
    if 4 * sum(bool(_HAS_STAMP.search(line)) for line in lines) < len(lines) - _HEADER_LINES:
        return None
    matches = [_LINE.match(line) for line in lines if not _DIVIDER.fullmatch(line)]
    stamped = list(filter(None, matches))
    if len(stamped) < 2 or len(_VERSE.findall(file.head)) > len(stamped) // 20:
        return None
    header = matches.index(stamped[0])
    # Where a stamp has a line to itself, the message takes at least one more.
    share = 2 if any(line["rest"].strip(" :") for line in stamped[:_FEWEST]) else 3
    if share * len(stamped) < len(matches) - header or header > _HEADER_LINES + len(stamped) // 5:
        return None
    shapes = Counter(_Shape(*line.group("lead", "gap", "close")) for line in stamped)
    [(shape, count)] = shapes.most_common(1)
    if count < _FEWEST and count < len(matches):
        return None
    if shape.gap is not None:
        names = [line["name"] for line in stamped if line["gap"] == shape.gap]
        if not (shape.close or "\t" in shape.gap or _are_names(names, file.head)):
            return None  # such as sentences that mention a time
    elif sum(total for other, total in shapes.items() if other.gap is None) > 1.25 * count:
        problem = "is a log, but its lines are stamped in more than one way."
        raise UnreadableFileError(file.name, f"{problem} {_CURE}")
    return shape


def _frame(shape: _Shape, file: TextFile) -> tuple[str, bool]:
    """Return the pattern of a frame, and whether it has a name."""
    lead, gap, close = (re.escape(part or "") for part in shape)
    stamp = rf"(?P<stamp>{logs.STAMP}){close}{_PUNCTUATION}"
    if shape.gap is not None:
        return rf"{lead}(?P<name>{_NAME}){gap}{stamp}", True
    start = rf"{lead}{stamp}{_LEVEL}"
    bodies = [body.strip() for body in logs.compiled(start).split(f"\n{file.head}")[3::3]]
    bodies = list(filter(None, bodies))
    for end in (*_CLEAR_ENDS, *_UNCLEAR_ENDS):
        named = rf"[\[(<]?(?P<name>{_NAME}){end}"
        found = map(re.compile(rf"{named}(?=\s*+\S)", re.VERBOSE | re.MULTILINE).match, bodies)
        names = [match["name"] for match in found if match]
        if 2 * len(names) > len(bodies) and (end in _CLEAR_ENDS or _are_names(names, file.head)):
            return rf"{start}(?:\n?{named})?", True
    if _are_names([body.split()[0] for body in bodies], file.head):
        problem = "is a log in which nothing marks where a name ends and its message begins."
        raise UnreadableFileError(file.name, f"{problem} {_CURE}")
    return rf"{start}(?P<name>)", False


def _are_names(candidates: list[str], text: str) -> bool:
    """Names recur at the start of lines, and unlike "I" or "The" are seldom found elsewhere."""
    uses = Counter(re.findall(r"\w+", text.casefold()))
    firsts = Counter(
        word for name in candidates for word in re.findall(r"\w+", name.casefold())[-1:]
    )
    likely = sum(count for word, count in firsts.items() if count > 1 and uses[word] < 2 * count)
    return 2 * likely > len(candidates)
