"""Attribution from counts alone, so that it learns and forgets one document at a time."""

import threading
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.authors import features
from corpus_engine.authors.evaluation import evaluate
from corpus_engine.authors.evidence import FeatureFamily, distinct
from corpus_engine.authors.features import Sequences
from corpus_engine.authors.results import Attribution, Candidate, Evaluation
from corpus_engine.authors.spelling import CharacterModels
from corpus_engine.document import Document, batches
from corpus_engine.errors import EngineError, TooFewAuthorsError
from corpus_engine.ngrams.pairs import PairIndex
from corpus_engine.ngrams.trie import Trie
from corpus_engine.text.tokenizer import encode, normalized
from corpus_engine.text.vocabulary import Vocabulary

MAX_CANDIDATES = 1000

# The recipe's constants; docs/maths.md has the formula.
_WEIGHTS = {"words": 0.0647, "word pairs": 0.0698, "shape": 0.0701, "habits": 0.2534}
_SPELLING_WEIGHT = 0.1617
_PRIOR_WEIGHT, _PRIOR_WEIGHT_PER_CHARACTER = 0.73, -0.0086
_TYPICAL_LENGTH, _LENGTH_EXPONENT = 50, -0.404
_SHAPE_ORDER = 5

# Characters handled in one step, times the authors when scoring.
_STEP = 500_000


class AuthorModel:
    """Ranks the authors of the documents it has learned. Threads may share one."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._lock = threading.Lock()
        self._documents: Counter[str] = Counter()
        self._learned: Counter[int] = Counter()
        self._authors = Vocabulary()
        self._vocabulary = Vocabulary()
        self._words, self._shapes, self._habits = Trie(2), Trie(_SHAPE_ORDER), PairIndex()
        self._families = {name: FeatureFamily() for name in _WEIGHTS}
        self._spelling = CharacterModels()
        self.learn(documents)

    @property
    def nbytes(self) -> int:
        """Roughly how much memory the model holds."""
        parts = (self._vocabulary, self._words, self._shapes, self._spelling)
        counts = sum(family.nbytes for family in self._families.values())
        return counts + sum(part.nbytes for part in parts)

    def learn(self, documents: Iterable[Document]) -> None:
        """Learn the documents that have an author."""
        signed = [document for document in documents if document.author]
        with self._lock:
            self._learned.update(map(hash, signed))
            self._update(signed, +1)

    def forget(self, documents: Iterable[Document]) -> None:
        """Unlearn documents, as if they had never been learned."""
        signed = [document for document in documents if document.author]
        leaving = Counter(map(hash, signed))
        with self._lock:
            if any(self._learned[digest] < times for digest, times in leaving.items()):
                raise EngineError("Only documents that were learned can be forgotten.")
            self._learned.subtract(leaving)
            self._update(signed, -1)

    def rank(self, text: str) -> Attribution:
        """Give each of the most active authors a probability of having written the text."""
        if not text.strip():
            raise EngineError("There is nothing to attribute. Give a text with at least one word.")
        with self._lock:
            names = self._candidates()
            probabilities = self._probabilities([text], names)[0].tolist()
            ranking = sorted(map(Candidate, names, probabilities), key=lambda c: -c.probability)
            return Attribution(ranking, self._documents.total())

    def evaluate(self, documents: Iterable[Document]) -> Evaluation:
        """Attribute documents whose authors are known, and report how that went."""
        tests = list(documents)
        truths = [document.author for document in tests if document.author]
        if not tests or len(truths) < len(tests):
            raise EngineError("Every test document needs an `author` to check the guess against.")
        with self._lock:
            names = self._candidates()
            parts = [
                self._probabilities([document.text for document in some], names)
                for some in batches(tests, _STEP)
            ]
        return evaluate(np.concatenate(parts), names, truths)

    def _update(self, documents: list[Document], sign: int) -> None:
        for some in batches(documents, _STEP):
            names = [document.author or "" for document in some]
            authors = self._authors.numbers(names, add=True)
            characters, found = self._features([document.text for document in some], add=True)
            self._spelling.update(characters, authors, sign)
            for name, family in self._families.items():
                family.update(found[name], authors, sign)
            self._documents += {name: sign * total for name, total in Counter(names).items()}

    def _features(self, raw: Sequence[str], *, add: bool) -> tuple[Sequences, dict[str, Sequences]]:
        texts = [normalized(text.strip()) for text in raw]
        stream = encode(texts, "chat")
        tokens = self._vocabulary.translate(stream, add=add)
        word_texts = features.owners(np.diff(stream.bounds))
        words, word_pairs = self._words.walk(tokens, 2, add=add)
        characters = features.characters(texts)
        shapes = features.shapes(characters)
        shape_grams = self._shapes.walk(shapes.values, _SHAPE_ORDER, add=add)[-1]
        kinds, habits = features.habits(texts, shapes)
        return characters, {
            "words": distinct(words.nodes, word_texts),
            "word pairs": distinct(word_pairs.nodes, word_texts),
            "shape": distinct(shape_grams.nodes, shapes.texts),
            "habits": distinct(self._habits.numbers(kinds, habits.values, add=add), habits.texts),
        }

    def _candidates(self) -> list[str]:
        if len(self._documents) < 2:
            raise TooFewAuthorsError(list(self._documents))
        by_activity = sorted(self._documents, key=lambda name: (-self._documents[name], name))
        return by_activity[:MAX_CANDIDATES]

    def _probabilities(self, texts: Sequence[str], names: list[str]) -> Floats:
        """Return one row for each text, with a column for each author."""
        characters, found = self._features(texts, add=False)
        authors = self._authors.numbers(names, add=False)
        step = max(1, _STEP // len(characters.values))
        blocks = (authors[start : start + step] for start in range(0, len(authors), step))
        evidence = np.hstack([self._evidence(characters, found, block) for block in blocks])
        lengths = np.bincount(characters.texts)[:, None]
        priors = np.log([self._documents[name] for name in names]) - np.log(self._documents.total())
        evidence += _PRIOR_WEIGHT_PER_CHARACTER * lengths * priors
        scores = evidence * (lengths / _TYPICAL_LENGTH) ** _LENGTH_EXPONENT + _PRIOR_WEIGHT * priors
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
        return probabilities

    def _evidence(self, characters: Sequences, found: dict[str, Sequences], authors: Ids) -> Floats:
        totals = np.zeros((characters.texts[-1] + 1, len(authors)))
        spelling = self._spelling.weigh(characters, authors)
        _add_by_text(totals, characters.texts, _SPELLING_WEIGHT * spelling)
        for name, weight in _WEIGHTS.items():
            terms = self._families[name].weigh(found[name], authors)
            _add_by_text(totals, found[name].texts, weight * terms)
        return totals


def _add_by_text(totals: Floats, texts: Ids, terms: Floats) -> None:
    """Add each column of terms, one row an author, to the row of the text that it belongs to."""
    firsts = np.flatnonzero(np.diff(texts, prepend=-1))
    totals[texts[firsts]] += np.add.reduceat(terms, firsts, axis=1).T
