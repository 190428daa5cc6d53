"""Timers that can be put off, on the bot's own clock, which a simulator can move."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import Context, copy_context

from discord.ext import tasks

from bot.interactions.responding import running_commands
from bot.logs import attempted

_Action = Callable[[], Awaitable[None]]


class Countdowns:
    def __init__(self, clock: Callable[[], float], seconds: float) -> None:
        self._clock = clock
        self._seconds = seconds
        #: When each is due, and the context in which it was started.
        self._pending: dict[int, tuple[float, _Action, Context]] = {}

    def __contains__(self, key: int) -> bool:
        return key in self._pending

    def start(self, key: int, action: _Action) -> None:
        """Start one, or start it again."""
        self._pending[key] = self._clock() + self._seconds, action, copy_context()
        if not self._tick.is_running():
            self._tick.start()

    def cancel(self, key: int) -> None:
        self._pending.pop(key, None)

    def close(self) -> None:
        self._tick.cancel()

    @tasks.loop(seconds=1)
    async def _tick(self) -> None:
        for key, (due, action, context) in list(self._pending.items()):
            if due <= self._clock():
                self.cancel(key)
                asyncio.create_task(_run(action), context=context)  # noqa: RUF006 - see _run
        if not self._pending:
            self._tick.stop()


async def _run(action: _Action) -> None:
    """Like a command, it is kept until it ends, and waited for at shutdown."""
    running_commands.add_current()
    await attempted("Ending a countdown", action())
