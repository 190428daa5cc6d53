"""The language model, as its users see it."""

import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike

import numpy as np

from corpus_engine.arguments import typed
from corpus_engine.arrays import Longs
from corpus_engine.atomic import replacing
from corpus_engine.document import Texts, listed, plain
from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.heap import trim_heap_after
from corpus_engine.ngrams import snapshot
from corpus_engine.ngrams.batch import DOCUMENTS_AT_ONCE, Batch
from corpus_engine.ngrams.evaluation import score, score_each, score_held_out
from corpus_engine.ngrams.generate.babble import BabbleRequest
from corpus_engine.ngrams.generate.content_filter import ContentFilter, Forbidden
from corpus_engine.ngrams.generate.natural.fluency import ClassModel
from corpus_engine.ngrams.generate.natural.topics import keyword, subjects
from corpus_engine.ngrams.generate.reply import ReplyRequest
from corpus_engine.ngrams.saving import MessageDetails, sources_in, sources_of
from corpus_engine.ngrams.smoothing.scoring import TextScores, summarise
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import (
    DEFAULT_ORDER,
    KNESER_NEY,
    UNSMOOTHED,
    Estimator,
    Style,
    Tokenization,
    TokenKind,
    seed_or_any,
)
from corpus_engine.readers.inputs import as_path, load_saved
from corpus_engine.readers.saved_model import SavedModel, write
from corpus_engine.results import Babble, Perplexity, Summary
from corpus_engine.text.stream import TokenStream
from corpus_engine.text.tokenizer import encode_as
from corpus_engine.wording import method


