"""Retries cleanup writes that failed because the disk was full or the database locked."""

from collections import deque
from collections.abc import Awaitable, Callable

from bot.storage.database import DatabaseError
from bot.storage.errors import is_temporary

_Write = Callable[[], Awaitable[object]]


class RetryQueue:
    def __init__(self) -> None:
        self._failed: deque[_Write] = deque()

    async def run(self, write: _Write) -> None:
        """Raise if it fails, and queue it if that may pass. It must be safe to repeat."""
        try:
            await write()
        except DatabaseError as error:
            if is_temporary(error):
                self._failed.append(write)
            raise

    async def flush(self) -> None:
        while self._failed:
            await self.run(self._failed.popleft())
