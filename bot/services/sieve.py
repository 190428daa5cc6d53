"""Telling which documents some tombstones cover."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import starmap

from bot.services.phrases import Phrases
from bot.storage.identity import moment, who
from bot.storage.sources import Kind
from bot.storage.tombstones import Tombstone
from corpus_engine.document import Document

_SLICE = 20_000


class Sieve:
    """For the documents of one kind of source."""

    def __init__(self, tombstones: Iterable[Tombstone], kind: Kind) -> None:
        self._by_author: defaultdict[int, list[Tombstone]] = defaultdict(list)
        self._by_phrase: defaultdict[str, list[Tombstone]] = defaultdict(list)
        self._by_time: list[Tombstone] = []
        for tombstone in tombstones:
            for author in tombstone.authors:
                if tombstone.reaches(author, kind):
                    self._by_author[author].append(tombstone)
            if tombstone.phrase:
                self._by_phrase[tombstone.phrase].append(tombstone)
            elif not tombstone.authors:
                self._by_time.append(tombstone)
        self._phrases = Phrases(self._by_phrase)
        self._on_author = cache(self._author_tombstones)

    def covers(self, document: Document) -> bool:
        candidates = [*self._by_time, *self._on_author(document.author, document.author_id)]
        for phrase in self._phrases.found_in(document.text):
            candidates += self._by_phrase[phrase]
        when = moment(document) if candidates else None
        return any(tombstone.spans(when) for tombstone in candidates)

    def passed(self, documents: list[Document]) -> list[Document]:
        by_author = self._by_author and any(starmap(self._on_author, writers(documents)))
        if not (self._by_time or self._by_phrase or by_author):
            return documents
        return [document for document in documents if not self.covers(document)]

    def _author_tombstones(self, name: str | None, author_id: str | None) -> list[Tombstone]:
        """One that knows only a name covers that name even where there is an ID beside it."""
        namesakes = [item for item in self._by_author.get(who(name), ()) if not item.user_id]
        return namesakes + self._by_author.get(who(name, author_id), [])


def writers(documents: list[Document]) -> Counter[tuple[str | None, str | None]]:
    """Count documents by their author's name and ID."""
    totals: Counter[tuple[str | None, str | None]] = Counter()
    for start in range(0, len(documents), _SLICE):
        some = documents[start : start + _SLICE]
        if any(ids := [document.author_id for document in some]):
            totals.update(zip([document.author for document in some], ids, strict=True))
        else:  # counting names is twice as quick as counting pairs
            names = Counter([document.author for document in some])
            totals.update({(name, None): total for name, total in names.items()})
    return totals
