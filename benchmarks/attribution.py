"""Attribution's accuracy, honesty and cost, beside a TF-IDF SVM.

Usage: python -m benchmarks.attribution CORPORA [accuracy|honesty|texts|methods|cost]...

CORPORA holds chat/*.jsonl.gz, oldest message first, enron10.jsonl.gz and federalist.jsonl.gz.
"""

import gc
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median
from time import perf_counter

import numpy as np
import psutil
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from benchmarks.rooms import fitting_rooms, read_rooms, split
from corpus_engine import AuthorModel, read_paths
from corpus_engine.authors import holdout
from corpus_engine.authors.evaluation import calibration_error
from corpus_engine.authors.results import METHODS
from corpus_engine.authors.scoring import thinned
from corpus_engine.warmup import warm_up


def trained_svm(train):
    shared = {"sublinear_tf": True, "min_df": 2, "lowercase": False}
    characters = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 5), preprocessor=lambda text: f"\x02{text}\x03", **shared
    )
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", **shared)
    svm = make_pipeline(make_union(characters, words), LinearSVC(C=1, random_state=0))
    return svm.fit([document.text for document in train], [document.author for document in train])


def svm_accuracy(train, test):
    return trained_svm(train).score([item.text for item in test], [item.author for item in test])


def row(*cells):
    print("|", *(f"{c:.1%} |" if isinstance(c, float) else f"{c} |" for c in cells), flush=True)


def header(*names):
    print()
    row(*names)
    print("|---" * len(names) + "|")


def by_room(rooms, measure):
    """Print a row for each room, and the means. A star marks the rooms that were fitted on."""
    fitted, rows = fitting_rooms(rooms), {}
    for name, documents in rooms.items():
        rows[name] = measure(documents)
        row(name + "*" * (name in fitted), *rows[name])
    unseen = [figures for name, figures in rows.items() if name not in fitted]
    for label, some in (("Mean of the unseen rooms", unseen), ("Mean of all", rows.values())):
        row(label, *(mean(c) if isinstance(c[0], float) else "" for c in zip(*some, strict=True)))


def accuracy(corpora):
    def measure(documents):
        figures, known = [], {}
        for candidates in (10, 50):
            train, test, _ = split(documents, candidates)
            if (authors := len({document.author for document in train})) not in known:
                result = AuthorModel(train).evaluate(test)
                known[authors] = result.accuracy, svm_accuracy(train, test)
            figures += [authors, *known[authors]]
        return figures

    header("Room", "Up to 10", "Smarg", "SVM", "Up to 50", "Smarg", "SVM")
    by_room(read_rooms(corpora), measure)


def honesty(corpora):
    def measure(documents):
        train, test, others = split(documents, 10)
        model = AuthorModel(train)
        members, strangers = model.evaluate(test), model.evaluate(others)
        best = [(model.rank(item.text, leave_out=False).ranking[0], item) for item in test]
        pools.append([(guess.probability, guess.author == item.author) for guess, item in best])
        learned = (model.evaluate(thinned(train, 300), leave_out=out) for out in (False, True))
        return (
            members.ece,
            members.verdicts["sure"],
            members.sure_accuracy,
            members.verdicts["nobody here"],
            strangers.verdicts["nobody here"],
            strangers.verdicts["sure"],
            *(result.accuracy for result in learned),
        )

    pools, rooms = [], read_rooms(corpora)
    columns = ("Calibration error", "Sure", "Right when sure", "Member called nobody")
    header("Room", *columns, "Stranger called nobody", "Stranger named", "Learned", "Left out")
    by_room(rooms, measure)
    print()
    for label, some in (("the unseen rooms'", pools[1::2]), ("all rooms'", pools)):
        print(f"Calibration error over {label} tests: {calibration_error(*np.vstack(some).T):.1%}")


