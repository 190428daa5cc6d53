"""Work that nobody asks for: saving idle models and erasing what is stale."""

import logging

from discord.ext import commands, tasks

from bot.services.hub import Services

log = logging.getLogger(__name__)


class Housekeeping(commands.Cog):
    def __init__(self, services: Services) -> None:
        self._services = services

    async def cog_load(self) -> None:
        self._tidy.start()

    async def cog_unload(self) -> None:
        self._tidy.cancel()

    @tasks.loop(seconds=30)
    async def _tidy(self) -> None:
        try:
            await self._services.tidy()
        except Exception:
            log.exception("Housekeeping failed, and will be tried again")
