"""How strange a text is, beside held-out messages of a like length."""

import numpy as np

from corpus_engine.arrays import Floats, Longs
from corpus_engine.lab.open_vocabulary import Costs, OpenVocabularyModel
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.stream import START, TokenStream

# Peers are the nearest fifth, by length, of every other message, or of about this many.
_CANDIDATES, _NEAREST_SHARE = 5000, 0.2
_FEWEST_MESSAGES, _FEWEST_PEERS, _MOST_TOKENS = 50, 10, 20_000


def stranger_than(
    state: ModelState, model: OpenVocabularyModel, text: TokenStream, costs: Costs
) -> float | None:
    """Return the share of a text's peers that are less strange, if there are enough to tell.

    Its ranks by each measure are combined by their harmonic mean, so one extreme is enough.
    """
    if (peers := _peers(state, len(text.tokens))) is None:
        return None
    with model.counts.without(peers.tokens):
        theirs = _measures(peers, model.costs(peers, peers.tokens))
    measures = np.hstack((_measures(text, costs), theirs))
    as_strange = [len(row) - np.searchsorted(np.sort(row), row) for row in measures]
    own, *others = (1 / np.array(as_strange)).sum(axis=0)
    return float(np.mean(np.array(others) < own))


def _measures(text: TokenStream, costs: Costs) -> Floats:
    """Return a column for each document: its bits a token, word order and worst spelling.

    Word order is how little the context saves, which does not depend on how common the words are.
    """
    starts, (in_context, alone, per_letter) = text.bounds[:-1], costs
    scored = np.add.reduceat(text.tokens != START, starts, dtype=np.int64)
    means = [np.add.reduceat(bits, starts) / scored for bits in (in_context, in_context - alone)]
    return np.array([*means, np.maximum.reduceat(per_letter, starts)])


def _peers(state: ModelState, length: int) -> TokenStream | None:
    """Return documents of about this length, or sentences if the documents are too few or long."""
    stream, occurrences, rows = state.corpus.stream, state.occurrences(), state.corpus.live_rows()
    if (sentences := occurrences.count([START])) < _FEWEST_MESSAGES:
        return None
    if len(rows) >= _FEWEST_MESSAGES:
        rows = rows[:: _step(len(rows))]
        starts, lengths = _nearest(stream.bounds[rows], stream.bounds[rows + 1], length)
        if len(starts) >= _FEWEST_PEERS and np.median(lengths) <= 2 * length:
            return stream.runs(starts, lengths)
    starts, ends = occurrences.every(_step(sentences))
    return stream.runs(*_nearest(starts, ends + 1, length))


def _step(messages: int) -> int:
    return max(2, messages // _CANDIDATES)


def _nearest(starts: Longs, ends: Longs, length: int) -> tuple[Longs, Longs]:
    """Return the starts and lengths of the runs whose length is nearest, as a ratio."""
    starts, lengths = starts[starts < ends], (ends - starts)[starts < ends]
    nearest = np.argsort(np.abs(np.log(lengths / length)), kind="stable")
    fitting = int(np.searchsorted(np.cumsum(lengths[nearest]), _MOST_TOKENS))
    chosen = nearest[: max(_FEWEST_PEERS, min(fitting, int(_NEAREST_SHARE * len(nearest))))]
    return starts[chosen], lengths[chosen]
