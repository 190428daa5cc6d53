"""Fit the attribution weights for short texts and long ones, and write them in.

Usage: python -m benchmarks.fitting CORPORA
"""

import json
import sys

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.episodes import episodes_of
from benchmarks.rooms import read_rooms
from corpus_engine.authors.evaluation import calibration_error
from corpus_engine.authors.layer import LAYER_INPUTS
from corpus_engine.authors.scoring import TEXT_INPUTS, WEIGHTS_FILE, Evidence, Weights, softmax

UNITS, STEPS, RATE = 16, 8000, 0.004
EPISODES_A_STEP, TEXTS_AN_EPISODE = 10, 24
# A tiny episode is drawn as if it had this many texts, or a new channel would count for nothing.
LEAST_SIZE = 60
# Penalties on the squares of standardised weights.
PENALTY, GATE_PENALTY, HIDDEN_PENALTY, ALARM_PENALTY = 0.01, 0.06, 0.002, 0.02
# Each of the layer's inputs sums up a whole model, so it is let count for many measures.
LAYER_SCALE = 8
LOGOGRAPHIC_COPIES = 4
# For short texts and long. The long come from few authors, so their weights are held back more,
# and they raise more false alarms in a new corpus than here.
PENALTY_FACTORS, FALSE_ALARMS = (1, 4), (0.05, 0.02)


def gradients(weights, inputs, gates, truths):
    """Of the mean log loss. Inputs and gates are by text, author, and input or gate."""
    linear, hidden, hidden_gates, output = weights
    inputs, gates = (array.reshape(-1, array.shape[2]) for array in (inputs, gates))
    measures = inputs[:, :TEXT_INPUTS]
    units = np.tanh(measures @ hidden.T + gates @ hidden_gates.T)
    scores = (inputs @ linear.T * gates).sum(axis=1) + units @ output
    errors = softmax(scores.reshape(len(truths), -1))
    errors[range(len(truths)), truths] -= 1
    errors = errors.reshape(-1, 1) / len(truths)
    back = errors * output * (1 - units**2)
    return (gates * errors).T @ inputs, back.T @ measures, back.T @ gates, errors[:, 0] @ units


def scales(episodes):
    """Return what standardises inputs and gates."""
    cases = [
        (case.inputs[:, truth], case.gates[:, truth])
        for e in episodes
        for case, truth in zip(e.members, e.truths, strict=True)
    ]
    inputs, gates = map(np.array, zip(*cases, strict=True))
    spread = inputs.std(axis=0) + 1e-3
    spread[TEXT_INPUTS:][:LAYER_INPUTS] /= LAYER_SCALE
    standardise = np.diag(1 / np.r_[1, np.maximum(gates[:, 1:].std(axis=0), 0.1)])
    standardise[1:, 0] = -gates[:, 1:].mean(axis=0) * standardise.diagonal()[1:]
    return spread, standardise


def fit_authors(episodes, penalty_factor, seed=0):
    """Minimise the log loss with Adam. One set of weights serves every author and room."""
    random, (spread, standardise) = np.random.default_rng(seed), scales(episodes)
    problems = [
        (
            np.array([case.inputs.T / spread for case in e.members], np.float32),
            np.array([(standardise @ case.gates).T for case in e.members], np.float32),
            e.truths,
        )
        for e in episodes
    ]
    penalties = np.full((len(standardise), len(spread)), GATE_PENALTY)
    penalties[0] = PENALTY
    penalties = [penalties, *[HIDDEN_PENALTY] * 3]
    weights = [
        np.zeros(penalties[0].shape, np.float32),
        random.normal(0, 0.02, (UNITS, TEXT_INPUTS)).astype(np.float32),
        np.zeros((UNITS, len(standardise)), np.float32),
        random.normal(0, 0.1, UNITS).astype(np.float32),
    ]
    moments = [np.zeros((2, *table.shape)) for table in weights]
    sizes = np.array([len(e.truths) for e in episodes])
    chances = np.maximum(sizes, LEAST_SIZE) / np.maximum(sizes, LEAST_SIZE).sum()
    for step in range(1, STEPS + 1):
        found = []
        for chosen in random.choice(len(sizes), EPISODES_A_STEP, p=chances):
            texts = random.integers(sizes[chosen], size=TEXTS_AN_EPISODE)
            found.append(gradients(weights, *(array[texts] for array in problems[chosen])))
        for table, penalty, (mean, square), *parts in zip(
            weights, penalties, moments, *found, strict=True
        ):
            gradient = np.mean(parts, axis=0) + penalty_factor * penalty * table
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            table -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    linear, hidden, hidden_gates, output = weights
    linear, hidden = standardise.T @ linear / spread, hidden / spread[:TEXT_INPUTS]
    return Weights(linear, hidden, hidden_gates @ standardise, output, None, None)


