"""Attribution that learns and forgets one document at a time."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial

from corpus_engine.arguments import typed
from corpus_engine.authors import holdout
from corpus_engine.authors.baselines import WordCounts
from corpus_engine.authors.evaluation import Guess, evaluate
from corpus_engine.authors.long.calibration import LazyLongModel, LongModel
from corpus_engine.authors.ranking import Ranking, rank_by_style, rank_by_words
from corpus_engine.authors.results import Attribution, Evaluation, Method, Record, check_method
from corpus_engine.authors.scoring import needs_layer
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.store import PassageStore
from corpus_engine.document import Document
from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.names import is_visible
from corpus_engine.progress import Meter

_RECORD_TESTS, _RECORD_CHARACTERS, _FEWEST_TESTS = 400, 100_000, 5
_FOLDS = 10


class AuthorModel:
    """Ranks the authors of the documents it has learned. Threads may share one.

    Every answer depends only on the documents held, not on how it came to hold them.
    """

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._lock = threading.Lock()
        self._store = PassageStore()
        # These are made when first needed. A change drops the first two, and updates the counts.
        self._long: LazyLongModel | None = None
        self._stats: AuthorStats | None = None
        self._words: WordCounts | None = None
        self.learn(documents)

    @property
    def nbytes(self) -> int:
        """Roughly how much memory the model holds, with its documents."""
        parts = (self._store, self._long, self._stats, self._words)
        return sum(part.nbytes for part in parts if part)

    def documents(self) -> list[Document]:
        with self._lock:
            return self._store.held()

    @typed
    def learn(self, documents: Iterable[Document]) -> None:
        """Learn the documents that have an author."""
        if signed := [document for document in documents if document.author]:
            with self._lock:
                self._store.add(signed)
                self._changed(signed, +1)

    @typed
    def forget(self, documents: Iterable[Document]) -> None:
        """Unlearn documents, as if they had never been learned."""
        if signed := [document for document in documents if document.author]:
            with self._lock:
                self._store.remove(signed)
                self._changed(signed, -1)
                if self._store.is_mostly_gaps:
                    held, self._store, self._words = self._store.held(), PassageStore(), None
                    self._store.add(held)

    @typed
    def rank(
        self,
        text: str,
        method: Method = "style",
        *,
        id: str | None = None,
        candidates: Collection[str] | None = None,
        leave_out: bool = True,
    ) -> Attribution:
        """Rank the most active authors, or these candidates, as the writer of a text.

        A learned document, found by `id` or else by its exact text, is left out first, unless
        that would leave nobody to choose between. So is a text that was learned as paragraphs.
        A candidate with no documents is not ranked.
        """
        if not is_visible(text):
            raise EngineError("There is nothing to attribute. Give a text with at least one word.")
        fitted = None
        if needs_layer(text, method):
            fitted = self._fitted(lambda: self._store.find(text, id) if leave_out else [])
        with self._lock:
            own = self._store.find(text, id)
            found, left_out = self._rank(text, method, own if leave_out else [], fitted, candidates)
            # Recognising the very text is no reason to be sure.
            recognised = own and leave_out and not left_out
            verdict = "can't tell" if recognised and found.verdict else found.verdict
            counted = found.stats.documents
            return Attribution(
                found.candidates(), counted, method, verdict, *found.explain(), bool(own), left_out
            )

    @typed
    def evaluate(
        self,
        documents: Iterable[Document],
        method: Method = "style",
        *,
        leave_out: bool = True,
        meter: Meter | None = None,
    ) -> Evaluation:
        """Attribute documents whose authors are known, leaving out any that was itself learned.

        Refitting the layer for each long one would be slow, so it leaves out a tenth at a time.
        """
        tests, guesses, meter = list(documents), {}, meter or Meter()
        truths = [document.author for document in tests if document.author]
        if not tests or len(truths) < len(tests):
            raise EngineError("Every test document needs an `author` to check the guess against.")
        meter.start(len(tests))

        def own(*some: int) -> list[int]:
            return [n for at in some if leave_out for n in self._store.copy_of(tests[at])]

        for fold in range(_FOLDS):
            places = range(fold, len(tests), _FOLDS)
            long = {at for at in places if needs_layer(tests[at].text, method)}
            fitted = self._fitted(partial(own, *long)) if long else None
            for at in meter.track(places):
                with self._lock:
                    found, left_out = self._rank(
                        tests[at].text, method, own(at), fitted if at in long else None
                    )
                best = found.candidates(3)
                names = [candidate.author for candidate in best]
                guesses[at] = Guess(names, best[0].probability, found.verdict, left_out)
        return evaluate([guesses[at] for at in range(len(tests))], truths, method)

    def held_out_accuracy(self) -> Record | None:
        """Test on a held-out fifth of the documents, or return None if there are too few.

        It builds a model of its own and asks it up to 400 times. This one stays free meanwhile.
        """
        train, test = holdout.split(self.documents())
        authors = Counter(document.author for document in train)
        test = [document for document in test if document.author in authors]
        test = holdout.sample(test, _RECORD_TESTS, _RECORD_CHARACTERS)
        if len(authors) < 2 or len(test) < _FEWEST_TESTS:
            return None
        result = AuthorModel(train).evaluate(test, leave_out=False)
        return Record(result.accuracy, result.most_active, len(test), len(authors))

    def _changed(self, documents: list[Document], sign: int) -> None:
        self._long = self._stats = None
        if self._words:
            self._words.update(documents, sign)

    def _current_stats(self) -> AuthorStats:
        self._stats = self._stats or AuthorStats(self._store)
        return self._stats

    def _fitted(self, find_own: Callable[[], list[int]]) -> LongModel:
        """Return the long model, fitted without some documents unless they are all that there is.

        The lock is free during the fit. A change meanwhile only leaves this one answer behind.
        """
        with self._lock:
            if (own := find_own()) and (others := self._store.held(without=own)):
                lazy = LazyLongModel(others)
            else:
                self._current_stats()  # Raises an error if there is nobody to choose between.
                lazy = self._long = self._long or LazyLongModel(self._store.held())
        return lazy.get()

    def _rank(
        self,
        text: str,
        method: Method,
        own: Sequence[int],
        fitted: LongModel | None,
        wanted: Collection[str] | None = None,
    ) -> tuple[Ranking, bool]:
        """Rank a text without its own documents if that can be done, and say whether it was."""
        check_method(method)
        if own:
            with suppress(TooLittleTextError):
                stats = AuthorStats(self._store, own, wanted or ())
                return self._score(text, method, stats, own, fitted, wanted), True
        stats = self._current_stats()
        if wanted and not set(wanted) <= set(stats.names):
            stats = AuthorStats(self._store, (), wanted)
        return self._score(text, method, stats, (), fitted, wanted), False

    def _score(
        self,
        text: str,
        method: Method,
        stats: AuthorStats,
        without: Sequence[int],
        fitted: LongModel | None,
        wanted: Collection[str] | None,
    ) -> Ranking:
        columns = stats.columns(wanted)
        if method == "style":
            return rank_by_style(text, stats, columns, fitted)
        if not self._words:
            self._words = WordCounts()
            self._words.update(self._store.held(), +1)
        with self._words.without([self._store.documents[number] for number in without]):
            return rank_by_words(text, stats, columns, self._words, method)
