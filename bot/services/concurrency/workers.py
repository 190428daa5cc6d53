"""The threads that run the engine."""

import asyncio
import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from typing import TypeVar

from bot.services.concurrency.background import Background
from bot.services.concurrency.fairness import FairSemaphore
from corpus_engine.heap import trim_heap

_Result = TypeVar("_Result")

#: Work on more text than this, in bytes, takes long enough for a member to notice.
BULK_BYTES = 500_000
#: A size for work that is slow however little text there is.
HEAVY = BULK_BYTES + 1


class _Pool(ThreadPoolExecutor):
    """Threads whose queue holds only so much of one server's work, so that servers take turns."""

    def __init__(self, name: str, threads: int, *limits: FairSemaphore) -> None:
        super().__init__(threads, name)
        self._limits = limits

    async def run(self, work: Callable[[], _Result]) -> _Result:
        async with AsyncExitStack() as stack:
            for limit in self._limits:
                await stack.enter_async_context(limit.slot())
            return await asyncio.get_running_loop().run_in_executor(self, work)


class Workers:
    """Bulk work has threads of its own, so it never takes the one that a command needs."""

    def __init__(self) -> None:
        # Each thread that runs Python makes all the others wait longer for the GIL.
        in_all = FairSemaphore(per_server=2)
        self._quick = _Pool("quick", 8, in_all)
        self._bulk = _Pool("bulk", 2, FairSemaphore(per_server=1), in_all)
        # Matplotlib draws one chart at a time, and keeps its fonts for each thread.
        self._charts = _Pool("charts", 1, FairSemaphore(per_server=1), in_all)
        self._downloads = _Pool("downloads", 4, FairSemaphore(per_server=1))
        self.background = Background()

    async def run(self, work: Callable[[], _Result], size: int = 0) -> _Result:
        """Run work that goes through about `size` bytes of text."""
        if size > BULK_BYTES:
            # Each thread has a heap of its own, which would stay as large as it ever was.
            return await self._bulk.run(partial(_then, work, trim_heap))
        return await self._quick.run(work)

    def start(self, chore: Callable[[], None]) -> None:
        """Run bulk work that nobody waits for."""
        self._bulk.submit(chore)

    async def draw(self, work: Callable[[], _Result]) -> _Result:
        # A figure is full of cycles, so dozens would pile up before a collection.
        return await self._charts.run(partial(_then, work, partial(gc.collect, 1)))

    async def download(self, work: Callable[[], _Result]) -> _Result:
        """Run work that may wait for the network, and so must not hold any other thread."""
        return await self._downloads.run(work)

    def close(self) -> None:
        self.background.close()
        for pool in (self._quick, self._bulk, self._charts, self._downloads):
            pool.shutdown(wait=False, cancel_futures=True)


def _then(work: Callable[[], _Result], clean_up: Callable[[], object]) -> _Result:
    try:
        return work()
    finally:
        clean_up()