def sharpened(weights, episodes):
    """Scale the scores for the least calibration error, on average over the larger episodes."""
    large = [e for e in episodes if len(e.truths) >= 100]
    scores = [np.array([case.scores(weights) for case in e.members]) for e in large]

    def error(factor):
        return sum(
            calibration_error(softmax(factor * some).max(axis=1), some.argmax(axis=1) == e.truths)
            for some, e in zip(scores, large, strict=True)
        )

    factor = min(np.arange(0.7, 1.4, 0.02), key=error)
    return weights._replace(linear=weights.linear * factor, output=weights.output * factor)


def fit_alarm(sides, signs_of, false_alarms):
    """Logistic regression, shifted so that `false_alarms` of members' texts score above zero.

    `sides` has each episode's members' cases, and those that should raise the alarm.
    """
    signs, labels, shares = [], [], []
    for pair in filter(all, sides):
        for label, cases in enumerate(pair):
            signs += map(signs_of, cases)
            labels += [label] * len(cases)
            # Each episode's two sides weigh the same, or its size would be a sign.
            shares += [min(map(len, pair)) / len(cases)] * len(cases)
    shape, signs, labels = signs[0].shape, np.reshape(signs, (len(labels), -1)), np.array(labels)
    spread = signs.std(axis=0) + 1e-3
    regression = LogisticRegression(C=1 / ALARM_PENALTY / sum(shares), max_iter=1000)
    found = regression.fit((signs - signs.mean(axis=0)) / spread, labels, shares).coef_[0] / spread
    constant = np.flatnonzero((signs == 1).all(axis=0))[0]
    found[constant] -= np.quantile(signs[labels == 0] @ found, 1 - false_alarms)
    return found.reshape(shape)


def with_alarms(weights, episodes, false_alarms):
    def signs(case):
        return case.stranger_features(softmax(case.scores(weights)))

    strangers = [(e.members, e.strangers + e.gibberish) for e in episodes]
    gibberish = [(e.members, e.gibberish) for e in episodes]
    return weights._replace(
        strangers=fit_alarm(strangers, signs, false_alarms),
        gibberish=fit_alarm(gibberish, Evidence.gibberish_features, false_alarms),
    )


def as_json(weights):
    def rounded(row):
        return json.dumps(np.vectorize(lambda value: float(f"{value:.4g}"))(row).tolist())

    tables = (
        f'"{name}": [\n' + ",\n".join(map(rounded, table)) + "\n]"
        for name, table in weights._asdict().items()
    )
    return "{\n" + ",\n".join(tables) + "\n}"


def fit(episodes, long):
    episodes = [e for e in episodes if e.long == long]
    weights = sharpened(fit_authors(episodes, PENALTY_FACTORS[long]), episodes)
    # Unless they weigh more, the alarms are content to go off at every unspaced script but Chinese.
    rare = [e for e in episodes if e.source == "logographic"]
    return with_alarms(weights, episodes + rare * LOGOGRAPHIC_COPIES, FALSE_ALARMS[long])


def main(corpora):
    episodes = list(episodes_of(read_rooms(corpora), corpora))
    short, long = (as_json(fit(episodes, is_long)) for is_long in (False, True))
    WEIGHTS_FILE.write_text(f'{{"short": {short},\n"long": {long}}}\n')


if __name__ == "__main__":
    main(*sys.argv[1:])
