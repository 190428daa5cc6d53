"""Plain text: hard-wrapped prose, or one document a line."""

from functools import partial
from itertools import groupby, pairwise

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.gutenberg import without_licence
from corpus_engine.readers.reading import Reading
from corpus_engine.readers.text_file import TextFile

_SAMPLE_LINES = 2000
_WRAP_WIDTHS = range(40, 161)
_SENTENCE_ENDS = tuple(".!?\"'’”")


def read_lines(file: TextFile) -> Collector:
    return Collector(file).add_texts(filter(None, without_licence(file.lines)))


def as_lines(file: TextFile) -> Reading:
    return read_lines(file).reading("lines")


def read_prose(file: TextFile) -> Collector | None:
    if file.options.lines:
        return None
    if not (lines := _single_spaced(file.lines)):
        is_wrapped = _is_hard_wrapped(file.lines[:_SAMPLE_LINES])
        return Collector(file).add_texts(paragraphs(file.lines)) if is_wrapped else None
    collector = Collector(file).add_texts(paragraphs(lines))
    collector.former = partial(as_lines, file)
    return collector


def read_gutenberg(file: TextFile) -> Collector | None:
    if file.options.lines or (book := without_licence(file.lines)) is file.lines:
        return None
    collector = Collector(file).add_texts(paragraphs(_single_spaced(book) or book))
    collector.former = partial(as_lines, file) if _is_double_spaced(book) else None
    return collector


def paragraphs(lines: list[str]) -> list[str]:
    return [" ".join(run) for filled, run in groupby(lines, bool) if filled]


def _is_double_spaced(lines: list[str]) -> bool:
    sample = lines[:_SAMPLE_LINES]
    filled = sum(map(bool, sample))
    return filled > 2 and 20 * sum(map(all, pairwise(sample))) < filled


def _single_spaced(lines: list[str]) -> list[str] | None:
    """Undo a blank line after every line of hard-wrapped prose. Return None for any other text."""
    if not (_is_double_spaced(lines) and _is_hard_wrapped(_closed_up(lines[:_SAMPLE_LINES]))):
        return None
    lines = _closed_up(lines)
    if "" in lines[1:_SAMPLE_LINES][:-1]:
        return lines
    # No wider gap parts its paragraphs, so one ends where a sentence stops short of the margin.
    margin = _margin(lines[:_SAMPLE_LINES])
    parted = []
    for line, following in pairwise([*lines, ""]):
        is_last = line.endswith(_SENTENCE_ENDS) and not _is_full(line, following, margin)
        parted += [line, ""] if is_last else [line]
    return parted


def _closed_up(lines: list[str]) -> list[str]:
    return [line for before, line in pairwise(["", *lines]) if line or not before]


def _margin(lines: list[str]) -> int:
    return sorted(map(len, lines))[len(lines) * 9 // 10]


def _is_full(line: str, following: str, margin: int) -> bool:
    """Whether the next word would have taken a line to about the margin."""
    return len(line) + len("".join(following.split(maxsplit=1)[:1])) >= 0.85 * margin


def _is_hard_wrapped(lines: list[str]) -> bool:
    """Whether most lines break in mid-sentence at a common margin, and paragraphs end in a stop."""
    pairs = [(line, following) for line, following in pairwise([*lines, ""]) if line]
    breaks = [(line, following) for line, following in pairs if following]
    if not breaks:
        return False
    margin = _margin([line for line, _ in breaks])
    forced = sum(
        _is_full(line, following, margin) and not line.endswith(_SENTENCE_ENDS)
        for line, following in breaks
    )
    stops = [line.endswith(_SENTENCE_ENDS) for line, following in pairs if not following]
    return margin in _WRAP_WIDTHS and 2 * forced > len(breaks) and 3 * sum(stops) >= len(stops)
