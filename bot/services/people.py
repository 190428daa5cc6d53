"""Between the keys that models have for authors, and the names that people use."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.storage.authors import Author
from corpus_engine.names import find_name


class People:
    """Most active first."""

    def __init__(self, authors: list[Author]) -> None:
        self.by_key = {author.key: author for author in authors}
        self.by_name = dict(zip(numbered(author.name for author in authors), authors, strict=True))
        self.names = {author.key: name for name, author in self.by_name.items()}

    def find(self, typed: str) -> Author:
        """Take a name, or a mention of a member."""
        author = self.by_name.get(typed) or self.by_key.get(typed.strip().replace("<@!", "<@"))
        return author or self.by_name[find_name(typed, self.by_name, "author")]


def numbered(names: Iterable[str]) -> Iterator[str]:
    """Tell apart those who share a name."""
    seen: Counter[str] = Counter()
    for name in names:
        shown = name
        while seen[shown]:
            seen[name] += 1
            shown = f"{name} ({seen[name]})"
        seen[shown] += 1
        yield shown
