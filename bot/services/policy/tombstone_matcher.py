"""Telling which documents some tombstones cover."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import starmap

from bot.services.policy.phrases import Phrases
from bot.storage.identity import by_username, moment, snowflake_at, untagged_name, who
from bot.storage.tables.sources import Kind, Source
from bot.storage.tables.tombstones import Tombstone
from corpus_engine.document import Document, Service
from corpus_engine.identity import bylines

# How far ahead of UTC a local time can be, as a span of snowflakes.
_ZONE_AHEAD = (14 * 3600 * 1000) << 22
_OTHER_APPS = ("whatsapp", "telegram", "irc", "line")


class TombstoneMatcher:
    """For the documents on their way into a source of some kind, or else those `stored` in one."""

    def __init__(
        self,
        tombstones: Iterable[Tombstone],
        kind: Kind,
        stored: Source | None = None,
        now: float | None = None,
    ) -> None:
        self._kind, self._stored = kind, stored
        self._future = snowflake_at(now) if now else math.inf
        self._by_author: defaultdict[int, list[Tombstone]] = defaultdict(list)
        self._by_untagged_name: defaultdict[int, list[Tombstone]] = defaultdict(list)
        self._by_phrase: defaultdict[str, list[Tombstone]] = defaultdict(list)
        self._by_time: list[Tombstone] = []
        for tombstone in tombstones:
            for author in tombstone.authors:
                self._by_author[author].append(tombstone)
            if tombstone.untagged_name:
                self._by_untagged_name[tombstone.untagged_name].append(tombstone)
            elif tombstone.phrase:
                self._by_phrase[tombstone.phrase].append(tombstone)
            elif not tombstone.authors:
                self._by_time.append(tombstone)
        self._phrases = Phrases(self._by_phrase)
        self._on_author = cache(self._author_tombstones)

    def covers(self, document: Document, edited_at: float = 0) -> bool:
        on_author = self._on_author(document.author, document.author_id, document.service)
        candidates = [*self._by_time, *on_author]
        for phrase in self._phrases.found_in(document.text):
            candidates += self._by_phrase[phrase]
        if not candidates:
            return False
        moments = [self._written_at(document), *([snowflake_at(edited_at)] if edited_at else [])]
        return any(self._spans(item, when, document) for item in candidates for when in moments)

    def passed(self, documents: list[Document]) -> list[Document]:
        has_authors = self._by_author or self._by_untagged_name
        by_author = has_authors and any(starmap(self._on_author, bylines(documents)))
        if not (self._by_time or self._by_phrase or by_author):
            return documents
        return [document for document in documents if not self.covers(document)]

    def spared_as_undated(self, documents: list[Document]) -> int:
        """Count the documents that a span of time cannot cover."""
        return sum(self._written_at(item) is None for item in documents) if self._by_time else 0

    def _written_at(self, document: Document) -> int | None:
        """Pasted text counts from when it was added. A library corpus has no real dates."""
        if self._stored and self._kind == "pasted":
            return snowflake_at(self._stored.added_at)
        return None if self._kind == "library" else moment(document)

    def _spans(self, tombstone: Tombstone, when: int | None, document: Document) -> bool:
        if when is None:
            return tombstone.since is None
        if when < (tombstone.since or 0):
            return False
        # What was already stored had been written by then, whatever its date says.
        if tombstone.until is None or (self._stored and tombstone.last_row is not None):
            return True
        # A date in the future is wrong, and so does not show that the text came later.
        earliest = when - _ZONE_AHEAD * bool(document.stamp)
        return earliest <= tombstone.until or earliest > self._future

    def _author_tombstones(
        self, name: str | None, author_id: str | None, service: Service | None
    ) -> list[Tombstone]:
        author = who(name, author_id, service)
        found = list(self._by_author.get(author, ()))
        if author > 0 and service == "discord" and not self._stored:
            # What was forgotten from an export with no IDs must not come back with them.
            found += [
                item for item in self._by_author.get(by_username(name), ()) if not item.user_id
            ]
        # A tombstone of format 2 has just a name. A member's covers it only where no ID
        # or other app says that it is someone else's.
        may_be_discord = self._kind == "chat" and service not in _OTHER_APPS
        return found + [
            item
            for item in self._by_untagged_name.get(untagged_name(name), ())
            if not item.user_id or (author < 0 and (item.channel_id or may_be_discord))
        ]
