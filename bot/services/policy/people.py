"""Between the keys that models have for authors, and the names that people use."""

from bot.storage.tables.authors import Author
from corpus_engine.identity import APPS, distinct_names
from corpus_engine.names import find_name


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


def _app_of(author: Author) -> str:
    """A member's name needs no explaining."""
    return "" if author.who > 0 else APPS.get(author.service, "")
