"""Between the keys that models have for authors, and the names that people use."""

from collections import Counter
from functools import cached_property

from bot.storage.authors import Author
from corpus_engine.names import find_name


class People:
    def __init__(self, authors: list[Author]) -> None:
        self.authors = authors

    @cached_property
    def by_name(self) -> dict[str, Author]:
        """Most active first. Those who share a name are numbered."""
        seen: Counter[str] = Counter()
        named = {}
        for author in self.authors:
            seen[author.name] += 1
            named[
                f"{author.name} ({seen[author.name]})" if seen[author.name] > 1 else author.name
            ] = author
        return named

    @cached_property
    def names(self) -> dict[str, str]:
        """Each key's name."""
        return {author.key: name for name, author in self.by_name.items()}

    def find(self, typed: str) -> Author:
        """Take a name, or a mention of a member."""
        name = self.names.get(typed.strip().replace("<@!", "<@"))
        return self.by_name[name or find_name(typed, self.by_name, "author")]
