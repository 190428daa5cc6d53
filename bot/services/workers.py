"""The threads that run the engine."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.services.fairness import FairSemaphore

_Result = TypeVar("_Result")

#: Work on more text than this, in bytes, takes long enough for a member to notice.
BULK_BYTES = 500_000
#: A size for work that is slow however little text there is.
HEAVY = BULK_BYTES + 1


class _Pool(ThreadPoolExecutor):
    """Threads of which one server may use only some at once."""

    def __init__(self, name: str, threads: int, per_server: int) -> None:
        super().__init__(threads, name)
        self._slots = FairSemaphore(threads, per_server)

    async def run(self, work: Callable[[], _Result]) -> _Result:
        async with self._slots.slot():
            return await asyncio.get_running_loop().run_in_executor(self, work)


class Workers:
    """Bulk work has threads of its own, so it never takes the one that a command needs."""

    def __init__(self) -> None:
        self._quick = _Pool("quick", threads=8, per_server=2)
        self._bulk = _Pool("bulk", threads=2, per_server=1)
        # Matplotlib draws one chart at a time, and keeps its fonts for each thread.
        self._charts = _Pool("charts", threads=1, per_server=1)
        self._downloads = _Pool("downloads", threads=4, per_server=1)

    async def run(self, work: Callable[[], _Result], size: int = 0) -> _Result:
        """Run work that goes through about `size` bytes of text."""
        return await (self._bulk if size > BULK_BYTES else self._quick).run(work)

    def start(self, chore: Callable[[], None]) -> None:
        """Run bulk work that nobody waits for."""
        self._bulk.submit(chore)

    async def draw(self, work: Callable[[], _Result]) -> _Result:
        return await self._charts.run(work)

    async def download(self, work: Callable[[], _Result]) -> _Result:
        """Run work that may wait for the network, and so must not hold any other thread."""
        return await self._downloads.run(work)

    def close(self) -> None:
        for pool in (self._quick, self._bulk, self._charts, self._downloads):
            pool.shutdown(wait=False, cancel_futures=True)
