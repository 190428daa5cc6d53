"""Reading uploads and library corpora, off the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.services.workers import Workers
from corpus_engine.errors import FileTooLargeError
from corpus_engine.library.shelves import Library
from corpus_engine.readers.decoding import is_packed
from corpus_engine.readers.file import ReadOptions
from corpus_engine.readers.files import read
from corpus_engine.readers.reading import Reading

#: How many files may be in memory for questions, and how many for training. The rest wait unread.
READINGS_AT_ONCE = 4


@dataclass(frozen=True)
class Upload:
    name: str
    size: int
    download: Callable[[], Awaitable[bytes]]
    text_column: str | None = None
    author_column: str | None = None

    async def fetch(self, max_bytes: int) -> bytes:
        """Refuse a file that is too large before downloading it."""
        if self.size > max_bytes:
            raise FileTooLargeError(self.name, max_bytes)
        return await self.download()


class Files:
    def __init__(self, workers: Workers, library: Library, max_bytes: int) -> None:
        self._workers = workers
        self._library = library
        self._max_bytes = max_bytes

    async def upload(self, upload: Upload, author: str | None = None) -> Reading:
        data = await upload.fetch(self._max_bytes)
        options = ReadOptions(
            text_column=upload.text_column,
            author_column=upload.author_column,
            max_bytes=self._max_bytes,
            author=author,
        )
        size = self._max_bytes if is_packed(data) else len(data)
        return await self._workers.run(partial(read, data, upload.name, options), size)

    async def library(self, name: str) -> Reading:
        # Not on a worker, which a slow download would keep from every other channel.
        return await asyncio.to_thread(self._library.read, name)