def texts(corpora):
    train, test = holdout.split(read_paths([Path(corpora, "enron10.jsonl.gz")])[0].documents)
    header("Texts", "Smarg", "SVM", "Calibration error")
    result = AuthorModel(train).evaluate(test)
    row("Enron", result.accuracy, svm_accuracy(train, test), result.ece)
    papers = read_paths([Path(corpora, "federalist.jsonl.gz")])[0].documents
    known = [paper for paper in papers if paper.author not in ("disputed", "joint")]
    disputed = [paper for paper in papers if paper.author == "disputed"]
    model, svm = AuthorModel(known), trained_svm(known)
    guesses = model.evaluate(disputed).predictions, list(svm.predict([p.text for p in disputed]))
    row("Disputed Federalist papers to Madison", *(g.count("madison") for g in guesses), "")
    result = model.evaluate(known)
    row("The other papers, each left out", result.accuracy, "", result.ece)


def methods(corpora):
    enron = holdout.split(read_paths([Path(corpora, "enron10.jsonl.gz")])[0].documents)
    splits = [enron, *(split(documents, 10)[:2] for documents in read_rooms(corpora).values())]
    tests = [(AuthorModel(train), test) for train, test in splits]
    header("Method", "Enron", "Mean of the rooms")
    for method in METHODS:
        first, *rest = (model.evaluate(test, method).accuracy for model, test in tests)
        row(f"`{method}`", first, mean(rest))


def timed(work, *arguments):
    start = perf_counter()
    return work(*arguments), perf_counter() - start


def cost(corpora):
    def ready(train):
        model = AuthorModel(train)
        model.rank("hello")
        return model

    def live(document):
        model.learn([document])
        model.rank("what was that?")

    warm_up()
    rooms = read_rooms(corpora)
    newest = rooms["ubuntu"][-25_000:]
    large = [split(rooms[name], 10) for name in ("fcc_campcounselors", "fcc_wiki", "ubuntu")]
    cases = {
        "fcc_wiki, 10": split(rooms["fcc_wiki"], 10),
        "ubuntu, 10": split(rooms["ubuntu"], 10),
        "ubuntu, 50": split(rooms["ubuntu"], 50),
        "three rooms as one, 30": [a + b + c for a, b, c in zip(*large, strict=True)],
    }
    header("Room, candidates", "Messages", "Training", "SVM", "Query", "SVM", "Learn one and ask")
    for name, (train, test, _) in cases.items():
        (model, ours), (svm, theirs) = timed(ready, train), timed(trained_svm, train)
        asked = [document.text for document in thinned(test, 300)]
        query = mean(timed(model.rank, text)[1] for text in asked)
        predict = mean(timed(svm.predict, [text])[1] for text in asked)
        fresh = median(timed(live, document)[1] for document in test[:100])
        training = f"{ours:.2f} s", f"{theirs:.2f} s ({theirs / ours:.0f}x)"
        asking = f"{query * 1e3:.2f} ms", f"{predict * 1e3:.2f} ms ({predict / query:.1f}x)"
        row(name, f"{len(train):,}", *training, *asking, f"{fresh * 1e3:.1f} ms")
    header("25,000 messages", "Authors", "Growth of the process", "`nbytes`")
    mixed = [item for documents in rooms.values() for item in documents[:2100] if item.author]
    for name, documents in (("ubuntu's newest", newest), ("from every room", mixed[:25_000])):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            sizes = process.submit(memory, documents).result()
        authors = len({document.author for document in documents})
        row(name, f"{authors:,}", *(f"{size / 1e6:.0f} MB" for size in sizes))


def memory(documents):
    """In a process of its own, so that no memory freed earlier is reused."""
    warm_up()
    gc.collect()
    before = psutil.Process().memory_info().rss
    model = AuthorModel(documents)
    for document in documents[:100]:
        model.rank(document.text + "!")
    return psutil.Process().memory_info().rss - before, model.nbytes


def main(corpora, *wanted):
    for table in (accuracy, honesty, texts, methods, cost):
        if table.__name__ in wanted or not wanted:
            table(corpora)


if __name__ == "__main__":
    main(*sys.argv[1:])
