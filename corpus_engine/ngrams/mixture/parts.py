"""The mixture's parts. Each is a distribution over the known words and the end marker."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import ABSENT, Flags, Floats, Ids
from corpus_engine.ngrams.classes.clustering import cluster
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.trie import NGrams, Trie
from corpus_engine.ngrams.mixture.cache import Cache
from corpus_engine.ngrams.mixture.class_ngrams import ClassNGrams
from corpus_engine.ngrams.mixture.events import Events
from corpus_engine.ngrams.mixture.skip_ngrams import SkipNGrams
from corpus_engine.ngrams.smoothing.kneser_ney import kneser_ney
from corpus_engine.pipeline import map_together
from corpus_engine.text.stream import START, UNKNOWN, TokenStream
from corpus_engine.time_limit import check_time

# How many classes, and the highest order for them. Longer n-grams of many classes seldom recur.
_CLASSES = {64: 5, 256: 3}
_SKIPS = {"skip bigrams": (2,), "skip trigrams": (1, 3)}
# Half-lives in tokens: a word recurs within a few lines, a topic within a page, and a phrase later.
_WORD_HALF_LIFE, _CLASS_HALF_LIFE, _NGRAM_HALF_LIFE = 30, 300, 3000
_CACHE_ORDER = 3


class Estimates(NamedTuple):
    """For some events: each part's probability, given that the word is known."""

    parts: dict[str, Floats]
    known: Flags
    #: Kneser-Ney's probability of an unknown word in that place.
    unknown_probability: Floats


class Parts:
    """Class and skip n-grams. The word n-grams are the model's own, and caches are a text's."""

    def __init__(self, text: TokenStream, order: int) -> None:
        def class_ngrams(size: int) -> ClassNGrams:
            check_time()
            return ClassNGrams(cluster(text, size), min(order, _CLASSES[size]))

        self._classes = map_together(class_ngrams, list(_CLASSES))
        skips = {name: SkipNGrams(distances) for name, distances in _SKIPS.items()}
        self._skips = {name: part for name, part in skips.items() if part.order <= order}
        self.update(text.tokens, +1)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self._counted)

    def update(self, tokens: Ids, sign: int) -> None:
        """Learn (+1) or forget (-1) whole sentences. The classes stay as they are."""
        for part in self._counted:
            part.update(tokens, sign)

    def estimates(self, counts: Counts, text: Iterable[Events], order: int) -> Iterator[Estimates]:
        """Read a text's slices in order. `counts` must hold all that these parts have counted."""
        uses = _uses(counts)

        def as_known(tokens: Ids) -> Ids:
            is_known = (uses.take(tokens, mode="clip") > 0) | (tokens == START)
            return np.where(is_known, tokens, np.int32(UNKNOWN))

        recent = Trie(min(order, _CACHE_ORDER))
        word_cache, class_cache = Cache(_WORD_HALF_LIFE), Cache(_CLASS_HALF_LIFE)
        ngram_caches = [Cache(_NGRAM_HALF_LIFE) for _ in recent.levels[1:]]
        for events in (some.mapped(as_known) for some in text):
            check_time()
            words, unknown_probability = _word_ngrams(counts, events, order)
            parts = {"Kneser-Ney": words}
            factors = [part.factors(events, order, uses) for part in self._classes]
            for size, (of_class, within_class) in zip(_CLASSES, factors, strict=True):
                parts[f"{size} classes"] = of_class * within_class
            for name, skip in self._skips.items():
                if skip.order <= order:
                    lower, _ = _word_ngrams(counts, events, len(_SKIPS[name]))
                    parts[name] = skip.probabilities(events, lower)

            unigrams, *longer = events.path(recent, len(recent.levels), add=True)
            parts["word cache"] = word_cache.read(events, unigrams, words)
            # The class n-grams say what kind of word comes next, and this cache says which.
            of_class, within_class = factors[0]
            members = NGrams(self._classes[0].classes.of(events.words), unigrams.nodes)
            parts["class cache"] = of_class * class_cache.read(events, members, within_class)
            shorter = words
            for cache, ngrams in zip(ngram_caches, longer, strict=True):
                shorter = parts["n-gram cache"] = cache.read(events, ngrams, shorter)
            yield Estimates(parts, events.words != UNKNOWN, unknown_probability)

    @property
    def _counted(self) -> list[ClassNGrams | SkipNGrams]:
        return [*self._classes, *self._skips.values()]


def _uses(counts: Counts) -> Floats:
    """Return each token's count, and then a 0 that stands for any later token."""
    tokens = counts.trie.levels[0].pairs()[1]
    uses = np.zeros(tokens.max(initial=UNKNOWN) + 2)
    uses[tokens] = counts.raw[0].counts[: len(tokens)]
    return uses


def _word_ngrams(counts: Counts, events: Events, order: int) -> tuple[Floats, Floats]:
    """Return Kneser-Ney's probabilities among the known words, and of the unknown one."""
    path = events.path(counts.trie, order)
    unseen = [NGrams(ngrams.contexts, np.full_like(ngrams.nodes, ABSENT)) for ngrams in path]
    own, unknown = (kneser_ney(counts, each, counts.vocabulary_size) for each in (path, unseen))
    return own / (1 - unknown), unknown
