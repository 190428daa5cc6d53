"""The threads that run the engine."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")

_QUICK_THREADS, _BULK_THREADS = 8, 2
#: Work on more text than this, in bytes, takes long enough for a member to notice.
BULK_BYTES = 500_000
#: A size for work that is slow however little text there is.
HEAVY = BULK_BYTES + 1


class Workers:
    """Bulk work has threads of its own, so it never takes the one that a command needs."""

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(_QUICK_THREADS, "quick")
        self._bulk = ThreadPoolExecutor(_BULK_THREADS, "bulk")
        # Matplotlib draws one chart at a time, and keeps its fonts for each thread.
        self._artist = ThreadPoolExecutor(1, "charts")

    async def run(self, work: Callable[[], _Result], size: int = 0) -> _Result:
        """Run work that goes through about `size` bytes of text."""
        pool = self._bulk if size > BULK_BYTES else self._quick
        return await asyncio.get_running_loop().run_in_executor(pool, work)

    def start(self, chore: Callable[[], None]) -> None:
        """Run bulk work that nobody waits for."""
        self._bulk.submit(chore)

    async def draw(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._artist, work)

    def close(self) -> None:
        for pool in (self._quick, self._bulk, self._artist):
            pool.shutdown(wait=False, cancel_futures=True)
