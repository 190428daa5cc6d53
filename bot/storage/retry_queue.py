"""Writes that nobody would ask for a second time, kept until the database can take them."""

from collections import deque
from collections.abc import Awaitable, Callable

from bot.storage.database import DatabaseError
from bot.storage.errors import may_pass

_Chore = Callable[[], Awaitable[object]]


class Arrears:
    def __init__(self) -> None:
        self._owed: deque[_Chore] = deque()

    async def do(self, chore: _Chore) -> None:
        """Raise if it fails, but keep it. It must be safe to repeat."""
        try:
            await chore()
        except DatabaseError as error:
            if may_pass(error):
                self._owed.append(chore)
            raise

    async def settle(self) -> None:
        while self._owed:
            await self.do(self._owed.popleft())
