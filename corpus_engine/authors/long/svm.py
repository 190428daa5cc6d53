"""A linear SVM for each author against the rest, on TF-IDF of the commonest n-grams."""

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import Floats, Ids, Longs, histogram, kernel, offsets
from corpus_engine.authors.features import HashedNGrams, Keys, hash_in_steps
from corpus_engine.authors.measures import Singles

Shorts = NDArray[np.uint16]

# N-grams are told apart by this many leading bits of their hashes. A column must fit in 16.
_BITS, _MAX_COLUMNS = 20, 50_000
_EPOCHS = 4


class TfIdf:
    """Column 0 stands for every n-gram that is too rare to have its own, and weighs nothing."""

    def __init__(self, rows: list[str]) -> None:
        spread = np.zeros(1 << _BITS, np.int32)
        for hashed in hash_in_steps(rows):
            _count_rows(spread, hashed.keys, hashed.bounds)
        common = np.flatnonzero(spread > max(1, np.partition(spread, -_MAX_COLUMNS)[-_MAX_COLUMNS]))
        # The commonest come first, to share the processor's cache.
        common = common[np.argsort(-spread[common], kind="stable")]
        self._columns: Shorts = np.zeros(len(spread), np.uint16)
        self._columns[common] = np.arange(len(common)) + 1
        self._idf = np.append(0, 1 + np.log(len(rows) / spread[common])).astype(np.float32)

    def __len__(self) -> int:
        return len(self._idf)

    @property
    def nbytes(self) -> int:
        return self._columns.nbytes + self._idf.nbytes

    def columns(self, keys: Keys) -> Shorts:
        columns: Shorts = self._columns[keys >> (32 - _BITS)] * (keys != 0)
        return columns

    def vectors(self, texts: HashedNGrams) -> tuple[Longs, Shorts, Singles]:
        """Return a sparse unit vector for each text: their sizes, and their columns and values."""
        return _tf_idf(texts.keys, texts.bounds, self._columns, self._idf)


class LinearSVM:
    def __init__(self, rows: list[str], authors: Ids) -> None:
        """Rows are texts of a like length. An author with few of them counts as much as any."""
        self._tf_idf = TfIdf(rows)
        sizes, columns, values = map(
            np.concatenate, zip(*map(self._tf_idf.vectors, hash_in_steps(rows)), strict=True)
        )
        totals = histogram(authors, 0)
        self._weights = np.zeros((len(self._tf_idf), len(totals)), np.float32)
        order = np.random.default_rng(0).permuted(
            np.tile(np.arange(len(rows)), (_EPOCHS, 1)), axis=1
        )
        costs = totals.mean() / totals
        _descend(self._weights, offsets(sizes), columns, values, authors, costs, order.ravel())

    @property
    def nbytes(self) -> int:
        return self._tf_idf.nbytes + self._weights.nbytes

    def margins(self, text: HashedNGrams) -> Floats:
        _, columns, values = self._tf_idf.vectors(text)
        return _weighted_sum(self._weights, columns, values).astype(np.float64)

    def terms(self, text: HashedNGrams, slopes: Floats) -> Floats:
        """Split `margins @ slopes` among the text's n-grams, by family and by where they end."""
        _, columns, values = self._tf_idf.vectors(text)
        everywhere, each = self._tf_idf.columns(text.keys), np.zeros(len(self._tf_idf))
        for author in np.flatnonzero(slopes):
            each[columns] += self._weights[columns, author] * values * slopes[author]
        each[columns] /= np.bincount(everywhere.ravel())[columns]
        terms: Floats = each[everywhere]
        return terms


@kernel
def _count_rows(spread: Ids, keys: Keys, bounds: Longs) -> None:
    """Add to each n-gram's `spread` the number of these texts that hold it."""
    last_seen = np.full(len(spread), -1, np.int32)
    for row in range(len(bounds) - 1):
        for family in keys:
            for key in family[bounds[row] : bounds[row + 1]]:
                slot = key >> (32 - _BITS)
                spread[slot] += key != 0 and last_seen[slot] != row
                last_seen[slot] = row


@kernel
def _tf_idf(
    keys: Keys, bounds: Longs, numbers: Shorts, idf: Singles
) -> tuple[Longs, Shorts, Singles]:
    """Return `TfIdf.vectors`. `counts` is all zeros between texts."""
    sizes, counts = np.empty(len(bounds) - 1, np.int64), np.zeros(len(idf), np.int32)
    columns, values, end = np.empty(keys.size + 1, np.uint16), np.empty(keys.size, np.float32), 0
    for row in range(len(sizes)):
        start, squares = end, 1e-9
        for family in keys:
            for key in family[bounds[row] : bounds[row + 1]]:
                column = numbers[key >> (32 - _BITS)] if key else np.uint16(0)
                columns[end] = column
                end += (counts[column] == 0) & (column != 0)
                counts[column] = (counts[column] + 1) * (column != 0)
        for at in range(start, end):
            count, counts[columns[at]] = counts[columns[at]], 0
            values[at] = idf[columns[at]] * (1 + np.log(np.float32(count)) if count > 1 else 1)
            squares += values[at] ** 2
        values[start:end] /= np.float32(np.sqrt(squares))
        sizes[row] = end - start
    return sizes, columns[:end].copy(), values[:end].copy()


@kernel
def _weighted_sum(weights: Singles, columns: Shorts, values: Singles) -> Singles:
    """Return a sparse vector times the weights, which have a row for each of its columns."""
    sums = np.zeros(weights.shape[1], np.float32)
    for at, column in enumerate(columns):
        row, value = weights[column], values[at]
        for author in range(len(sums)):
            sums[author] += row[author] * value
    return sums


@kernel
def _descend(
    weights: Singles,
    bounds: Longs,
    columns: Shorts,
    values: Singles,
    authors: Ids,
    costs: Floats,
    order: Longs,
) -> None:
    """Dual coordinate descent on the squared hinge loss (Hsieh et al. 2008), for unit vectors.

    An author's weights are always the sum of the rows, each times its sign and its dual variable.
    """
    duals = np.zeros((len(authors), weights.shape[1]), np.float32)
    for row in order:
        start, end, slack = bounds[row], bounds[row + 1], 0.5 / costs[authors[row]]
        steps = _weighted_sum(weights, columns[start:end], values[start:end])
        for author, margin in enumerate(steps):
            sign, dual = 1 if author == authors[row] else -1, duals[row, author]
            duals[row, author] = max(0, dual - (sign * margin - 1 + slack * dual) / (1 + slack))
            steps[author] = (duals[row, author] - dual) * sign
        for at in range(start, end):
            into, value = weights[columns[at]], values[at]
            for author in range(len(steps)):
                into[author] += steps[author] * value
