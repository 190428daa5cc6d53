"""Plain text: hard-wrapped prose, or one document a line."""

from itertools import groupby, pairwise

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.gutenberg import without_licence
from corpus_engine.readers.text_file import TextFile

_SAMPLE_LINES = 2000
_WRAP_WIDTHS = range(40, 161)
_SENTENCE_ENDS = tuple(".!?\"'’”")


def read_lines(file: TextFile) -> Collector:
    return Collector(file).add_texts(filter(None, without_licence(file.lines)))


def read_prose(file: TextFile) -> Collector | None:
    if file.options.lines or not _is_hard_wrapped(file.lines[:_SAMPLE_LINES]):
        return None
    return Collector(file).add_texts(paragraphs(file.lines))


def read_gutenberg(file: TextFile) -> Collector | None:
    if file.options.lines or (book := without_licence(file.lines)) is file.lines:
        return None
    return Collector(file).add_texts(paragraphs(book))


def paragraphs(lines: list[str]) -> list[str]:
    return [" ".join(run) for filled, run in groupby(lines, bool) if filled]


def _is_hard_wrapped(lines: list[str]) -> bool:
    """Whether most lines break in mid-sentence at a common margin, and paragraphs end in a stop."""
    pairs = [(line, following) for line, following in pairwise([*lines, ""]) if line]
    breaks = [(line, following) for line, following in pairs if following]
    if not breaks:
        return False
    margin = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    forced = sum(
        len(line) + len(following.split(maxsplit=1)[0]) >= 0.85 * margin
        and not line.endswith(_SENTENCE_ENDS)
        for line, following in breaks
    )
    stops = [line.endswith(_SENTENCE_ENDS) for line, following in pairs if not following]
    return margin in _WRAP_WIDTHS and 2 * forced > len(breaks) and 3 * sum(stops) >= len(stops)
