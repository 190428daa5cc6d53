"""Learning the earlier messages of members who joined after a channel's history was read."""

from contextlib import aclosing

from bot.logs import log
from bot.services.ingest.history_reader import HistoryReader
from bot.services.ingest.overlaps import ExportIndex
from bot.storage.tables.backfills import Batch
from bot.storage.tables.history_jobs import Job


async def backfill(reader: HistoryReader, job: Job, batch: Batch, uploaded: ExportIndex) -> None:
    """Read what the moderator's run read, and what has come since if the channel is learning."""
    store, members = reader.store, set(batch.user_ids)
    is_learning = (await store.settings.of(reader.scope)).learning
    newest = None if is_learning else job.backfill_until
    is_whole = job.state == "finished" and job.read != job.limit
    for place_id in sorted(await reader.discord.places(reader.scope, archived=True)):
        # A thread that was started after the run holds nothing older than that.
        was_not_reached = job.place_id < place_id < (job.backfill_until or 0) and not is_whole
        if place_id < batch.place_id or was_not_reached:
            continue
        stopped_here = place_id == job.place_id and not is_whole
        oldest = (job.before or job.backfill_until or 0) if stopped_here else 0
        before = batch.before if place_id == batch.place_id else newest
        async with aclosing(reader.pages(place_id, before)) as pages:
            async for page in pages:
                theirs = [post for post in page if post.author_id in members and post.id >= oldest]
                await reader.learn(theirs, uploaded)
                batch = await store.backfills.advance(batch, place_id, page[-1].id)
                if page[-1].id <= oldest:
                    break
    await store.backfills.finish(batch)
    log.info("Backfilled channel %d. Members: %d.", batch.channel_id, len(members))
