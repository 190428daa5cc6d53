"""The attribution protocol: which rooms and files there are, and how each is split."""

import gzip
import json
from collections import Counter
from pathlib import Path

from corpus_engine import Document, read_paths
from corpus_engine.authors.holdout import thinned

MAX_TESTS = 5000
#: The files in authors/ whose training parts the weights see.
FITTING_MESSAGES, FITTING_WORKS = "nus-sms-zh", "novels-en"


def read_rooms(corpora):
    """Return each room's documents, oldest first."""
    paths = sorted(Path(corpora, "chat").glob("*.jsonl.gz"))
    return {path.name.split(".")[0]: read_paths([path])[0].documents for path in paths}


def fitting_rooms(rooms):
    """Every other room by name. The weights never see the rest."""
    return sorted(rooms)[::2]


def split(documents, candidates, share=0.8):
    """Keep the most active authors with at least 20 training and 5 test messages.

    Return their training and test messages, and the test messages of everyone else.
    """
    cut = int(len(documents) * share)
    train, test = documents[:cut], documents[cut:]
    tested = Counter(document.author for document in test)
    active = Counter(document.author for document in train).most_common()
    chosen = set([name for name, total in active if total >= 20 and tested[name] >= 5][:candidates])
    return (
        [document for document in train if document.author in chosen],
        thinned([document for document in test if document.author in chosen], MAX_TESTS),
        thinned([document for document in test if document.author not in chosen], MAX_TESTS),
    )


def evened(documents, authors):
    """Give the most active authors as many messages each, undated, and test on each one's last."""
    active = Counter(document.author for document in documents).most_common(authors)
    train, test, size = [], [], active[-1][1]
    for name, _ in active:
        own = [Document(item.text, name) for item in documents if item.author == name][-size:]
        train += own[: size * 4 // 5]
        test += own[size * 4 // 5 :]
    return train, test


def read_authors(corpora, name):
    """Return each author's works from a file in authors/, as undated documents.

    The most active come first. A message is a work of its own.
    """
    works = {}
    with gzip.open(Path(corpora, "authors", f"{name}.jsonl.gz")) as file:
        for number, row in enumerate(map(json.loads, file)):
            pieces = works.setdefault(row["author"], {}).setdefault(row.get("work", number), [])
            pieces.append(Document(row["text"], row["author"]))
    return sorted((list(own.values()) for own in works.values()), key=len, reverse=True)


def split_authors(authors):
    """Return each author's training works and test works.

    Of messages, that is the last fifth by the ten most active. Of longer works, the last third.
    """
    if all(len(work) == 1 for own in authors for work in own):
        return [(own[: len(own) * 4 // 5], own[len(own) * 4 // 5 :]) for own in authors[:10]]
    return [(own[: -max(1, len(own) // 3)], own[-max(1, len(own) // 3) :]) for own in authors]


def flattened(pairs):
    """Return everyone's training documents, and everyone's test documents."""
    return [
        [item for own in side for work in own for item in work] for side in zip(*pairs, strict=True)
    ]
