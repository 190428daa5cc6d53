"""Attribution's accuracy, honesty and cost, beside a TF-IDF SVM.

Usage: python -m benchmarks.attribution CORPORA [TABLE]...

The tables are accuracy, files, balanced, honesty, drift, strangers, texts, methods and cost.

CORPORA holds chat/*.jsonl.gz, oldest message first, authors/*.jsonl.gz, enron10.jsonl.gz and
federalist.jsonl.gz. Times are of the processor.
"""

import gc
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import mean, median
from time import process_time

import numpy as np
import psutil
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from benchmarks.problems import garbled, joined
from benchmarks.rooms import (
    FITTING_MESSAGES,
    FITTING_WORKS,
    evened,
    fitting_rooms,
    flattened,
    read_authors,
    read_rooms,
    split,
    split_authors,
)
from corpus_engine import AuthorModel, Document, read_paths
from corpus_engine.authors import holdout
from corpus_engine.authors.evaluation import calibration_error
from corpus_engine.authors.holdout import thinned
from corpus_engine.authors.results import METHODS
from corpus_engine.authors.scoring import softmax
from corpus_engine.warmup import warm_up


def character_grams(text):
    """scikit-learn's own analyzer squeezes runs of spaces, which costs it 3 points on Ubuntu."""
    marked = f"\x02{text}\x03"
    return [marked[at : at + n] for n in range(1, 6) for at in range(len(marked) - n + 1)]


def trained_svm(train):
    shared = {"sublinear_tf": True, "min_df": 2, "lowercase": False}
    characters = TfidfVectorizer(analyzer=character_grams, **shared)
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", **shared)
    svm = make_pipeline(make_union(characters, words), LinearSVC(C=1, random_state=0))
    return svm.fit([document.text for document in train], [document.author for document in train])


def svm_accuracy(train, test):
    return trained_svm(train).score([item.text for item in test], [item.author for item in test])


def held_out(train, test):
    """Nothing is left out: an undated "thanks" in the test is not the one that was learned."""
    return AuthorModel(train).evaluate(test, leave_out=False)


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
                known[authors] = held_out(train, test).accuracy, svm_accuracy(train, test)
            figures += [authors, *known[authors]]
        return figures

    header("Room", "Up to 10", "Smarg", "SVM", "Up to 50", "Smarg", "SVM")
    by_room(read_rooms(corpora), measure)


def files(corpora):
    """A star marks the files whose training parts were fitted on."""
    header("File", "Authors", "Tests", "Smarg", "SVM", "Calibration error", "Nobody here")
    for path in sorted(Path(corpora, "authors").glob("*.jsonl.gz")):
        name = path.name.split(".")[0]
        train, test = flattened(pairs := split_authors(read_authors(corpora, name)))
        result = held_out(train, test)
        name += "*" * (name in (FITTING_MESSAGES, FITTING_WORKS))
        figures = result.accuracy, svm_accuracy(train, test), result.ece
        row(name, len(pairs), f"{len(test):,}", *figures, result.verdicts["nobody here"])


