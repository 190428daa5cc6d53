"""Recognising the same message in two exports."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from corpus_engine.document import Document
from corpus_engine.identity import discord_id
from corpus_engine.readers.timestamps import stamp_key


def is_dated(documents: Iterable[Document]) -> bool:
    return any(document.time or document.stamp for document in documents)


def is_conversation(documents: Sequence[Document]) -> bool:
    """Dated messages by several people are a chat, whatever program exported them."""
    return len({document.author for document in documents}) > 1 and is_dated(documents)


def untagged_author(document: Document) -> str:
    """Discord dropped the #1234 from every name in 2023, so exports of one chat differ in it."""
    return (document.author or "").partition("#")[0].casefold()


def slack_key(document: Document) -> Hashable:
    """A user and a time in microseconds identify a Slack message, however it was rendered."""
    return document.author_id or document.author, document.time


def _content(document: Document) -> Hashable:
    # One export may settle the order of day and month where another does not.
    when = stamp_key(document.stamp) if document.stamp else document.time
    return untagged_author(document), when, document.text


class _Details(NamedTuple):
    """What some exports leave out. Two messages that differ in one of these are not the same."""

    has_discord_id: bool
    author_id: str | None
    tag: str

    @classmethod
    def of(cls, document: Document) -> "_Details":
        tag = (document.author or "").partition("#")[2]
        return cls(bool(discord_id(document.id)), document.author_id, tag)

    def contradicts(self, other: "_Details") -> bool:
        return (self.has_discord_id and other.has_discord_id) or any(
            own and theirs and own != theirs
            for own, theirs in zip(self[1:], other[1:], strict=True)
        )


class MessageIndex:
    """Finds a message by its Discord ID, or else by a key: by default its author, time and text.

    Repeats are counted, so the same words said twice in a minute match one message each, until
    the index is rewound.
    """

    def __init__(self, key: Callable[[Document], Hashable] = _content) -> None:
        self._key = key
        self._by_id: dict[int, int] = {}
        # Plain dictionaries of numbers, which the garbage collector never has to go through.
        self._repeats: Counter[int] = Counter()
        self._matched: Counter[int] = Counter()
        self._by_key_and_repeat: dict[int, int] = {}
        self._details: dict[int, int] = {}
        self._kinds: list[_Details] = []
        self._kind_numbers: dict[_Details, int] = {}

    def __bool__(self) -> bool:
        return bool(self._repeats)

    def add(self, documents: Iterable[Document], numbers: Iterable[int]) -> None:
        """Remember each document under a number of the caller's."""
        kinds = self._kind_numbers
        for document, number in zip(documents, numbers, strict=False):
            if message_id := discord_id(document.id):
                self._by_id[message_id] = number
            key = hash(self._key(document))
            self._by_key_and_repeat[hash((key, self._repeats[key]))] = number
            self._repeats[key] += 1
            self._details[number] = kinds.setdefault(_Details.of(document), len(kinds))
        self._kinds += islice(kinds, len(self._kinds), None)

    def match(self, document: Document, under: Hashable = None) -> int | None:
        """Return the number of a known message that this one repeats, `under` any other key."""
        key = hash(under or self._key(document))
        alike = self._by_key_and_repeat.get(hash((key, self._matched[key])))
        found = self._by_id.get(discord_id(document.id) or 0)
        if found is None and alike is not None:
            differs = _Details.of(document).contradicts(self._kinds[self._details[alike]])
            found = None if differs else alike
        if found is not None and found == alike:
            self._matched[key] += 1
        return found

    def rewind(self) -> None:
        self._matched.clear()
