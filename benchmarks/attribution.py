"""Top-1 attribution accuracy beside a TF-IDF SVM.

Usage: python -m benchmarks.attribution CORPORA [CANDIDATES]

CORPORA holds chat/*.jsonl.gz, oldest message first. The first 80% of each room trains.
"""

import sys
from collections import Counter
from pathlib import Path
from statistics import mean

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from corpus_engine import AuthorModel, read_paths

MAX_TESTS = 5000


def split(documents, candidates):
    """Keep the most active authors with at least 20 training and 5 test messages."""
    cut = len(documents) * 4 // 5
    train, test = documents[:cut], documents[cut:]
    tested = Counter(document.author for document in test)
    active = Counter(document.author for document in train).most_common()
    chosen = set([name for name, total in active if total >= 20 and tested[name] >= 5][:candidates])
    test = [document for document in test if document.author in chosen]
    kept = min(len(test), MAX_TESTS)
    thinned = [test[index * len(test) // kept] for index in range(kept)]
    return [document for document in train if document.author in chosen], thinned


def svm_accuracy(train, test):
    shared = {"sublinear_tf": True, "min_df": 2, "lowercase": False}
    characters = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 5), preprocessor=lambda text: f"\x02{text}\x03", **shared
    )
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", **shared)
    svm = make_pipeline(make_union(characters, words), LinearSVC(C=1))
    svm.fit([document.text for document in train], [document.author for document in train])
    return svm.score([document.text for document in test], [document.author for document in test])


def main(corpora, candidates="10"):
    rows = []
    print("| Room | Smarg | SVM | Calibration error |\n|---|---|---|---|")
    for path in sorted(Path(corpora, "chat").glob("*.jsonl.gz")):
        train, test = split(read_paths([path])[0].documents, int(candidates))
        result = AuthorModel(train).evaluate(test)
        rows.append((result.accuracy, svm_accuracy(train, test), result.ece))
        print(f"| {path.name.split('.')[0]} |", *(f"{figure:.1%} |" for figure in rows[-1]))
    print("| Mean |", *(f"{mean(column):.1%} |" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
