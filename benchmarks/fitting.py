"""Fit the attention, then the weights for short texts and long ones, and write them in.

Usage: python -m benchmarks.fitting CORPORA
"""

import json
import sys

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.descent import fit_attention, fit_scores
from benchmarks.episodes import episodes_from, ngram_examples
from benchmarks.problems import problems_of
from benchmarks.rooms import read_rooms
from corpus_engine.authors.scoring import Evidence, softmax
from corpus_engine.authors.weights import WEIGHTS_FILE

ALARM_PENALTY = 0.02
LOGOGRAPHIC_COPIES = 4
# For short texts and long. The long come from few authors, so their weights are held back more.
PENALTY_FACTORS, STEPS = (1, 16), (8000, 2000)
# The shares of members' texts that set off each alarm. A new corpus may see twice as many.
FALSE_STRANGERS, FALSE_GIBBERISH = (0.025, 0.01), (0.05, 0.02)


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


def with_alarms(weights, episodes, long):
    def signs(case):
        return case.stranger_features(softmax(case.scores(weights)))

    strangers = [(e.members, e.strangers + e.gibberish) for e in episodes]
    gibberish = [(e.members, e.gibberish) for e in episodes]
    return weights._replace(
        strangers=fit_alarm(strangers, signs, FALSE_STRANGERS[long]),
        gibberish=fit_alarm(gibberish, Evidence.gibberish_features, FALSE_GIBBERISH[long]),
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
    examples = [example for e in episodes for example in e.examples()]
    weights = fit_scores(examples, PENALTY_FACTORS[long], STEPS[long])
    # Unless they weigh more, the alarms are content to go off at every unspaced script but Chinese.
    rare = [e for e in episodes if e.source == "logographic"]
    return with_alarms(weights, episodes + rare * LOGOGRAPHIC_COPIES, long)


def write(attention, short, long):
    parts = {"attention": attention, "short": short, "long": long}
    WEIGHTS_FILE.write_text(
        "{" + ",\n".join(f'"{k}": {as_json(v)}' for k, v in parts.items()) + "}\n"
    )


def main(corpora):
    rooms = read_rooms(corpora)
    attention = fit_attention([x for p in problems_of(rooms, corpora) for x in ngram_examples(p)])
    episodes = [e for p in problems_of(rooms, corpora) for e in episodes_from(p, attention)]
    write(attention, *(fit(episodes, long) for long in (False, True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