class Model:
    """An n-gram model that can forget exactly. Threads may share one.

    `order` is the default for queries. Any lower one is free, and a higher one counts again.
    """

    def __init__(
        self, order: int = DEFAULT_ORDER, tokens: TokenKind | Tokenization = "chat"
    ) -> None:
        self.tokenization = tokens if isinstance(tokens, Tokenization) else Tokenization(tokens)
        self.order = self.tokenization.check_order(order)
        self._lock = threading.RLock()
        self._state = ModelState(order, self.tokenization.kind)
        self._next_id = 0
        self._details = MessageDetails()

    @classmethod
    @typed
    def from_bytes(cls, data: bytes) -> "Model":
        """Restore what `to_bytes` saved."""
        header, batch = snapshot.load(data)
        model = cls(header.order, header.tokenization)
        model._state.add(batch)
        model._next_id = header.next_id
        return model

    def to_bytes(self) -> bytes:
        """Return a snapshot, which holds nothing of what was forgotten."""
        with self._lock:
            header = snapshot.Header(self.order, self.tokenization, self._next_id)
            return snapshot.dump(header, self._state.corpus)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        """Open what `save` or `smarg train` wrote, in this release or an earlier one."""
        return cls.from_saved(load_saved(as_path(path)))

    @classmethod
    def from_saved(cls, saved: SavedModel, order: int | None = None) -> "Model":
        model = cls(order or saved.order, saved.tokenization)
        try:
            model._state.add(snapshot.load(saved.snapshot)[1])
        except snapshot.SnapshotError:  # such as another release's, whose tokens may differ
            for reading, ids in sources_in(saved):
                model.add(model.tokenize(reading.documents), reading.name, np.array(ids, np.int64))
        model._next_id, model._details = saved.next_id, MessageDetails(saved.details())
        return model

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file that every later release opens. It holds the text that is not forgotten."""
        with replacing(as_path(path)) as file, self._lock:
            sources = sources_of(self._state.corpus, self.tokenization.kind, self._details)
            write(file, self.order, self.tokenization, self._next_id, self.to_bytes(), sources)

    @property
    def nbytes(self) -> int:
        """Roughly how much memory the model holds."""
        return self._state.nbytes + self._details.nbytes

    @property
    def token_count(self) -> int:
        """How many tokens are held, counting the markers at each end of a sentence."""
        return self._state.corpus.live_size

    def summary(self) -> Summary:
        with self._lock:
            return self._state.corpus.summary()

    def sources(self) -> dict[str, int]:
        """Return the number of documents from each source."""
        with self._lock:
            return self._state.corpus.documents_by("source")

    @typed
    def learn(self, documents: Texts, source: str = "") -> range:
        """Learn a text, or several, and return the IDs by which they can be forgotten."""
        tokenized = self.tokenize(documents := listed(documents))
        with self._lock:
            ids = range(self._next_id, self._next_id + sum(len(batch.rows) for batch in tokenized))
            self.add(tokenized, source, np.arange(ids.start, ids.stop))
            self._details.add(ids, documents)
        nbytes = sum(batch.stream.tokens.nbytes for batch in tokenized)
        del tokenized
        trim_heap_after(nbytes)
        return ids

    def tokenize(self, documents: Texts) -> list[Batch]:
        """The slow first half of `learn`. It changes nothing, so it takes no lock."""
        several = listed(documents)
        starts = range(0, len(several), DOCUMENTS_AT_ONCE)
        parts = (several[start : start + DOCUMENTS_AT_ONCE] for start in starts)
        return [Batch.of(some, encode_as(plain(some), self.tokenization)) for some in parts]

    def add(self, tokenized: list[Batch], source: str, ids: Longs) -> None:
        """The second half of `learn`, for a caller that chooses the IDs."""
        with self._lock:
            self._next_id = max(self._next_id, int(ids.max(initial=-1)) + 1)
            self._state.corpus.reserve(tokenized)
            for batch in tokenized:
                self._state.add(batch.labelled(source, ids[: len(batch.rows)]))
                ids = ids[len(batch.rows) :]

    def last_id(self, source: str) -> int:
        """Return the highest ID that is held from a source, or -1."""
        with self._lock:
            return self._state.corpus.last_id(source)

    @typed
    def forget(self, ids: Iterable[int]) -> int:
        """Unlearn documents by ID, as if they had never been learned. Return how many went."""
        with self._lock:
            return self._forget(self._state.corpus.rows_with_ids(np.fromiter(ids, np.int64)))

    def forget_source(self, source: str) -> int:
        """Unlearn everything from one source. Return how many documents went."""
        with self._lock:
            return self._forget(self._state.corpus.rows_named("source", source))

    @typed
    def babble(
        self,
        prompt: str = "",
        *,
        about: str | None = None,
        like: str | None = None,
        words: int | None = None,
        order: int | None = None,
        chaos: float | None = None,
        style: Style | None = None,
        estimator: Estimator = UNSMOOTHED,
        seed: int | None = None,
        forbidden: Forbidden | None = None,
        safe: bool = False,
        avoid: Collection[str] = (),
        wait: bool = True,
    ) -> Babble:
        """Generate a sentence, or exactly `words` words after the prompt.

        It never returns a text for which `forbidden` is true. `safe` keeps pings, links and
        invites out of the textbook style, as they always are out of the others. It returns a text
        in `avoid` only if there is no other. Unless it may `wait`, it does without word classes
        that are slow to make, until `prepare` has made them.
        """
        style = style or ("natural" if estimator.smoothing == "none" else "textbook")
        request = BabbleRequest(
            tokenization=self.tokenization,
            prompt=prompt,
            about=(about or "").strip(),
            like=like,
            words=words,
            order=self.resolve(order),
            chaos=chaos,
            style=style,
            estimator=estimator,
            seed=seed_or_any(seed),
            content_filter=ContentFilter(safe or style != "textbook", forbidden),
            wait=wait,
        )
        with self.open() as state:
            return request.answer_unlike(state, avoid)

    @typed
    def reply(
        self,
        text: str,
        *,
        earlier: str = "",
        about: str | None = None,
        like: str | None = None,
        order: int | None = None,
        chaos: float | None = None,
        seed: int | None = None,
        forbidden: Forbidden | None = None,
        wait: bool = True,
    ) -> Babble:
        """Answer a message as the channel would: by custom, or with a babble on its subject.

        `earlier` is the babble that the message answers, and `about` was its subject, which is kept
        unless the message brings a clearer one. The other options are as in `babble`.
        """
        request = BabbleRequest(
            tokenization=self.tokenization,
            order=self.resolve(order),
            seed=seed_or_any(seed),
            content_filter=ContentFilter(True, forbidden),
            about=about or "",
            like=like,
            chaos=chaos,
            wait=wait,
        )
        with self.open() as state:
            return ReplyRequest(request, text, earlier).answer(state)

    def prepare(self) -> None:
        """Make the word classes that babble uses. Other threads can use the model meanwhile."""
        with self._lock:
            if ClassModel in (derived := self._state.derived()):
                return
            sample = self._state.sample()
        # If text is forgotten meanwhile, the model drops this cache and never sees the result.
        derived.get(ClassModel, lambda: ClassModel(sample))

    @typed
    def keyword(self, text: str, *, forbidden: Forbidden | None = None) -> str | None:
        """Return a text's known word that is most like a subject, to babble `about`, if any."""
        with self._lock:
            content_filter = ContentFilter(True, forbidden)
            return keyword(subjects(self._state, self.tokenization, text, content_filter))

    @typed
    def perplexity(
        self, text: Texts, *, order: int | None = None, estimator: Estimator = KNESER_NEY
    ) -> Perplexity:
        """Score a text, or several together."""
        order, stream = self.resolve(order), self.encode_query(text)
        with self.open() as state:
            tokens = state.corpus.vocabulary.translate(stream, add=False)
            scores = score(state, tokens, order, estimator)
        how = method(order, self.tokenization, estimator)
        return summarise(stream, scores, order, how, held_out=False)

    @typed
    def score_each(
        self, texts: Texts, *, order: int | None = None, estimator: Estimator = KNESER_NEY
    ) -> TextScores:
        """Score each text as `perplexity` would score it alone."""
        if estimator.smoothing == "mixture":
            raise EngineError(
                "The mixture's caches carry over from one text to the next. "
                "Call perplexity on each, or choose another smoothing."
            )
        order, several = self.resolve(order), listed(texts)
        with self.open() as state:
            return score_each(state, several, self.tokenization, order, estimator)

    @typed
    def held_out_perplexity(
        self, *, order: int | None = None, estimator: Estimator = KNESER_NEY
    ) -> Perplexity:
        """Score the last 20% of each source, with the counts of the other 80%."""
        order = self.resolve(order)
        with self.open() as state:
            test, scores = score_held_out(state, order, estimator)
        how = method(order, self.tokenization, estimator)
        return summarise(test, scores, order, how, held_out=True)

    # The rest is for the engine's experiments.

    @contextmanager
    def open(self) -> Iterator[ModelState]:
        """Hold the lock for one query, and yield the model's state. It must have some text."""
        with self._lock:
            if not self._state.corpus.live_size:
                raise TooLittleTextError("Nothing has been learned yet. Train on some text first.")
            yield self._state

    def resolve(self, order: int | None) -> int:
        """Return a query's order, checked, or the model's own if it gives none."""
        return self.order if order is None else self.tokenization.check_order(order)

    def encode(self, texts: Texts) -> TokenStream:
        return encode_as(plain(listed(texts)), self.tokenization)

    def encode_query(self, texts: Texts) -> TokenStream:
        if not len((stream := self.encode(texts)).tokens):
            raise EngineError("There is nothing to score. Give a text with at least one word.")
        return stream

    def _forget(self, rows: Longs) -> int:
        self._state.remove(rows)
        self._details.forget(len(rows), self._state.corpus)
        return len(rows)
