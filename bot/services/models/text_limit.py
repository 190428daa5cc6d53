"""How much text goes into a model that any member can have built, or gone through."""

from dataclasses import dataclass

import numpy as np

from bot.storage.tables.sources import Source
from corpus_engine.document import Document, newest, size_of
from corpus_engine.ngrams.batch import Batch
from corpus_engine.ngrams.model import Model
from corpus_engine.options import DEFAULT_ORDER, Tokenization

#: Past unigrams, a token adds an n-gram of each order. One takes about 35 bytes, or 65 at worst.
MAX_NGRAMS = 8_000_000
MAX_DOCUMENTS = 400_000
_CHARACTERS_IN_A_WORD = 4
# Cutting a little more than the excess saves tokenizing a third time.
_MARGIN = 0.97


@dataclass(frozen=True)
class TextLimit:
    """Characters are limited too, so that no more is read than the tokens are likely to need."""

    tokenization: Tokenization
    tokens: int

    @classmethod
    def of(cls, tokenization: Tokenization, order: int) -> "TextLimit":
        return cls(tokenization, MAX_NGRAMS // (max(order, DEFAULT_ORDER) - 1))

    @property
    def characters(self) -> int:
        return self.tokens * (1 if self.tokenization.kind == "chars" else _CHARACTERS_IN_A_WORD)

    def cost(self, size: int) -> int:
        """Return how many bytes of text would be as much work, as words at the default order."""
        return size * TextLimit.of(Tokenization(), DEFAULT_ORDER).characters // self.characters

    def may_hold(self, sources: list[Source]) -> bool:
        """Whether they can fit whole, as far as can be told without tokenizing them."""
        return (
            sum(source.bytes for source in sources) <= self.characters
            and sum(source.documents for source in sources) <= MAX_DOCUMENTS
        )

    def newest(self, documents: list[Document]) -> list[Document]:
        return newest(documents[-MAX_DOCUMENTS:], self.characters)

    def model_of(self, sources: dict[str, list[Document]]) -> tuple[Model, bool]:
        """Learn the newest text that fits, of sources in order of age. Say if any was left out."""
        model, room, is_partial = Model(tokens=self.tokenization), self.tokens, False
        chosen: list[tuple[str, list[Batch], int]] = []
        for name, whole in reversed(sources.items()):
            documents = self.newest(whole)
            while (tokens := _tokens_in(batches := model.tokenize(documents))) > room:
                size = size_of(documents)
                characters = min(size - 1, round(size * _MARGIN * room / tokens))
                documents = newest(documents, characters) if characters > 0 else []
            chosen.append((name, batches, len(documents)))
            room -= tokens
            if is_partial := size_of(documents) < size_of(whole):
                break
        for name, batches, count in reversed(chosen):
            model.add(batches, name, np.arange(count))
        return model, is_partial


def _tokens_in(batches: list[Batch]) -> int:
    return sum(len(batch.stream.tokens) for batch in batches)
