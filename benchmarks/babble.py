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
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev

import markovify

from corpus_engine import EngineError, Model, read_paths

CORPORA = ("chat/ubuntu.jsonl.gz", "books/melville-moby_dick.txt")
SIZES = (10, 1000, None)
JUDGE = "distilbert/distilgpt2"
FEWEST_PAIRS = 20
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

    def is_copy(self, text):
        return self.longest_run(text) == len(words_of(text))


def distinct_bigrams(texts):
    bigrams = [bigram for text in texts for bigram in pairwise(words_of(text))]
    return len(set(bigrams)) / len(bigrams)


@cache
def judge():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(JUDGE).requires_grad_(False)
    return AutoTokenizer.from_pretrained(JUDGE), model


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


def sample(lines, chat, count):
    """Return each system's texts, less its failures, and its CPU milliseconds for a try."""
    model = Model()
    model.learn(lines)
    peer = (markovify.NewlineText if chat else markovify.Text)("\n".join(lines))

    def ours(seed):
        try:
            return model.babble(seed=seed).text
        except EngineError:
            return None

    def theirs(_seed):
        return peer.make_sentence()

    results = {}
    for name, write in (("Smarg", ours), ("markovify", theirs)):
        write(0)
        random.seed(0)  # markovify's only source of randomness
        start = time.process_time()
        texts = [write(seed) for seed in range(count)]
        results[name] = [*filter(None, texts)], (time.process_time() - start) / count * 1000
    return results


def row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |"


def overall(texts, count, copying):
    cells = [count - len(texts), sum(map(copying.is_copy, texts)), sum(map(is_unbalanced, texts))]
    if not texts:
        return [*cells, "", "", "", ""]
    runs, lengths = [*map(copying.longest_run, texts)], [len(words_of(text)) for text in texts]
    return [*cells, len(set(texts)), f"{fmean(lengths):.1f}", f"{fmean(runs):.1f}", max(runs)]


def side_by_side(pairs, copying):
    sides = list(zip(*pairs, strict=True))
    runs = " / ".join(f"{fmean(map(copying.longest_run, side)):.2f}" for side in sides)
    variety = " / ".join(f"{distinct_bigrams(side):.1%}" for side in sides)
    if not find_spec("transformers"):
        return [runs, variety, "", ""]
    ours, theirs = ([*map(bits_per_token, side)] for side in sides)
    gains = [their - our for our, their in zip(ours, theirs, strict=True)]
    gain = f"{fmean(gains):+.2f} ± {stdev(gains) / len(gains) ** 0.5:.2f}"
    return [runs, variety, f"{fmean(ours):.2f} / {fmean(theirs):.2f}", gain]


def main(corpora, count=500):
    count, compared = int(count), []
    print(row("Corpus", "Documents", "System", "Failures", "Copies", "Unbalanced"), end="")
    print(" Different | Words | Mean run | Longest run | ms |\n" + "|---" * 11 + "|")
    for corpus in CORPORA:
        [reading] = read_paths([Path(corpora, corpus)])
        everything = [" ".join(document.text.split()) for document in reading.documents]
        for size in SIZES:
            # From the middle, because a book opens with its title page.
            lines = everything[len(everything) // 2 :][:size] if size else everything
            results, copying = sample(lines, "chat" in corpus, count), Copying(lines)
            label = (corpus, f"{len(lines):,}")
            for name, (texts, ms) in results.items():
                print(row(*label, name, *overall(texts, count, copying), f"{ms:.2f}"), flush=True)
            pairs = matched(*(texts for texts, _ in results.values()))
            cells = side_by_side(pairs, copying) if len(pairs) >= FEWEST_PAIRS else [""] * 4
            compared.append(row(*label, len(pairs), *cells))
    print("\nAt matched lengths, Smarg / markovify:\n")
    print("| Corpus | Documents | Pairs | Mean run | Distinct bigrams | Bits a token | Gain |")
    print("|---" * 7 + "|", *compared, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
