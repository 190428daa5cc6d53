"""Working on the bot's database from a second process."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from bot.errors import SetupError, UserError
from bot.services.concurrency.workers import Workers
from bot.settings import Settings
from bot.storage.database import DatabaseError
from bot.storage.store import Store

_Result = TypeVar("_Result")
# A running bot polls for the write lock, and would never find it free without a pause.
_PAUSE = 0.003


def check_ids(*ids: int | None) -> None:
    if not all(0 < number < 2**63 for number in ids if number is not None):
        raise UserError("That is not a Discord ID. Turn on Developer Mode, and use Copy ID.")


def existing_database(settings: Settings) -> Path:
    if not settings.database.exists():
        raise SetupError(f"There is no {settings.database}. Start the bot once from this folder.")
    return settings.database


def with_database(
    settings: Settings, work: Callable[[Store, Workers], Awaitable[_Result]], on_failure: str
) -> _Result:
    async def run() -> _Result:
        store, workers = Store(path, settings.encryption_key(), pause=_PAUSE), Workers()
        await store.database.open()
        try:
            return await work(store, workers)
        finally:
            await store.database.close()
            workers.close()

    path = existing_database(settings)
    try:
        return asyncio.run(run())
    except DatabaseError as error:
        raise SetupError(f"The database failed ({error}), so {on_failure}.") from None
