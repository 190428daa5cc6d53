"""A chat of any length, whose vocabulary and n-grams keep growing as a real one's do.

Each message is a real one with some words replaced. Most replacements are drawn from the real
text, and the rest are made up, with frequencies that follow Zipf's law.
"""

import json
from pathlib import Path

import numpy as np

from corpus_engine import Model, read_paths

REPLACED, MADE_UP, ZIPF = 0.17, 0.3, 1.07
FIRST_TIME, FIRST_ID, FIRST_USER = 1_600_000_000, 755 * 10**15, 10**17


def real_chat(corpora):
    readings = read_paths(sorted(Path(corpora, "chat").glob("*.jsonl.gz")))
    return [document for reading in readings for document in reading.documents]


def grown(documents, count, seed=0):
    """Yield each message's author, by number, and its text."""
    random = np.random.default_rng(seed)
    messages = [document.text.split() for document in documents]
    words = [word for message in messages for word in message]
    authors = {}
    for _ in range(0, count, 10_000):
        picks = random.integers(len(messages), size=10_000).tolist()
        flat = [word for pick in picks for word in messages[pick]]
        for place in np.flatnonzero(random.random(len(flat)) < REPLACED).tolist():
            if random.random() < MADE_UP:
                flat[place] = "z" + np.base_repr(random.zipf(ZIPF) % 36**7, 36).lower()
            else:
                flat[place] = words[int(random.random() * len(words))]
        start = 0
        for pick in picks:
            end = start + len(messages[pick])
            yield (
                authors.setdefault(documents[pick].author, len(authors)),
                " ".join(flat[start:end]),
            )
            start = end


def as_export(messages):
    """Return JSON Lines with Discord's IDs, so that a delete can name any message."""
    return "".join(
        json.dumps(
            {
                "id": str(FIRST_ID + number),
                "author": f"user{author}",
                "author_id": str(FIRST_USER + author),
                "time": FIRST_TIME + number,
                "text": text,
            }
        )
        + "\n"
        for number, (author, text) in enumerate(messages)
    ).encode()


def distinct(texts):
    """Return the numbers of different words and trigrams."""
    model = Model()
    model.learn(texts)
    with model.open() as memory:
        return model.summary().vocabulary, len(memory.counts(3).trie.levels[2])
