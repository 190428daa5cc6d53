"""The unit of learning and forgetting."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NoReturn

import msgspec

from corpus_engine.errors import EngineError

#: The app that a message was written in, or "table" for any other record of who said what.
Service = Literal["discord", "whatsapp", "telegram", "slack", "messenger", "irc", "line", "table"]

BATCH_CHARACTERS = 4_000_000
# Few enough documents to stay in the processor's cache, and never to hold the GIL for long.
_SLICE = 1000


# A Struct that the garbage collector ignores: a million dataclasses would stall every thread.
class Document(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """A chat message or a paragraph of prose. `time` is in seconds since 1970, UTC."""

    text: str
    author: str | None = None
    time: float | None = None
    id: str | None = None
    author_id: str | None = None
    #: The time as it was written, if that was in a local format, whose zone is unknown.
    stamp: str | None = None
    #: None for prose and for anything else that is not a message.
    service: Service | None = None


Texts = str | Document | Iterable[str | Document]


def listed(texts: Texts) -> Sequence[str | Document]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        texts = [texts]
    return texts if isinstance(texts, list) else list(texts)


def plain(texts: Sequence[str | Document]) -> list[str]:
    return [
        item
        if isinstance(item, str)
        else item.text
        if isinstance(item, Document)
        else _refuse(item)
        for item in texts
    ]


def _refuse(item: object) -> NoReturn:
    raise EngineError(f"Give text as str or Document, not as {type(item).__name__}.")


def batches(
    documents: list[Document], characters: int = BATCH_CHARACTERS
) -> Iterator[list[Document]]:
    """Cut documents into runs of about this many characters, to bound the work of one step."""
    start = size = 0
    for at in range(0, len(documents), _SLICE):
        lengths = _sizes(documents, at)
        if (total := size + sum(lengths)) < characters:
            size = total
            continue
        sizes = list(accumulate(lengths, initial=size))
        cut_at = 0
        while (place := bisect_left(sizes, cut_at + characters)) < len(sizes):
            yield documents[start : at + place]
            start, cut_at = at + place, sizes[place]
        size = sizes[-1] - cut_at
    if start < len(documents):
        yield documents[start:]


def newest(documents: list[Document], characters: int) -> list[Document]:
    """Return the last documents that fit in this many characters, or the end of the very last."""
    sizes = list(accumulate(len(document.text) for document in reversed(documents)))
    if count := bisect_right(sizes, characters):
        return documents[-count:]
    return [msgspec.structs.replace(last, text=last.text[-characters:]) for last in documents[-1:]]


def size_of(documents: list[Document]) -> int:
    return sum(sum(_sizes(documents, at)) for at in range(0, len(documents), _SLICE))


def _sizes(documents: list[Document], start: int) -> list[int]:
    return [len(document.text) for document in documents[start : start + _SLICE]]
