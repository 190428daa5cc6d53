"""The mixture against Kneser-Ney, and how often /perplexity's verdict and suggestions are right.

Usage: python -m benchmarks.perplexity CORPORA [--development]
"""

import argparse
import gzip
import string
import time
from pathlib import Path
from random import Random
from statistics import mean, median

from benchmarks.rooms import read_rooms
from corpus_engine import Model, Tokenization, lab
from corpus_engine.ngrams.mixture.mixture import Mixture
from corpus_engine.options import MIXTURE
from corpus_engine.wording import aligned

#: The only rooms that any choice was made on.
DEVELOPMENT = ("fcc_casual", "fcc_datascience", "fcc_linux")
ORDER, MESSAGES, FEWEST_WORDS = 5, 300, 5
GROUPS = ("Kneser-Ney", "classes", "skip", "cache")


def trained(texts):
    model = Model(ORDER, Tokenization("whitespace", sentences=False))
    model.learn(texts)
    return model


def with_only(groups):
    class Partial(Mixture):
        def estimates(self, *arguments):
            for found in super().estimates(*arguments):
                kept = {n: p for n, p in found.parts.items() if any(g in n for g in groups)}
                yield found._replace(parts=kept)

        @classmethod
        def of(cls, state, order):
            return cls(state.corpus.stream, state.occurrences(), state.counts(order), order)

    return Partial


def treebank(corpora, split):
    start = time.process_time()
    train, test = (
        gzip.decompress(Path(corpora, "ptb", f"{name}.txt.gz").read_bytes()).decode().splitlines()
        for name in ("train", split)
    )
    model = trained(train)
    result = model.perplexity(test, estimator=MIXTURE)
    print(f"Penn Treebank: {result.perplexity:.1f} in {time.process_time() - start:.1f} s of CPU")
    print(*(f"{name} {weight:.2f}" for name, weight in result.weights.items()), sep=", ")
    with model.open() as state:
        tokens = state.corpus.vocabulary.translate(model.encode(test), add=False)
        for count in range(1, len(GROUPS) + 1):
            mixture = with_only(GROUPS[:count]).of(state, ORDER)
            bits = mixture.surprisal(state.counts(ORDER), tokens, ORDER).bits.sum()
            print(f"  {' + '.join(GROUPS[:count])}: {2 ** (bits / result.tokens):.1f}")


def shuffled(words, random):
    while (other := random.sample(words, len(words))) == words:
        pass
    return " ".join(other)


def replaced(words, at, word):
    return " ".join([*words[:at], word, *words[at + 1 :]])


def garbled(words, random):
    at = random.randrange(len(words))
    letters = random.choices(string.ascii_lowercase, k=max(3, len(words[at])))
    return replaced(words, at, "".join(letters))


def mistyped(word, random):
    at, letter = random.randrange(len(word)), random.choice(string.ascii_lowercase)
    this, following = word[at], word[at + 1 : at + 2]
    slips = (following, letter + following, letter + this + following, following + this)
    return word[:at] + random.choice(slips) + word[at + 2 :]


def judgements(train, test):
    """A tie counts as wrong."""
    model, random = Model(), Random(0)
    model.learn(train)
    messages = [words for words in map(str.split, test) if len(set(words)) >= FEWEST_WORDS]
    order, letters, mended, suggested, ranks, seconds = [], [], [], [], [], []
    for words in random.sample(messages, min(MESSAGES, len(messages))):
        start = time.process_time()
        real = lab.explain(model, " ".join(words))
        seconds.append(time.process_time() - start)
        ranks.append(real.stranger_than)
        suggested.append(bool(real.suggestions))
        for wins, spoil in ((order, shuffled), (letters, garbled)):
            wins.append(real.stranger_than < lab.explain(model, spoil(words, random)).stranger_than)
        known = {item.token for item in real.surprises if not item.unknown and item.token.isalpha()}
        if places := [at for at, word in enumerate(words) if word in known and len(word) > 3]:
            at = random.choice(places)
            if (typo := mistyped(words[at], random)) != words[at]:
                meant = lab.explain(model, replaced(words, at, typo)).suggestions
                mended.append(meant.get(typo) == words[at])
    shares = [100 * mean(each) for each in (order, letters, ranks, mended, suggested)]
    return [*shares, 1000 * median(seconds)]


def chat(corpora, development):
    rows = {}
    for name, documents in read_rooms(corpora).items():
        if (name in DEVELOPMENT) == development:
            texts, cut = [document.text for document in documents], len(documents) * 4 // 5
            train, test = texts[:cut], texts[cut:]
            model = trained(train)
            ratio = model.perplexity(test, estimator=MIXTURE).perplexity
            rows[name] = [100 * ratio / model.perplexity(test).perplexity, *judgements(train, test)]
    rows["mean"] = list(map(mean, zip(*rows.values(), strict=True)))
    heading = ["%", "of Kneser-Ney", "shuffled", "garbled", "rank", "mended", "suggested", "ms"]
    cells = [[name, *(f"{value:.1f}" for value in row)] for name, row in rows.items()]
    print(*aligned([heading, *cells]), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora")
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    treebank(options.corpora, "valid" if options.development else "test")
    chat(options.corpora, options.development)
