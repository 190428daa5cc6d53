"""Reading uploads and library corpora, off the event loop."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.errors import UserError
from bot.services.concurrency.fairness import FairSemaphore
from bot.services.concurrency.workers import Workers
from corpus_engine.errors import FileTooLargeError, OverLimitError
from corpus_engine.library.shelves import Library
from corpus_engine.readers.files import read
from corpus_engine.readers.inputs import is_packed
from corpus_engine.readers.options import MB, ReadOptions
from corpus_engine.readers.reading import Reading

#: Any member can ask about a file, so it is held to far less than a moderator may train on.
QUESTION_LIMITS = ReadOptions(
    max_bytes=30 * MB, max_documents=250_000, max_fields=1_000_000, max_files=500
)


def reading_slots() -> FairSemaphore:
    """Limit how many files are in memory at once. The rest wait unread."""
    return FairSemaphore(total=4, per_server=2, per_member=1)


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
        return await self._read(upload, ReadOptions(max_bytes=self._max_bytes, author=author))

    async def for_question(self, upload: Upload) -> Reading:
        max_bytes = min(self._max_bytes, QUESTION_LIMITS.max_bytes)
        try:
            return await self._read(upload, replace(QUESTION_LIMITS, max_bytes=max_bytes))
        except OverLimitError as error:
            raise UserError(f"That is too much to ask a question about: {error}") from None

    async def library(self, name: str) -> Reading:
        return await self._workers.download(partial(self._library.read, name))

    async def _read(self, upload: Upload, limits: ReadOptions) -> Reading:
        data = await upload.fetch(limits.max_bytes)
        options = replace(
            limits,
            text_column=upload.text_column,
            author_column=upload.author_column,
            names_as_written=True,  # which is how tombstones know them
        )
        size = limits.max_bytes if is_packed(data) else len(data)
        return await self._workers.run(partial(read, data, upload.name, options), size)
