"""The same share of every source's sentences."""

from dataclasses import replace

import numpy as np

from corpus_engine.arrays import Ids, Longs, kernel
from corpus_engine.text.stream import END, TokenStream

#: The source of a document that is to be passed over.
NO_SOURCE = -1


def portion(stream: TokenStream, sources: Ids, start: int, end: int) -> TokenStream:
    """Return the sentences between two percentages of each source, as one document."""
    sentences, totals = _count(stream.tokens, stream.bounds, sources, int(sources.max()) + 1)
    firsts, ends = (np.maximum(totals * percent // 100, 1) for percent in (start, end))
    text = stream.runs(*_runs(stream.tokens, stream.bounds, sources, sentences, firsts, ends))
    return replace(text, bounds=text.bounds[[0, -1]])


@kernel
def _count(tokens: Ids, bounds: Longs, sources: Ids, size: int) -> tuple[Ids, Longs]:
    """Return the number of sentences in each document, and in each source."""
    sentences, totals = np.zeros(len(sources), np.int32), np.zeros(size, np.int64)
    running = position = 0
    for document, source in enumerate(sources):
        before = running
        while position < bounds[document + 1]:
            running += tokens[position] == END
            position += 1
        if source != NO_SOURCE:
            sentences[document] = running - before
            totals[source] += running - before
    return sentences, totals


@kernel
def _after(tokens: Ids, position: int, sentences: int) -> int:
    while sentences > 0:
        sentences -= tokens[position] == END
        position += 1
    return position


@kernel
def _runs(
    tokens: Ids, bounds: Longs, sources: Ids, sentences: Ids, firsts: Longs, ends: Longs
) -> tuple[Longs, Longs]:
    """Return the start and length of each document's share of its source's range of sentences."""
    starts, lengths = np.empty(len(sources), np.int64), np.empty(len(sources), np.int64)
    seen, size = np.zeros_like(firsts), 0
    for document, source in enumerate(sources):
        if sentences[document]:
            first = max(firsts[source] - seen[source], 0)
            end = min(ends[source] - seen[source], sentences[document])
            seen[source] += sentences[document]
            if first < end:
                starts[size] = _after(tokens, bounds[document], first)
                lengths[size] = _after(tokens, starts[size], end - first) - starts[size]
                size += 1
    return starts[:size], lengths[:size]
