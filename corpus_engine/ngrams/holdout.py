"""Choosing the text to hold out: the same share of every source's sentences."""

from dataclasses import replace

import numpy as np

from corpus_engine.arrays import Ids, Longs, kernel
from corpus_engine.text.stream import END, TokenStream

#: The source of a document that is to be passed over.
NO_SOURCE = -1


def sentences_between(stream: TokenStream, sources: Ids, start: int, end: int) -> TokenStream:
    """Return the sentences between two percentages of each source, as one document."""
    sentences, totals = _count_sentences(
        stream.tokens, stream.bounds, sources, int(sources.max()) + 1
    )
    firsts, ends = (np.maximum(totals * percent // 100, percent > 0) for percent in (start, end))
    text = stream.runs(
        *_ranges_by_document(stream.tokens, stream.bounds, sources, sentences, firsts, ends)
    )
    return replace(text, bounds=text.bounds[[0, -1]])


@kernel
def _count_sentences(tokens: Ids, bounds: Longs, sources: Ids, size: int) -> tuple[Ids, Longs]:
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
def _skip_sentences(tokens: Ids, position: int, sentences: int) -> int:
    """Return the position after the end markers of this many more sentences."""
    while sentences > 0:
        sentences -= tokens[position] == END
        position += 1
    return position


@kernel
def _ranges_by_document(
    tokens: Ids, bounds: Longs, sources: Ids, sentences: Ids, firsts: Longs, ends: Longs
) -> tuple[Longs, Longs]:
    """Return the start and length, in tokens, of each document's chosen sentences.

    Those are the ones from `firsts[source]` up to `ends[source]`, counting through the source.
    """
    starts, lengths = np.empty(len(sources), np.int64), np.empty(len(sources), np.int64)
    seen, size = np.zeros_like(firsts), 0
    for document, source in enumerate(sources):
        if sentences[document]:
            first = max(firsts[source] - seen[source], 0)
            end = min(ends[source] - seen[source], sentences[document])
            seen[source] += sentences[document]
            if first < end:
                starts[size] = _skip_sentences(tokens, bounds[document], first)
                lengths[size] = _skip_sentences(tokens, starts[size], end - first) - starts[size]
                size += 1
    return starts[:size], lengths[:size]
