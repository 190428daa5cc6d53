"""The threads that run the engine."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")

_QUICK_THREADS, _BULK_THREADS = 8, 2
#: Work on more text than this, in bytes, takes long enough for a member to notice.
BULK_BYTES = 500_000


class Workers:
    """Bulk work has threads of its own, so it never takes the one that a command needs."""

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(_QUICK_THREADS, "quick")
        self._bulk = ThreadPoolExecutor(_BULK_THREADS, "bulk")

    async def run(self, work: Callable[[], _Result], size: int = 0) -> _Result:
        """Run work that goes through about `size` bytes of text."""
        pool = self._bulk if size > BULK_BYTES else self._quick
        return await asyncio.get_running_loop().run_in_executor(pool, work)

    def close(self) -> None:
        for pool in (self._quick, self._bulk):
            pool.shutdown(wait=False, cancel_futures=True)
