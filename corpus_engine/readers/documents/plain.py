"""Plain text: hard-wrapped prose, or one document a line."""

from itertools import groupby, pairwise

from corpus_engine.readers.collector import Collector, groups
from corpus_engine.readers.documents.gutenberg import without_licence
from corpus_engine.readers.documents.word_tags import has_word_tags, untagged
from corpus_engine.readers.reading import Reading
from corpus_engine.readers.text_file import TextFile

_SAMPLE_LINES = 2000
_WRAP_WIDTHS = range(40, 161)
_SENTENCE_ENDS = tuple(".!?\"'’”")


def read_plain(file: TextFile) -> Reading:
    """Read a paragraph or a line as a document. The `lines` option forces the latter."""
    everything = [line.strip() for block in file.blocks() for line in block.split("\n")]
    lines, kind = without_licence(everything), "lines"
    is_gutenberg = lines is not everything
    if not file.options.lines and has_word_tags(file.head):
        # The Treebank gives each bracketed phrase a line.
        kind, lines = (
            "tagged",
            [*map(untagged, _paragraphs(lines) if "\n[ " in file.head else lines)],
        )
    elif not file.options.lines and (is_gutenberg or _is_hard_wrapped(lines[:_SAMPLE_LINES])):
        kind = "gutenberg" if is_gutenberg else "prose"
        lines = _paragraphs(lines)
    collector = Collector(file)
    for texts in groups(filter(None, lines)):
        collector.add(texts)
    return collector.reading(kind)


def _paragraphs(lines: list[str]) -> list[str]:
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
