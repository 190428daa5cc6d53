"""The simple methods that `style` is compared with, on each author's word and bigram counts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import regex

from corpus_engine.arrays import Floats, Ids, looked_up
from corpus_engine.authors.delta import DELTA_WORDS, FrequentWords
from corpus_engine.authors.results import Method
from corpus_engine.authors.scoring import softmax
from corpus_engine.authors.store import passages_of
from corpus_engine.document import Document, batches
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.smoothing.kneser_ney import kneser_ney
from corpus_engine.text.patterns import UNSPACED_LETTER
from corpus_engine.text.stream import END, MARKERS, START
from corpus_engine.text.vocabulary import Vocabulary

# Words and single marks, with their case.
_TOKEN = regex.compile(rf"[\w--{UNSPACED_LETTER.pattern}]+|\S", regex.VERSION1)
_STEP = 200_000
# A text's tokens times the authors scored in one step.
_CELLS = 500_000
_MAX_TOKENS = 20_000


class WordCounts:
    """A document is one padded sentence. Authors' counts are kept apart, on a shared vocabulary."""

    def __init__(self) -> None:
        self._authors, self._vocabulary, self._counts = Vocabulary(), Vocabulary(), Counts(2)
        self._summed: tuple[int, Floats, int] | None = None
        self._frequent: tuple[int, FrequentWords] | None = None

    @property
    def nbytes(self) -> int:
        return self._authors.nbytes + self._vocabulary.nbytes + self._counts.nbytes

    def update(self, documents: list[Document], sign: int) -> None:
        for some in batches(documents, _STEP):
            texts = [_words_of(document.text) for document in some]
            authors = self._authors.numbers([document.author or "" for document in some], add=True)
            tokens = self._tokens(texts, add=True)
            self._counts.update(tokens, sign, np.repeat(authors, [len(t) + 2 for t in texts]))

    @contextmanager
    def without(self, documents: list[Document]) -> Iterator[None]:
        self.update(documents, -1)
        try:
            yield
        finally:
            self.update(documents, +1)

    def score(self, text: str, names: Sequence[str], method: Method) -> tuple[Floats, Floats]:
        """Return the method's own figure for each author, and a share that is in the same order."""
        words, authors = _words_of(text), self._authors.numbers(names, add=False)
        if method in DELTA_WORDS:
            scores = self._frequent_words().distances(words, authors, method)
        else:
            words = words[:_MAX_TOKENS]
            scores = self._score_in_blocks(words, authors, method)
        if method == "perplexity":
            return scores, softmax(-np.log(scores) * (len(words) + 1))
        standard = (scores - scores.mean()) / (scores.std() or 1)
        return scores, softmax(standard if method == "overlap" else -standard)

    def _score_in_blocks(self, words: list[str], authors: Ids, method: Method) -> Floats:
        # A new word gets a number of its own, so that two of them are not taken for one.
        tokens, spellings = self._tokens([words], add=False), Vocabulary().numbers(words, add=True)
        spellings = np.concatenate(([START], spellings, [END]))
        step = max(1, _CELLS // len(tokens))
        blocks = (authors[start : start + step] for start in range(0, len(authors), step))
        return np.concatenate([self._score(tokens, spellings, some, method) for some in blocks])

    def _tokens(self, texts: list[list[str]], *, add: bool) -> Ids:
        lengths = np.array([len(words) for words in texts])
        numbers = self._vocabulary.numbers([word for words in texts for word in words], add=add)
        ends = np.cumsum(lengths)
        places = np.column_stack((ends - lengths, ends)).ravel()
        return np.insert(numbers, places, np.tile([START, END], len(texts)))

    def _score(self, tokens: Ids, spellings: Ids, authors: Ids, method: Method) -> Floats:
        counts, ((*totals, squares), vocabulary) = self._counts, self._sums()
        path = counts.trie.walk(np.tile(tokens, len(authors)), 2, np.repeat(authors, len(tokens)))
        if method == "perplexity":
            chances = kneser_ney(counts, path, vocabulary).reshape(len(authors), -1)
            perplexities: Floats = np.exp(-np.log(chances[:, 1:]).mean(axis=1))
            return perplexities
        singles, pairs = (
            looked_up(table.counts, ngrams.nodes).reshape(len(authors), -1)
            for table, ngrams in zip(counts.raw, path, strict=True)
        )
        words, bigrams = (np.maximum(total[authors, None], 1) for total in totals)
        mine, theirs = _frequencies(spellings[1:-1], singles[:, 1:-1] / words)
        scores: Floats
        if method == "overlap":
            scores = (theirs > 0) @ mine
        elif method == "euclidean":
            unused = squares[authors] / words[:, 0] ** 2 - (theirs**2).sum(axis=1)
            scores = np.sqrt(((theirs - mine) ** 2).sum(axis=1) + np.maximum(unused, 0))
        else:
            keys = spellings[:-1].astype(np.int64) << 32 | spellings[1:]
            scores = np.abs(np.subtract(*_frequencies(keys, pairs[:, 1:] / bigrams))).sum(axis=1)
            if method == "unigram-bigram-distance":
                scores += np.abs(mine - theirs).sum(axis=1)
        return scores

    def _sums(self) -> tuple[Floats, int]:
        """Return authors' totals of words and bigrams, sums of squares, and the vocabulary size."""
        if not self._summed or self._summed[0] != self._counts.revision:
            authors, tokens, counts = self._unigrams()
            words = counts * (tokens >= MARKERS)
            sums: Floats = np.array([np.bincount(authors, x) for x in (words, counts, words**2)])
            vocabulary = int(np.count_nonzero(np.bincount(tokens, counts))) + 1
            self._summed = self._counts.revision, sums, vocabulary
        return self._summed[1:]

    def _frequent_words(self) -> FrequentWords:
        if not self._frequent or self._frequent[0] != self._counts.revision:
            self._frequent = (
                self._counts.revision,
                FrequentWords(self._vocabulary, *self._unigrams()),
            )
        return self._frequent[1]

    def _unigrams(self) -> tuple[Ids, Ids, Floats]:
        """Return every author, token and count."""
        authors, tokens = self._counts.trie.levels[0].pairs()
        return authors, tokens, self._counts.raw[0].counts[: len(tokens)].astype(np.float64)


def _words_of(text: str) -> list[str]:
    return [word for passage in passages_of(text) for word in _TOKEN.findall(passage)]


def _frequencies(keys: Ids, by_author: Floats) -> tuple[Floats, Floats]:
    """Return the text's frequency of each of its distinct keys, and each author's."""
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    return counts / max(len(keys), 1), by_author[:, firsts]
