"""`smarg import`."""

import time
from collections.abc import Sequence
from pathlib import Path

from bot.cli.hosting.database import check_ids, with_database
from bot.cli.options import Reader
from bot.cli.output import printable, progress
from bot.cli.paths import check_one_stdin
from bot.errors import AlreadyLearnedError, UserError
from bot.services.concurrency.workers import Workers
from bot.services.ingest.importer import Importer, Progress
from bot.services.ingest.planner import Contents, Plan, TrainOptions
from bot.settings import load_settings
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.sources import Kind
from corpus_engine.readers.containers import merged
from corpus_engine.readers.inputs import is_in_library, name_of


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
    check_one_stdin(*paths)
    settings = load_settings()

    async def import_each(store: Store, workers: Workers) -> None:
        scope = await _scope(store, channel, server)
        importer = Importer(store, workers, settings, time.time)
        for path in paths:
            readings = reader.read(*reader.fetch(path), author=author, names_as_written=True)
            reading = merged(readings, Path(name_of(path)).name or str(path))
            kind: Kind | None = "library" if is_in_library(path) else None
            options = TrainOptions(author, quotable=quotable, kind=kind)
            try:
                plan = await importer.planner.plan(scope, reading, options)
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
    notes = "".join(f"\n  {note}" for note in contents.notes)
    return f"{contents.name}: learned from {contents.format} ({totals}){skipped}{notes}"
