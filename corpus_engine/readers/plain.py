"""Plain text: hard-wrapped prose, or one document a line."""

from collections.abc import Iterable
from itertools import groupby, pairwise

from corpus_engine.document import Document
from corpus_engine.names import is_visible
from corpus_engine.readers.reading import Reading

_SAMPLE_LINES = 2000
_WRAP_WIDTHS = range(40, 161)
_SENTENCE_ENDS = tuple(".!?\"'’”")


def read_plain(text: Iterable[str], name: str, *, lines: bool) -> Reading:
    """Read a paragraph or a line as a document. `lines` forces the latter."""
    stripped = [line.strip() for line in text]
    if not lines and _is_hard_wrapped(stripped[:_SAMPLE_LINES]):
        kind, texts = "prose", [" ".join(run) for filled, run in groupby(stripped, bool) if filled]
    else:
        kind, texts = "lines", stripped
    return Reading(name, kind, [Document(text) for text in texts if is_visible(text)])


def _is_hard_wrapped(lines: list[str]) -> bool:
    """Whether most lines break in mid-sentence at a common margin, and paragraphs end in a stop."""
    pairs = [(line, following) for line, following in pairwise([*lines, ""]) if line]
    breaks = [(line, following) for line, following in pairs if following]
    if not breaks:
        return False
    margin = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    forced = sum(
        len(line) + len(following.split()[0]) >= 0.85 * margin and not line.endswith(_SENTENCE_ENDS)
        for line, following in breaks
    )
    stops = [line.endswith(_SENTENCE_ENDS) for line, following in pairs if not following]
    return margin in _WRAP_WIDTHS and 2 * forced > len(breaks) and 3 * sum(stops) >= len(stops)
