"""The parts, with weights fitted by expectation maximisation.

An unknown word gets exactly Kneser-Ney's probability. A mixture that learned how common unknown
words are would have a far lower perplexity without predicting any word better.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from corpus_engine.arrays import Floats, Ids, gathered, zeros
from corpus_engine.ngrams.classes.sample import sample, settled
from corpus_engine.ngrams.counts.counts import Counts, sentence_slices
from corpus_engine.ngrams.index.occurrences import Occurrences
from corpus_engine.ngrams.mixture.events import Events
from corpus_engine.ngrams.mixture.parts import Estimates, Parts
from corpus_engine.ngrams.smoothing.scoring import Scores, in_bits
from corpus_engine.ngrams.state import TRAINING_PERCENT, ModelState
from corpus_engine.options import DEFAULT_ORDER
from corpus_engine.text.stream import END, START, UNKNOWN, TokenStream

# The weights are fitted on the last tenth of the settled sentences, or on this many tokens.
_FITTING_ONE_IN, _FITTING_TOKENS = 10, 20_000
_ITERATIONS = 100


class Mixture:
    """Serves every order up to `order`. Its methods take the counts of the whole model."""

    def __init__(
        self, text: TokenStream, occurrences: Occurrences, counts: Counts, order: int
    ) -> None:
        """Sentences after the settled ones play no part, so it is the same whenever it is made."""
        starts, ends = occurrences.every(1)
        lengths, end = ends + 1 - starts, settled(len(starts))
        latest = lengths[end - end // _FITTING_ONE_IN : end][::-1]
        cut = end - int(np.count_nonzero(np.cumsum(latest) <= _FITTING_TOKENS))
        earlier = sample(text, occurrences, spared=end - cut)
        held_out = gathered(text.tokens, starts[cut:end], lengths[cut:end])
        self._parts = Parts(earlier, order)
        with counts.without(gathered(text.tokens, starts[cut:], lengths[cut:])):
            self._weights = {n: self._fit(counts, held_out, n) for n in range(1, order + 1)}
        self._parts.update(held_out, +1)
        self._counted = Occurrences(np.append(earlier.tokens, held_out))

    @classmethod
    def of(cls, state: ModelState, order: int) -> "Mixture":
        """Return a model's mixture, which it keeps until its sample changes."""
        order = max(order, DEFAULT_ORDER)
        whole = (state.corpus.stream, state.occurrences(), state.counts(order))
        return state.derived().get(("mixture", order), lambda: cls(*whole, order))

    @classmethod
    def before_held_out(cls, state: ModelState, counts: Counts, order: int) -> "Mixture":
        """Return the mixture of the first 80% of each source, which is all that `counts` hold."""
        text = state.corpus.sentences_between(0, TRAINING_PERCENT)
        return cls(text, Occurrences(text.tokens), counts, order)

    @property
    def nbytes(self) -> int:
        return self._parts.nbytes + self._counted.nbytes + self._counted.index.tokens.nbytes

    def weights(self, order: int) -> dict[str, float]:
        return dict(self._weights[order])

    def surprisal(self, counts: Counts, tokens: Ids, order: int) -> Scores:
        bits, unknown = zeros(len(tokens), np.float64), zeros(len(tokens), np.bool_)
        slices = list(sentence_slices(tokens))
        text = (Events.of(tokens[part]) for part in slices)
        for part, estimates in zip(slices, self.estimates(counts, text, order), strict=True):
            predicted = tokens[part] != START
            bits[part][predicted] = in_bits(self._mixed(estimates, order))
            unknown[part][predicted] = ~estimates.known
        return Scores(bits, unknown, self.weights(order))

    def distribution(self, counts: Counts, text: Ids, order: int) -> tuple[Ids, Floats]:
        """Return every token that can follow a text, UNKNOWN last, and the probability of each."""
        candidates = np.append(counts.live_tokens(), np.int32(UNKNOWN))
        [estimates] = self.estimates(counts, [Events.continuing(text, candidates)], order)
        return candidates, self._mixed(estimates, order)[-len(candidates) :]

    def estimates(self, counts: Counts, text: Iterable[Events], order: int) -> Iterator[Estimates]:
        return self._parts.estimates(counts, text, order)

    @contextmanager
    def without(self, tokens: Ids) -> Iterator[None]:
        """Forget those of these sentences that the parts have counted, inside a block.

        The classes and the weights stay, since finding them again would take seconds.
        """
        sentences = np.split(tokens, np.flatnonzero(tokens == END)[:-1] + 1)
        held: list[int] = []
        for sentence, times in Counter(tuple(each.tolist()) for each in sentences).items():
            held += sentence * min(times, self._counted.count(list(sentence)))
        self._parts.update(np.array(held, np.int32), -1)
        try:
            yield
        finally:
            self._parts.update(np.array(held, np.int32), +1)

    def _mixed(self, estimates: Estimates, order: int) -> Floats:
        parts, known, unknown_probability = estimates
        mixed = sum(weight * parts[name] for name, weight in self._weights[order].items())
        return np.where(known, (1 - unknown_probability) * mixed, unknown_probability)

    def _fit(self, counts: Counts, tokens: Ids, order: int) -> dict[str, float]:
        """Each part counts as used once more than it was, so a short text leaves none at 0."""
        [(parts, known, _)] = self.estimates(counts, [Events.of(tokens)], order)
        table = np.array(list(parts.values()))[:, known]
        weights = np.ones(len(table))
        for _ in range(_ITERATIONS):
            shares = weights[:, None] * table
            weights = 1 + (shares / shares.sum(axis=0)).sum(axis=1)
        return dict(zip(parts, (weights / weights.sum()).tolist(), strict=True))
