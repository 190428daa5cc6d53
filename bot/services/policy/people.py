"""Between the keys that models have for authors, and the names that people use."""

from collections.abc import Iterable
from functools import cached_property

import regex

from bot.storage.tables.authors import Author
from corpus_engine.identity import APPS, distinct_names
from corpus_engine.names import find_name

# Capitals part words too, as in "DexTheGreat".
_NAME_WORD = regex.compile(r"\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+(?!\p{Ll})")
_SHORTEST_WORD = 3


class People:
    """Most active first."""

    def __init__(self, authors: list[Author]) -> None:
        shown = distinct_names([(author.name, _app_of(author)) for author in authors])
        self.by_key = {author.key: author for author in authors}
        self.by_name = dict(zip(shown, authors, strict=True))
        self.names = {author.key: name for name, author in self.by_name.items()}

    def find(self, typed: str) -> Author:
        """Take a name, or a mention of a member."""
        author = self.by_name.get(typed) or self.by_key.get(typed.strip().replace("<@!", "<@"))
        return author or self.by_name[find_name(typed, self.by_name, "author")]

    def is_named_by(self, word: str) -> bool:
        """Whether a word is, or holds, what one of them might be called."""
        return not self._name_words.isdisjoint((word.casefold(), *name_words([word])))

    @cached_property
    def _name_words(self) -> set[str]:
        return name_words(author.name for author in self.by_key.values())


def name_words(names: Iterable[str]) -> set[str]:
    """Return what these people might be called in a message, in lower case."""
    whole = list(names)
    parts = (word for word in _NAME_WORD.findall(" ".join(whole)) if len(word) >= _SHORTEST_WORD)
    return {word.casefold() for word in (*whole, *parts)}


def _app_of(author: Author) -> str:
    """A member's name needs no explaining."""
    return "" if author.who > 0 else APPS.get(author.service, "")
