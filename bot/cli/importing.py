"""`smarg import`."""

from collections.abc import Sequence
from pathlib import Path

from bot.cli.database import check_ids, with_database
from bot.cli.options import Reader
from bot.cli.output import printable, progress
from bot.errors import AlreadyLearnedError, UserError
from bot.services.importing import Importer, Progress
from bot.services.planning import Contents, Plan
from bot.services.workers import Workers
from bot.settings import load_settings
from bot.storage.channels import Scope
from bot.storage.store import Store
from corpus_engine.readers.containers import merged


def import_into(
    channel: int,
    server: int | None,
    paths: Sequence[Path],
    reader: Reader,
    *,
    author: str | None,
    quotable: bool,
) -> None:
    """Store each path as one source. A running bot learns them at the channel's next command."""
    check_ids(channel, server)
    settings = load_settings()

    async def import_each(store: Store, workers: Workers) -> None:
        scope, importer = await _scope(store, channel, server), Importer(store, workers, settings)
        for path in paths:
            reading = merged(reader.read(path, author=author), path.name or str(path))
            try:
                plan = await importer.planner.plan(scope, reading, author, quotable=quotable)
                await _store(importer, scope, plan)
                print(printable(_described(plan.contents)))
            except AlreadyLearnedError:
                print(printable(f"{reading.name}: already learned, so nothing has changed."))

    with_database(settings, import_each, "the last path was not learned")


async def _scope(store: Store, channel: int, server: int | None) -> Scope:
    known = await store.channels.scope_of(channel)
    if not (known or server):
        raise UserError("That channel has never been trained, so give its --server too.")
    if known and server not in (None, known.guild_id):
        raise UserError("That channel is not in that server. Check both IDs.")
    return known or Scope(channel, server)


async def _store(importer: Importer, scope: Scope, plan: Plan) -> None:
    with progress("Storing") as meter:

        async def observe(step: Progress) -> None:
            meter.done, meter.total = step.done, step.total

        async with importer.storing(scope, plan, observe):
            pass


def _described(contents: Contents) -> str:
    totals = f"documents: {contents.documents:,}, authors: {len(contents.authors):,}"
    skipped = "".join(f"\n  skipped {total:,}: {why}" for why, total in contents.skipped.items())
    return f"{contents.name}: learned from {contents.format} ({totals}){skipped}"
