"""What babble is like, and how long it takes, beside markovify's defaults and the real text.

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
from statistics import fmean, median

import markovify
import numpy as np

from corpus_engine import Model, read_paths

CORPORA = (
    *(f"chat/fcc_{room}.jsonl.gz" for room in ("campcounselors", "datascience", "python")),
    "chat/ubuntu.jsonl.gz",
    "books/melville-moby_dick.txt",
)
JUDGE = "distilbert/distilgpt2"
JUDGED_SHARE = 0.4
NOT_PROSE = re.compile(r"[`{}<>=/\\|_#@*]")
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


def is_prose(text):
    return 8 <= len(words_of(text)) <= 40 and not NOT_PROSE.search(text)


def variety(texts):
    """Return the share of the bigrams that are different."""
    bigrams = [bigram for text in texts for bigram in pairwise(words_of(text))]
    return len(set(bigrams)) / len(bigrams)


@cache
def judge():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(JUDGE).requires_grad_(False)
    return AutoTokenizer.from_pretrained(JUDGE), model


def bits_per_token(texts):
    """Texts with the same number of tokens are scored together, which is several times quicker."""
    import torch

    (tokenizer, model), bits = judge(), np.empty(len(texts))
    tokens = tokenizer([tokenizer.bos_token + text for text in texts]).input_ids
    lengths = np.array([*map(len, tokens)])
    for length in set(lengths):
        batch = torch.tensor([some for some in tokens if len(some) == length])
        with torch.autocast("cpu", torch.bfloat16):
            logits = model(batch[:, :-1]).logits
        nats = -logits.float().log_softmax(-1).gather(-1, batch[:, 1:, None])
        bits[lengths == length] = nats.mean((1, 2)).numpy() / math.log(2)
    return bits


def matched(ours, theirs):
    """Pair off texts that have the same number of words."""
    waiting = defaultdict(list)
    for text in theirs:
        waiting[len(words_of(text))].append(text)
    return [(text, same.pop()) for text in ours if (same := waiting[len(words_of(text))])]


def timed(write, count):
    """Return the texts less any failures, and the processor's milliseconds for one try."""
    write(0)
    random.seed(0)  # markovify's only source of randomness
    start = time.process_time()
    texts = [*filter(None, map(write, range(count)))]
    return texts, 1000 * (time.process_time() - start) / count


def gap(pairs):
    """Return how many more bits a token the first of each pair takes, with its standard error."""
    if not find_spec("transformers"):
        return ""
    gaps = np.subtract(*map(bits_per_token, zip(*pairs, strict=True)))
    return f"{gaps.mean():+.2f} ± {gaps.std() / math.sqrt(len(gaps)):.2f}"


def median_words(texts):
    return median(len(text.split()) for text in texts)


def row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |"


def measure(path, count):
    [reading], model = read_paths([path]), Model()
    model.learn(reading.documents)
    real = lines = [" ".join(document.text.split()) for document in reading.documents]
    if not reading.is_chat:
        real = [sentence for line in lines for sentence in markovify.split_into_sentences(line)]
    peer = (markovify.NewlineText if reading.is_chat else markovify.Text)("\n".join(lines))
    ours, our_time = timed(lambda seed: model.babble(seed=seed).text, count)
    theirs, their_time = timed(lambda _: peer.make_sentence(), count)
    prose, copying = [*filter(is_prose, ours)], Copying(lines)
    shuffled = random.Random(0).sample(real, len(real))
    rivals = zip(*matched(prose, filter(is_prose, theirs)), strict=True)
    return (
        gap(matched(prose, filter(is_prose, shuffled))[: round(JUDGED_SHARE * count)]),
        f"{fmean(copying.longest_run(text) / len(words_of(text)) for text in prose):.0%}",
        " / ".join(f"{variety(texts):.0%}" for texts in rivals),
        f"{median_words(ours):g} / {median_words(real):g}",
        " / ".join(str(sum(map(is_unbalanced, texts))) for texts in (ours, theirs)),
        f"{our_time:.1f} / {their_time:.1f}",
    )


def main(corpora, count=1000):
    print(row("Corpus", "Gap", "Copied", "Variety", "Median words", "Unbalanced", "ms"))
    print("|---" * 7 + "|")
    for corpus in CORPORA:
        name = Path(corpus).name.partition(".")[0]
        print(row(name, *measure(Path(corpora, corpus), int(count))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
