"""The language model: a corpus, with counts and an index that follow it as it changes."""

import secrets
import threading
from collections.abc import Iterable
from random import Random

import numpy as np

from corpus_engine.arrays import Ids, Longs
from corpus_engine.document import Document, Texts, as_documents, batches
from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.names import find_name
from corpus_engine.ngrams import snapshot
from corpus_engine.ngrams.corpus import Batch, Corpus
from corpus_engine.ngrams.counts import Counts, next_sentence
from corpus_engine.ngrams.generation import Generator, Prompt
from corpus_engine.ngrams.occurrences import Occurrences
from corpus_engine.ngrams.scoring import Score, score
from corpus_engine.options import DEFAULT_ORDER, MAX_WORDS, TokenKind, check_order
from corpus_engine.results import Babble, Perplexity, Summary
from corpus_engine.text.stream import START, TokenStream
from corpus_engine.text.tokenizer import encode

_SEEDS = 1_000_000


class Model:
    """An n-gram model that can forget exactly. Threads may share one.

    Without `sentences`, a document is never split at its stops. Counts up to `order` are kept
    current. A query at a higher order counts again, from at most the newest `derived_tokens`
    tokens if that is set.
    """

    def __init__(
        self, order: int = DEFAULT_ORDER, tokens: TokenKind = "chat", *, sentences: bool = True
    ) -> None:
        self.order = check_order(order, tokens)
        self.token_kind = tokens
        self.sentences = sentences
        self.derived_tokens: int | None = None
        self._lock = threading.Lock()
        self._next_id = 0
        self._corpus = Corpus()
        # Each is built by the first query that needs it.
        self._counts: Counts | None = None
        self._derived: Counts | None = None
        self._occurrences: Occurrences | None = None

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        """Restore what `to_bytes` saved."""
        header, batch = snapshot.load(data)
        model = cls(header.order, header.token_kind, sentences=header.sentences)
        model._corpus.append(batch, 0)
        model._next_id = header.next_id
        return model

    def to_bytes(self) -> bytes:
        """Return a snapshot, which holds nothing of what was forgotten."""
        with self._lock:
            header = snapshot.Header(self.order, self.token_kind, self.sentences, self._next_id)
            batch = self._corpus.compacted()
        return snapshot.dump(header, batch)

    @property
    def nbytes(self) -> int:
        """Roughly how much memory the model holds."""
        parts = (self._corpus, self._counts, self._derived, self._occurrences)
        return sum(part.nbytes for part in parts if part is not None)

    def summary(self) -> Summary:
        with self._lock:
            return self._corpus.summary()

    def sources(self) -> dict[str, int]:
        """Return the number of documents from each source."""
        with self._lock:
            return self._corpus.tally("source")

    def learn(self, documents: Texts, source: str = "") -> range:
        """Learn a text, or several, and return the IDs by which they can be forgotten."""
        tokenized = [
            Batch.of(some, self._encode(some), source) for some in batches(as_documents(documents))
        ]
        with self._lock:
            first_id, start = self._next_id, self._corpus.size
            for batch in tokenized:
                self._corpus.append(batch, self._next_id)
                self._next_id += len(batch.rows)
            tokens = self._corpus.stream.tokens
            self._derived = None
            if self._counts:
                self._counts.update(tokens[start:], +1)
            if self._occurrences:
                self._occurrences.extend(tokens, start)
            return range(first_id, self._next_id)

    def forget(self, ids: Iterable[int]) -> int:
        """Unlearn documents by ID, as if they had never been learned. Return how many went."""
        with self._lock:
            return self._forget(self._corpus.rows_with_ids(np.fromiter(ids, np.int64)))

    def forget_source(self, source: str) -> int:
        """Unlearn everything from one source. Return how many documents went."""
        with self._lock:
            return self._forget(self._corpus.rows_named("source", source))

    def babble(
        self,
        prompt: str = "",
        *,
        words: int | None = None,
        order: int | None = None,
        like: str | None = None,
        seed: int | None = None,
    ) -> Babble:
        """Generate a sentence, or exactly `words` words after the prompt, maybe as one author."""
        order = self._order(order)
        if words is not None and not 1 <= words <= MAX_WORDS:
            raise EngineError(f"Cannot write {words} words. Choose from 1 to {MAX_WORDS:,}.")
        seed = secrets.randbelow(_SEEDS) if seed is None else seed
        with self._lock:
            self._require_text()
            if like is None:
                stream, occurrences = self._corpus.stream, self._index()
            else:
                if not (like and len(self._corpus.rows_named("author", like))):
                    like = find_name(like, self._corpus.authors(), "author")
                stream = self._corpus.stream.select(self._corpus.rows_named("author", like))
                if not len(stream.tokens):
                    raise TooLittleTextError(f"{like} has written no words. Try another author.")
                occurrences = Occurrences()
                occurrences.extend(stream.tokens, 0)
            generator = Generator(stream, occurrences, self.token_kind, order, Random(seed))
            draft = generator.write(self._prompt(prompt), words)
        return Babble(draft.text, draft.copied_run, order, self.token_kind, like, seed)

    def perplexity(self, text: Texts, *, order: int | None = None) -> Perplexity:
        """Score a text, or several together, by modified Kneser-Ney."""
        order = self._order(order)
        stream = self._encode(as_documents(text))
        if not len(stream.tokens):
            raise EngineError("There is nothing to score. Give a text with at least one word.")
        with self._lock:
            self._require_text()
            tokens = self._corpus.vocabulary.translate(stream, add=False)
            return self._result(score(self._counted(order), tokens, order), order, held_out=False)

    def held_out_perplexity(self, *, order: int | None = None) -> Perplexity:
        """Score the last 20% of each source, with the counts of the other 80%."""
        order = self._order(order)
        with self._lock:
            self._require_text()
            tokens = self._corpus.live_stream().tokens
            start = self._first_counted(tokens, order)
            held = self._corpus.held_out()[start:]
            if held.all() or not held.any():
                raise TooLittleTextError(
                    "There is too little text to hold out 20% of it. "
                    "Learn a source with at least two sentences, or give a text to score."
                )
            counts, test = self._counted(order), tokens[start:][held]
            with counts.without(test):
                return self._result(score(counts, test, order), order, held_out=True)

    def _forget(self, rows: Longs) -> int:
        positions = self._corpus.remove(rows)
        self._derived = None
        if 2 * self._corpus.live_size < self._corpus.size:
            # Mostly dead: starting again from what is left is quicker, and frees the memory.
            survivors = Corpus()
            survivors.append(self._corpus.compacted(), 0)
            self._corpus, self._counts, self._occurrences = survivors, None, None
        if self._counts:
            self._counts.update(self._corpus.stream.tokens[positions], -1)
        if self._occurrences:
            self._occurrences.remove(positions)
        return len(rows)

    def _encode(self, documents: list[Document]) -> TokenStream:
        texts = [document.text for document in documents]
        return encode(texts, self.token_kind, sentences=self.sentences)

    def _order(self, order: int | None) -> int:
        return self.order if order is None else check_order(order, self.token_kind)

    def _require_text(self) -> None:
        if not self._corpus.live_size:
            raise TooLittleTextError("Nothing has been learned yet. Train on some text first.")

    def _index(self) -> Occurrences:
        if self._occurrences is None:
            occurrences = Occurrences()
            occurrences.extend(self._corpus.stream.tokens, 0)
            occurrences.remove(self._corpus.dead_positions())
            self._occurrences = occurrences
        return self._occurrences

    def _counted(self, order: int) -> Counts:
        """Return counts of at least this order."""
        if order <= self.order:
            self._counts = self._counts or self._count(self.order)
            return self._counts
        if self._derived is None or self._derived.order < order:
            self._derived = self._count(order)
        return self._derived

    def _count(self, order: int) -> Counts:
        counts, tokens = Counts(order), self._corpus.live_stream().tokens
        counts.update(tokens[self._first_counted(tokens, order) :], +1)
        return counts

    def _excess(self, order: int) -> int:
        """Return how many tokens too many there are to count at this order."""
        if order <= self.order or self.derived_tokens is None:
            return 0
        return max(0, self._corpus.live_size - self.derived_tokens)

    def _first_counted(self, tokens: Ids, order: int) -> int:
        return next_sentence(tokens, self._excess(order)) % len(tokens)

    def _prompt(self, text: str) -> Prompt:
        if not text.strip():
            return Prompt("", [], [START])
        stream = self._encode([Document(text)])
        tokens = self._corpus.vocabulary.translate(stream, add=False)[:-1].tolist() or [START]
        last_sentence = len(tokens) - 1 - tokens[::-1].index(START)
        return Prompt(text.strip(), stream.spelled(), tokens[last_sentence:])

    def _result(self, total: Score, order: int, *, held_out: bool) -> Perplexity:
        cross_entropy = total.bits / total.tokens
        return Perplexity(
            perplexity=2**cross_entropy,
            cross_entropy=cross_entropy,
            tokens=total.tokens,
            unknown=total.unknown,
            smoothing="kneser-ney",
            order=order,
            token_kind=self.token_kind,
            held_out=held_out,
            partial=self._excess(order) > 0,
        )
