"""Every method on the same held-out documents."""

from collections import Counter
from collections.abc import Iterable

from corpus_engine.authors import holdout
from corpus_engine.authors.model import AuthorModel
from corpus_engine.authors.results import (
    METHODS,
    AuthorComparison,
    Method,
    MethodScore,
    check_method,
)
from corpus_engine.document import Document
from corpus_engine.errors import EngineError, TooFewAuthorsError, TooLittleTextError
from corpus_engine.progress import Meter

MAX_AUTHORS = 50

_TRAIN_DOCUMENTS, _TRAIN_CHARACTERS = 40_000, 4_000_000
_TEST_DOCUMENTS, _TEST_CHARACTERS = 2000, 400_000


def compare_methods(
    documents: Iterable[Document],
    *,
    authors: int = 10,
    method: Method = "style",
    meter: Meter | None = None,
) -> AuthorComparison:
    """Compare the methods on the most active authors. The confusion matrix is `method`'s."""
    if not 2 <= authors <= MAX_AUTHORS:
        raise EngineError(f"Compare 2 to {MAX_AUTHORS} authors.")
    check_method(method)
    meter = meter or Meter()
    signed = [document for document in documents if document.author]
    if len(everyone := {document.author or "" for document in signed}) < 2:
        raise TooFewAuthorsError(list(everyone))
    train, test = holdout.split(signed)
    tested = {document.author or "" for document in test}
    active = Counter(document.author or "" for document in train)
    names = sorted(tested & active.keys(), key=lambda name: (-active[name], name))[:authors]
    if len(names) < 2:
        raise TooLittleTextError(
            "Comparing takes two authors who each wrote in both the held-out fifth and the rest. "
            "Add more text by each."
        )
    train, test = ([item for item in part if item.author in names] for part in (train, test))
    available = len(train) + len(test)
    train = holdout.sample(train, _TRAIN_DOCUMENTS, _TRAIN_CHARACTERS)
    test = holdout.sample(test, _TEST_DOCUMENTS, _TEST_CHARACTERS)
    meter.start(len(METHODS))
    model = AuthorModel(train)
    results = {name: model.evaluate(test, name, leave_out=False) for name in meter.track(METHODS)}
    pairs = Counter(zip((item.author for item in test), results[method].predictions, strict=True))
    scores = [MethodScore(name, r.accuracy, r.macro_f1, r.top3) for name, r in results.items()]
    return AuthorComparison(
        scores=sorted(scores, key=lambda score: -score.accuracy),
        most_active=results[method].most_active,
        authors=names,
        all_authors=len(everyone),
        confusion=[[pairs[truth, guess] for guess in names] for truth in names],
        confusion_method=method,
        trained=len(train),
        tested=len(test),
        partial=len(train) + len(test) < available,
    )
