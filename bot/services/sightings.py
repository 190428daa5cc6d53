"""Matching a channel's own messages with an export of it that has no message IDs."""

import re
from collections import Counter
from collections.abc import Iterable

from bot.services.cleaning import conversation_in
from bot.storage.identity import discord_id, who
from corpus_engine.document import Document

_MINUTE = re.compile(r"\d:(\d\d)")
# An export's times are local, and time zones differ by multiples of this many minutes.
_ZONE_STEP = 15


class Sightings:
    """Each sighting accounts for one message with its author's name, its text and its minute."""

    def __init__(self) -> None:
        self._totals: Counter[int] = Counter()

    def __bool__(self) -> bool:
        return bool(self._totals)

    def add(self, documents: Iterable[Document]) -> None:
        self._totals.update(map(_key, documents))

    def take(self, document: Document) -> bool:
        if is_seen := self._totals[key := _key(document)] > 0:
            self._totals[key] -= 1
        return is_seen


def lacks_id(document: Document) -> bool:
    return not discord_id(document.id)


def _key(document: Document) -> int:
    clock = _MINUTE.search(document.stamp or "")
    minute = int(clock[1]) if clock else int((document.time or 0) // 60)
    return hash((who(document.author), conversation_in(document.text), minute % _ZONE_STEP))
