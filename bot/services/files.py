"""Reading uploads and library corpora, off the event loop."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.services.workers import Workers
from corpus_engine.errors import FileTooLargeError
from corpus_engine.library import read_library
from corpus_engine.readers.decoding import unpacked_size
from corpus_engine.readers.files import read
from corpus_engine.readers.reading import Reading


@dataclass(frozen=True)
class Upload:
    name: str
    size: int
    download: Callable[[], Awaitable[bytes]]

    async def fetch(self, max_bytes: int) -> bytes:
        """Refuse a file that is too large before downloading it."""
        if self.size > max_bytes:
            raise FileTooLargeError(self.name, max_bytes)
        return await self.download()


class Files:
    def __init__(self, workers: Workers, max_bytes: int) -> None:
        self._workers = workers
        self._max_bytes = max_bytes

    async def upload(self, upload: Upload) -> Reading:
        data = await upload.fetch(self._max_bytes)
        parse = partial(read, data, upload.name, max_bytes=self._max_bytes)
        return await self._workers.run(parse, unpacked_size(data))

    async def library(self, name: str) -> Reading:
        return await self._workers.run(partial(read_library, name))
