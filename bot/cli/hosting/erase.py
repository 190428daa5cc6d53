"""`smarg erase`."""

from bot.cli.hosting.database import check_ids, with_database
from bot.services.concurrency.workers import Workers
from bot.services.policy.sweeper import Sweeper
from bot.settings import load_settings
from bot.storage.identity import by_username
from bot.storage.store import Store
from bot.storage.tables.tombstones import Tombstone


def erase_member(user_id: int, name: str | None, guild_id: int | None) -> str:
    """Return what to tell the operator."""
    check_ids(user_id, guild_id)
    if name and "#" not in name:
        name = name.lower()  # as every username without a tag is
    tombstone = Tombstone(guild_id, user_id=user_id, author=by_username(name) if name else None)

    async def erase(store: Store, workers: Workers) -> str:
        removed = await Sweeper(store, workers).add([tombstone])
        lines = [f"Documents erased: {removed:,}. They will not be learned again."]
        if not await store.eraser.erase():
            lines.append("The database is being read, so run this again to clear its log.")
        if not name:
            lines.append("Uploaded exports with no user IDs are searched only if you give --name.")
        return "\n".join(lines)

    return with_database(load_settings(), erase, "the erasing is not finished. Run this again")
