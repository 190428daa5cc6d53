"""`smarg import`."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import sqlcipher3

from bot.cli.options import Reader
from bot.cli.output import printable, progress
from bot.errors import AlreadyLearnedError, SetupError, UserError
from bot.services.importing import Contents, Importer, Progress
from bot.services.workers import Workers
from bot.settings import Settings, load_settings
from bot.storage.sources import Scope
from bot.storage.store import Store
from corpus_engine.readers.containers import merged
from corpus_engine.readers.reading import Reading

# A running bot polls for the write lock, and would never find it free without a pause.
_PAUSE = 0.003


def import_into(
    channel: int, server: int | None, author: str | None, paths: Sequence[Path], reader: Reader
) -> None:
    """Store each path as one source. A running bot learns them at the channel's next command."""
    if not all(0 < number < 2**63 for number in (channel, server or 1)):
        raise UserError("That is not a Discord ID. Turn on Developer Mode, and use Copy ID.")
    settings = load_settings()
    if not settings.database.expanduser().exists():
        raise SetupError(f"There is no {settings.database}. Start the bot once from this folder.")
    try:
        asyncio.run(_import(settings, Scope(channel, server), author, paths, reader))
    except sqlcipher3.Error as error:
        raise SetupError(
            f"The database failed ({error}), so the last path was not learned."
        ) from None


async def _import(
    settings: Settings, scope: Scope, author: str | None, paths: Sequence[Path], reader: Reader
) -> None:
    store, workers = Store(settings.database.expanduser(), settings.encryption_key()), Workers()
    await store.database.open()
    try:
        known = await store.sources.scope_of(scope.channel_id)
        if not (known or scope.guild_id):
            raise UserError("That channel has never been trained, so give its --server too.")
        if known and scope.guild_id not in (None, known.guild_id):
            raise UserError("That channel is not in that server. Check both IDs.")
        scope = known or scope
        for path in paths:
            reading = merged(reader.read(path, author=author), path.name or str(path))
            try:
                contents = await _store(Importer(store, workers, settings), scope, reading, author)
                print(printable(_described(contents)))
            except AlreadyLearnedError:
                print(printable(f"{reading.name}: already learned, so nothing has changed."))
    finally:
        await store.database.close()
        workers.close()


async def _store(
    importer: Importer, scope: Scope, reading: Reading, author: str | None
) -> Contents:
    with progress("Storing") as meter:

        async def observe(step: Progress) -> None:
            meter.done, meter.total = step.done, step.total
            await asyncio.sleep(_PAUSE)

        plan = await importer.plan(scope, reading, author)
        async with importer.storing(scope, plan, observe):
            return plan.contents


def _described(contents: Contents) -> str:
    totals = f"documents: {contents.documents:,}, authors: {len(contents.authors):,}"
    skipped = "".join(f"\n  skipped {total:,}: {why}" for why, total in contents.skipped.items())
    return f"{contents.name}: learned from {contents.format} ({totals}){skipped}"
