"""Fit the attribution weights on every other chat room, and write them into the package.

Usage: python -m benchmarks.fitting CORPORA
"""

import json
import sys
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.rooms import fitting_rooms, read_rooms, split
from corpus_engine import Document, read_paths
from corpus_engine.authors.census import Census
from corpus_engine.authors.evaluation import calibration_error
from corpus_engine.authors.holdings import Holdings
from corpus_engine.authors.scoring import (
    TEXT_INPUTS,
    WEIGHTS_FILE,
    Weights,
    examine,
    softmax,
    thinned,
)

# Penalties on the squares of standardised weights: constant ones, gated ones, and a stranger's.
PENALTY, GATE_PENALTY, STRANGER_PENALTY = 0.004, 0.03, 0.03
PRIOR_GATE_PENALTY = 1
FALSE_ALARMS = 0.05


class Episode(NamedTuple):
    """One model's cases: members' texts with their authors' columns, and strangers' texts."""

    members: list
    truths: np.ndarray
    strangers: list


def episode(train, test, others, size):
    holdings = Holdings()
    holdings.add(train)
    census = Census(holdings)
    columns = {name: column for column, name in enumerate(census.names)}
    test = thinned([document for document in test if document.author in columns], size)
    others = thinned([document for document in others if document.author not in columns], size // 2)
    members, strangers = (
        [examine(item.text, census)[0] for item in part] for part in (test, others)
    )
    return Episode(members, np.array([columns[item.author] for item in test]), strangers)


def joined(documents, random):
    """Run each author's messages together, as stand-ins for letters and essays."""
    texts, found = {}, []
    for document in documents:
        texts.setdefault(document.author, []).append(document.text)
    for author, own in texts.items():
        while own:
            size = random.choice((4, 4, 12, 12, 40, 150))
            found.append(Document(" ".join(own[:size]), author))
            del own[:size]
    return found


def splits(documents, random):
    """Yield a room at many sizes and stages, with few authors and many, with dates and without."""
    for end in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1):
        so_far = documents[: int(end * len(documents))]
        train, test, others = split(so_far, random.choice((10, 10, 10, 50)))
        yield train, test, others, min(len(train) // 8 + 50, 900)
        yield train, joined(test, random), joined(others, random), 60
        start = random.randrange(len(documents) - 1500)
        length = random.choice((15, 60, 250, 1000))
        after = documents[start + length :][:500]
        yield documents[start : start + length], after, after, 40
    cut = len(documents) * 9 // 10
    after = documents[cut : cut + 1000]
    yield documents[max(0, cut - 12_000) : cut], after, after, 100
    active = [name for name, _ in Counter(item.author for item in documents).most_common(30)]
    for names in (active[:10], active[:5], random.sample(active[:8], 2), active[2:]):
        undated = [Document(item.text, item.author) for item in documents if item.author in names]
        # Whole runs are held out, or a message's neighbours would give it away.
        train, test = (
            [item for at, item in enumerate(undated) if (at // 100 % 5 == 0) == held_out]
            for held_out in (False, True)
        )
        yield train, test, documents, min(len(train) // 10 + 50, 700)
        yield joined(train, random), joined(test, random), joined(documents, random), 60


def minimised(loss, shape):
    def flat(weights):
        value, gradient = loss(weights.reshape(shape))
        return value, gradient.ravel()

    found = minimize(flat, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", tol=1e-6)
    return found.x.reshape(shape)


def fit_authors(episodes):
    """Multinomial logistic regression, with one set of weights for every author and room."""
    inputs = np.hstack([case.inputs for e in episodes for case in e.members], dtype=np.float32)
    gates = np.hstack([case.gates for e in episodes for case in e.members], dtype=np.float32)
    sizes = np.array([case.gates.shape[1] for e in episodes for case in e.members])
    starts = np.cumsum(sizes) - sizes
    truths = starts + np.concatenate([e.truths for e in episodes])
    # Standardised over true authors, so that a room of many does not set the scale.
    spread = inputs[:, truths].std(axis=1, keepdims=True) + 1e-3
    standardise = np.diag(1 / np.r_[1, gates[1:, truths].std(axis=1)])
    standardise[1:, 0] = -gates[1:, truths].mean(axis=1) * standardise.diagonal()[1:]
    inputs /= spread
    gates = (standardise @ gates).astype(np.float32)
    penalties = np.full((len(gates), len(inputs)), GATE_PENALTY)
    penalties[0] = PENALTY
    penalties[1:, TEXT_INPUTS:] = PRIOR_GATE_PENALTY

    def loss(weights):
        scores = ((weights.astype(np.float32) @ inputs) * gates).sum(axis=0, dtype=np.float64)
        scores -= np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        errors = np.exp(scores).astype(np.float32)
        errors[truths] -= 1
        value = -scores[truths].mean() + (penalties * weights**2).sum() / 2
        return value, (gates * errors) @ inputs.T / len(truths) + penalties * weights

    return standardise.T @ minimised(loss, penalties.shape) / spread.T


def sharpened(authors, episodes):
    """Scale the weights for the least calibration error, on average over the larger episodes."""
    weights, large = Weights(authors, None), [e for e in episodes if len(e.truths) >= 300]
    scores = [np.array([case.scores(weights) for case in e.members]) for e in large]

    def error(factor):
        return sum(
            calibration_error(softmax(factor * some).max(axis=1), some.argmax(axis=1) == e.truths)
            for some, e in zip(scores, large, strict=True)
        )

    return authors * min(np.arange(0.8, 1.3, 0.02), key=error)


def fit_strangers(authors, episodes):
    """Logistic regression, shifted so that FALSE_ALARMS of members' texts score above zero."""
    weights, signs, labels, shares = Weights(authors, None), [], [], []
    for e in filter(lambda e: e.strangers, episodes):
        for label, cases in enumerate((e.members, e.strangers)):
            signs += [case.signs(softmax(case.scores(weights))) for case in cases]
            labels += [label] * len(cases)
            # Each episode's two sides weigh the same, or its size would be a sign.
            shares += [min(len(e.members), len(e.strangers)) / len(cases)] * len(cases)
    shape, signs = signs[0].shape, np.array(signs).reshape(len(labels), -1)
    labels, shares = np.array(labels), np.array(shares) / sum(shares)
    centre, spread = signs.mean(axis=0), signs.std(axis=0) + 1e-3
    standard = (signs - centre) / spread

    def loss(weights):
        scores = standard @ weights
        value = shares @ (np.logaddexp(0, scores) - labels * scores)
        gradient = (shares * (expit(scores) - labels)) @ standard
        return (
            value + STRANGER_PENALTY * weights @ weights / 2,
            gradient + STRANGER_PENALTY * weights,
        )

    found = minimised(loss, standard.shape[1]) / spread
    found[np.flatnonzero((signs == 1).all(axis=0))[0]] -= np.quantile(
        signs[labels == 0] @ found, 1 - FALSE_ALARMS
    )
    return found.reshape(shape)


def book_splits(corpora, random):
    """Yield prose by unevenly represented authors, tested on another book where there is one."""
    shelves = {}
    for path in sorted(Path(corpora, "books").glob("*.txt")):
        author = path.stem.split("-")[0]
        texts = [Document(item.text, author) for item in read_paths([path])[0].documents]
        shelves.setdefault(author, []).append(texts)
    for _ in range(24):
        train, test = [], []
        chosen = random.sample(sorted(shelves), random.choice((2, 3, 4)))
        for author, books in shelves.items():
            whole = [item for book in random.sample(books, len(books)) for item in book]
            start, size = random.randrange(len(whole) // 8), random.choice((10, 40, 150, 600))
            train += whole[start : start + min(size, len(whole) // 3)] * (author in chosen)
            test += thinned(joined(whole[-len(whole) // 4 :], random), 12) + thinned(whole[-99:], 6)
        yield train, test, test, 72


def episodes_of(rooms, corpora):
    random, names = Random(0), fitting_rooms(rooms)
    for name in names:
        print("Counting", name, file=sys.stderr)
        for train, test, others, size in splits(rooms[name], random):
            # A third of the strangers are from another room.
            elsewhere = rooms[random.choice([other for other in names if other != name])]
            known = {item.author for item in train}
            others = thinned([item for item in others if item.author not in known], size)
            others += [Document(item.text) for item in random.sample(elsewhere, len(others) // 2)]
            if len(known) > 1 and (found := episode(train, test, others, size)).members:
                yield found
    yield from (episode(*parts) for parts in book_splits(corpora, random))


def fit(episodes):
    authors = sharpened(fit_authors(episodes), episodes)
    return Weights(authors, fit_strangers(authors, episodes))


def write(weights):
    tables = (
        f'"{name}": [\n'
        + ",\n".join(json.dumps([float(f"{x:.5g}") for x in row]) for row in table)
        + "\n]"
        for name, table in weights._asdict().items()
    )
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(tables) + "\n}\n")


if __name__ == "__main__":
    write(fit(list(episodes_of(read_rooms(sys.argv[1]), sys.argv[1]))))
