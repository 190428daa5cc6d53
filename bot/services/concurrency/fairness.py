"""Sharing something scarce between servers, so that none can keep the others waiting."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import NamedTuple
from weakref import WeakValueDictionary


class Caller(NamedTuple):
    """Whom some work is for. The bot's own chores are for nobody, and share one allowance."""

    #: A server's ID, or a DM's.
    server: int | None = None
    member: int | None = None


#: Set where a command or a message comes in. The tasks that it starts inherit it.
caller = ContextVar("caller", default=Caller())  # noqa: B039 - a tuple cannot change


class FairSemaphore:
    """`total` slots, of which a server may hold or queue for only a few, and so may a member.

    The queue for a slot therefore never holds a server's backlog, and servers take turns.
    """

    def __init__(
        self, *, per_server: int, per_member: int | None = None, total: int = sys.maxsize
    ) -> None:
        self._total = asyncio.Semaphore(total)
        self._per_server, self._per_member = per_server, per_member or per_server
        self._servers: WeakValueDictionary[int | None, asyncio.Semaphore] = WeakValueDictionary()
        self._members: WeakValueDictionary[Caller, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        who = caller.get()
        member = self._members.setdefault(who, asyncio.Semaphore(self._per_member))
        server = self._servers.setdefault(who.server, asyncio.Semaphore(self._per_server))
        async with member, server, self._total:
            yield
