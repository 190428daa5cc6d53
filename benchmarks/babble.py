"""What babble is like, and how long it takes, beside markovify's defaults.

Usage: python -m benchmarks.babble CORPORA [SAMPLES]

Fluency is judged by distilbert/distilgpt2 if the `fluency` extra is installed.
"""

import math
import random
import re
import sys
import time
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from operator import eq, truediv
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import markovify
import numpy as np

from corpus_engine import EngineError, Model, read_paths

CORPORA = ("chat/ubuntu.jsonl.gz", "books/melville-moby_dick.txt")
SIZES = (10, 1000, None)
SYSTEMS = ("Smarg", "markovify")
JUDGE = "distilbert/distilgpt2"
# One sample of ten documents would be a matter of luck: markovify may find one sentence in it.
SMALL_SAMPLES = 40
FACE = re.compile(r"(?<!\w)[:;=][-'^]?(?:[()]+|[\[\]|])(?!\w)")
INNERMOST_PAIR = re.compile(r"\([^][(){}“”]*\)|\[[^][(){}“”]*\]|\{[^][(){}“”]*\}|“[^][(){}“”]*”")


def words_of(text):
    """Capitals and punctuation do not make a copy new."""
    return re.findall(r"\w+(?:['’]\w+)*", text.lower())


def is_unbalanced(text):
    """A check that shares no code with the engine's."""
    text = FACE.sub("", text)
    if any(text.count(mark) % 2 for mark in ('"', "`", "*", "**", "~~", "||")):
        return True
    while INNERMOST_PAIR.search(text):
        text = INNERMOST_PAIR.sub("", text)
    return bool(re.search(r"[][(){}“”]", text))


class Copying:
    def __init__(self, lines):
        self._model = Model(tokens="whitespace")
        self._model.learn(" ".join(words_of(line)) for line in lines)

    def longest_run(self, text):
        with self._model.open() as memory:
            tokens = memory.corpus.vocabulary.numbers(words_of(text), add=False)
            return memory.occurrences().longest_run(tokens.tolist())


def bigram_counts(texts):
    """Return how many different bigrams there are, and how many in all."""
    bigrams = [bigram for text in texts for bigram in pairwise(words_of(text))]
    return len(set(bigrams)), len(bigrams)


@cache
def judge():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(JUDGE).requires_grad_(False)
    return AutoTokenizer.from_pretrained(JUDGE), model


@cache
def bits_per_token(text):
    tokenizer, model = judge()
    tokens = tokenizer(tokenizer.bos_token + text, return_tensors="pt").input_ids[:, :1024]
    return float(model(tokens, labels=tokens).loss) / math.log(2)


def matched(ours, theirs):
    """Pair off texts that have the same number of words."""
    waiting = defaultdict(list)
    for text in theirs:
        waiting[len(words_of(text))].append(text)
    return [(text, same.pop()) for text in ours if (same := waiting[len(words_of(text))])]


class Trial(NamedTuple):
    """Both systems, trained on the same lines. Each has its texts, less its failures."""

    texts: dict[str, list[str]]
    #: Processor time for all of a system's tries.
    seconds: dict[str, float]
    copying: Copying


def trial(lines, chat, count):
    model = Model()
    model.learn(lines)
    peer = None
    with suppress(KeyError):  # it has refused every line
        peer = (markovify.NewlineText if chat else markovify.Text)("\n".join(lines))

    def ours(seed):
        try:
            return model.babble(seed=seed).text
        except EngineError:
            return None

    def theirs(_seed):
        return peer and peer.make_sentence()

    found = Trial({}, {}, Copying(lines))
    for name, write in zip(SYSTEMS, (ours, theirs), strict=True):
        write(0)
        random.seed(0)  # markovify's only source of randomness
        start = time.process_time()
        found.texts[name] = [*filter(None, map(write, range(count)))]
        found.seconds[name] = time.process_time() - start
    return found


def samples_of(lines, size):
    """From the middle, because a book opens with its title page."""
    if size == SIZES[0]:
        starts = (len(lines) * n // (SMALL_SAMPLES + 1) for n in range(1, SMALL_SAMPLES + 1))
        return [lines[start : start + size] for start in starts]
    return [lines[len(lines) // 2 :][:size] if size else lines]


def row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |"


def overall(trials, name, tries):
    found = [(text, one.copying) for one in trials for text in one.texts[name]]
    texts, runs = [text for text, _ in found], [copying.longest_run(t) for t, copying in found]
    lengths = [len(words_of(text)) for text in texts]
    faults = tries - len(texts), sum(map(eq, runs, lengths)), sum(map(is_unbalanced, texts))
    milliseconds = 1000 * sum(one.seconds[name] for one in trials) / tries
    means = f"{fmean(lengths):.1f}", f"{fmean(runs):.1f}"
    return [*faults, len(set(texts)), *means, max(runs), f"{milliseconds:.2f}"]


def side_by_side(trials):
    pairs = [matched(*one.texts.values()) for one in trials]
    runs, variety, bits = [], [], []
    for side in (0, 1):
        texts = [[pair[side] for pair in some] for some in pairs]
        each = zip(trials, texts, strict=True)
        runs.append(fmean(one.copying.longest_run(text) for one, some in each for text in some))
        variety.append(truediv(*np.sum([bigram_counts(some) for some in texts], axis=0)))
        if find_spec("transformers"):
            bits.append([np.array([*map(bits_per_token, some)]) for some in texts])
    cells = [sum(map(len, pairs)), "{:.2f} / {:.2f}".format(*runs)]
    return [*cells, "{:.1%} / {:.1%}".format(*variety), *(fluency(*bits) if bits else ("", ""))]


def fluency(ours, theirs):
    """Where there are several trials, they are what is independent, and not their texts."""
    gains = list(map(np.subtract, theirs, ours))
    every = np.concatenate(gains)
    errors = [(some - every.mean()).sum() for some in (gains if len(gains) > 1 else every)]
    means = " / ".join(f"{np.concatenate(side).mean():.2f}" for side in (ours, theirs))
    return means, f"{every.mean():+.2f} ± {np.linalg.norm(errors) / len(every):.2f}"


def main(corpora, count=500):
    count, compared = int(count), []
    print(row("Corpus", "Documents", "System", "Failures", "Copies", "Unbalanced"), end="")
    print(" Different | Words | Mean run | Longest run | ms |\n" + "|---" * 11 + "|")
    for corpus in CORPORA:
        [reading] = read_paths([Path(corpora, corpus)])
        everything = [" ".join(document.text.split()) for document in reading.documents]
        for size in SIZES:
            samples = samples_of(everything, size)
            each = count // len(samples)
            trials = [trial(lines, "chat" in corpus, each) for lines in samples]
            label = (corpus, f"{len(samples[0]):,}")
            for name in SYSTEMS:
                print(row(*label, name, *overall(trials, name, each * len(trials))), flush=True)
            compared.append(row(*label, *side_by_side(trials)))
    print("\nAt matched lengths, Smarg / markovify:\n")
    print("| Corpus | Documents | Pairs | Mean run | Distinct bigrams | Bits a token | Gain |")
    print("|---" * 7 + "|", *compared, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