def balanced(corpora):
    """With every author equally active, priors are no help, and the lead is from style alone."""
    rooms, figures = read_rooms(corpora), []
    header("Unseen room, evened out", "Authors", "Messages each", "Smarg", "SVM")
    for name in sorted(rooms.keys() - set(fitting_rooms(rooms))):
        for authors in (5, 10):
            train, test = evened(rooms[name], authors)
            if len(train) >= 1500:
                figures.append((held_out(train, test).accuracy, svm_accuracy(train, test)))
                row(name, authors, (len(train) + len(test)) // authors, *figures[-1])
    row("Mean", "", "", *map(mean, zip(*figures, strict=True)))


def honesty(corpora):
    def measure(documents):
        train, test, _ = split(documents, 10)
        model = AuthorModel(train)
        result = model.evaluate(test)
        best = [(model.rank(item.text, leave_out=False).ranking[0], item) for item in test]
        pools.append([(guess.probability, guess.author == item.author) for guess, item in best])
        # What chance alone would give on so few tests, if the probabilities were exactly right.
        confidence = np.array(pools[-1])[:, 0]
        draws = random.random((50, len(test))) < confidence
        floor = mean(calibration_error(confidence, right) for right in draws)
        learned = [model.evaluate(thinned(train, 300), leave_out=out) for out in (False, True)]
        sure = result.verdicts["sure"], result.sure_accuracy, result.verdicts["can't tell"]
        return f"{len(test):,}", result.ece, floor, *sure, *(some.accuracy for some in learned)

    pools, random = [], np.random.default_rng(0)
    columns = ("Tests", "Calibration error", "By chance", "Sure", "Right when sure", "Can't tell")
    header("Room", *columns, "Learned", "Left out")
    by_room(read_rooms(corpora), measure)
    print()
    for label, some in (("the unseen rooms'", pools[1::2]), ("all rooms'", pools)):
        print(f"Calibration error over {label} tests: {calibration_error(*np.vstack(some).T):.1%}")


def drift(corpora):
    """How much of the calibration error comes from testing months after the last message."""

    def guesses(train, test, learning):
        model, found = AuthorModel(train), []
        for item in test:
            best = model.rank(item.text, leave_out=False).ranking[0]
            found.append((best.probability, best.author == item.author))
            model.learn([item] * learning)
        return np.array(found).T

    def foreseen(train, test):
        """Return the error once the scores are shifted to the authors' shares of the test."""
        model = AuthorModel(train)
        names, truths = np.unique([d.author for d in test], return_inverse=True)
        rankings = (model.rank(item.text, leave_out=False).ranking for item in test)
        by_name = ({c.author: c.score for c in ranking} for ranking in rankings)
        scores = np.array([[found[name] for name in names] for found in by_name])
        for _ in range(60):
            scores += np.log(np.bincount(truths) / softmax(scores).sum(axis=0))
        return calibration_error(softmax(scores).max(axis=1), scores.argmax(axis=1) == truths)

    def measure(documents):
        train, test, _ = split(documents, 10)
        before, after = (Counter(item.author for item in part) for part in (train, test))
        moved = sum(abs(before[name] / len(train) - after[name] / len(test)) for name in before) / 2
        figures = [round((test[-1].time - train[-1].time) / 86400), moved]
        for learning in (False, True):
            confidence, right = guesses(train, test, learning)
            figures += [confidence.mean(), right.mean(), calibration_error(confidence, right)]
        return [*figures, foreseen(train, test)]

    columns = ("Confidence", "Right", "Calibration error")
    header(
        "Room",
        "Days",
        "Shift",
        *columns,
        *(f"{name}, learning" for name in columns),
        "Error, shares known",
    )
    by_room(read_rooms(corpora), measure)


def strangers(corpora):
    def measure(documents):
        train, test, others = split(documents, 10)
        model, runs = AuthorModel(train), (joined(some, Random(0)) for some in (test, others))
        random = Random(0)
        kinds = (test, others, *runs, *outside, [garbled(item, random) for item in test])
        return [model.evaluate(thinned(some, 1000)).verdicts["nobody here"] for some in kinds]

    names = ("enron10.jsonl.gz", "udhr/fin.txt", "udhr/cmn_hans.txt")
    mail, *foreign = (read_paths([Path(corpora, name)])[0].documents for name in names)
    outside = mail, [Document(item.text, "nobody") for some in foreign for item in some]
    columns = ("A member's message", "A stranger's", "A member's run", "A stranger's")
    header("“Nobody here” for", *columns, "An e-mail", "Finnish or Chinese", "Random letters")
    by_room(read_rooms(corpora), measure)


def texts(corpora):
    train, test = holdout.split(read_paths([Path(corpora, "enron10.jsonl.gz")])[0].documents)
    header("Texts", "Smarg", "SVM", "Calibration error")
    result = held_out(train, test)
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
    start = process_time()
    return work(*arguments), process_time() - start


def quickest(work, train):
    return min((timed(work, train) for _ in range(3)), key=lambda run: run[1])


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
        "fcc_gamedev, 6": split(rooms["fcc_gamedev"], 10),
        "fcc_wiki, 10": split(rooms["fcc_wiki"], 10),
        "ubuntu, 10": split(rooms["ubuntu"], 10),
        "ubuntu, 50": split(rooms["ubuntu"], 50),
        "three rooms as one, 30": [a + b + c for a, b, c in zip(*large, strict=True)],
    }
    header("Room, candidates", "Messages", "Training", "SVM", "Query", "SVM", "Learn one and ask")
    for name, (train, test, _) in cases.items():
        (model, ours), (svm, theirs) = (quickest(work, train) for work in (ready, trained_svm))
        asked = [document.text for document in thinned(test, 1000)]
        query = mean(timed(model.rank, text)[1] for text in asked)
        predict = mean(timed(svm.predict, [text])[1] for text in asked)
        fresh = median(timed(live, document)[1] for document in test[:100])
        training = f"{ours:.2f} s", f"{theirs:.2f} s ({theirs / ours:.0f}x)"
        asking = f"{query * 1e3:.2f} ms", f"{predict * 1e3:.2f} ms ({predict / query:.1f}x)"
        row(name, f"{len(train):,}", *training, *asking, f"{fresh * 1e3:.1f} ms")
    articles(corpora)
    header("25,000 messages", "Authors", "Growth of the process", "`nbytes`")
    mixed = [item for documents in rooms.values() for item in documents[:2100] if item.author]
    for name, documents in (("ubuntu's newest", newest), ("from every room", mixed[:25_000])):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            sizes = process.submit(memory, documents).result()
        authors = len({document.author for document in documents})
        row(name, f"{authors:,}", *(f"{size / 1e6:.0f} MB" for size in sizes))


def articles(corpora):
    """Pieces of 3,000 characters among 50 authors, each of whom is one or two novels."""
    works = [work for own in read_authors(corpora, FITTING_WORKS) for work in own]
    train = [
        Document(d.text, str(n * 50 // len(works)))
        for n, work in enumerate(works)
        for d in work[4:]
    ]
    asked = [item.text[:3000] for work in works for item in work[:4]]
    model = AuthorModel(train)
    first, *rest = (timed(model.rank, text)[1] for text in asked)
    header("Articles", "First query, with the fit", "Query")
    row(f"{len(train):,}", f"{first:.1f} s", f"{mean(rest) * 1e3:.1f} ms")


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
    for table in (accuracy, files, balanced, honesty, drift, strangers, texts, methods, cost):
        if table.__name__ in wanted or not wanted:
            table(corpora)


if __name__ == "__main__":
    main(*sys.argv[1:])
