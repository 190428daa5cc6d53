"""Plain text: hard-wrapped prose, or one document a line."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice, pairwise

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.gutenberg import is_book, without_licence
from corpus_engine.readers.options import MAX_DOCUMENT_LENGTH
from corpus_engine.readers.reading import Reading
from corpus_engine.readers.text_file import OPENING_LINES, TextFile

_WRAP_WIDTHS = range(40, 161)
_SENTENCE_ENDS = tuple(".!?\"'’”")


def read_lines(file: TextFile) -> Collector:
    return Collector(file).add_texts(filter(None, without_licence(file.last_lines())))


def as_lines(file: TextFile) -> Reading:
    return read_lines(file).reading("lines")


def read_prose(file: TextFile) -> Collector | None:
    if file.options.lines:
        return None
    is_spaced = _is_double_spaced_prose(file.opening)
    if not (is_spaced or _is_hard_wrapped(file.opening)):
        return None
    lines = without_licence(file.last_lines())
    collector = Collector(file).add_texts(paragraphs(_single_spaced(lines) if is_spaced else lines))
    collector.former = partial(as_lines, file) if is_spaced else None
    return collector


def read_gutenberg(file: TextFile) -> Collector | None:
    if file.options.lines or not is_book(file):
        return None
    opening, book = _peeked(without_licence(file.last_lines()))
    lines = _single_spaced(book) if _is_double_spaced_prose(opening) else book
    collector = Collector(file).add_texts(paragraphs(lines))
    collector.former = partial(as_lines, file) if _is_double_spaced(opening) else None
    return collector


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    # One of more lines than this will be refused, so the rest of it is never held.
    most = MAX_DOCUMENT_LENGTH // 2 + 1
    return (" ".join(islice(run, most)) for filled, run in groupby(lines, bool) if filled)


def _peeked(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """Return the first lines, and all of them."""
    opening = list(islice(lines, OPENING_LINES))
    return opening, chain(opening, lines)


def _is_double_spaced(opening: list[str]) -> bool:
    filled = sum(map(bool, opening))
    return filled > 2 and 20 * sum(map(all, pairwise(opening))) < filled


def _is_double_spaced_prose(opening: list[str]) -> bool:
    return _is_double_spaced(opening) and _is_hard_wrapped(list(_closed_up(opening)))


def _single_spaced(spaced: Iterable[str]) -> Iterator[str]:
    """Undo a blank line after every line of hard-wrapped prose."""
    opening, lines = _peeked(_closed_up(spaced))
    if "" in opening[1:-1]:
        yield from lines
        return
    # No wider gap parts its paragraphs, so one ends where a sentence stops short of the margin.
    margin = _margin(opening)
    for line, following in pairwise(chain(lines, [""])):
        is_last = line.endswith(_SENTENCE_ENDS) and not _is_full(line, following, margin)
        yield from [line, ""] if is_last else [line]


def _closed_up(lines: Iterable[str]) -> Iterator[str]:
    return (line for before, line in pairwise(chain([""], lines)) if line or not before)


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
