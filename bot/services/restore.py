"""Bringing a restored database up to date with what members have withdrawn since its backup."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.services.policy.sweeper import Sweeper, in_batches
from bot.storage.database import DatabaseError
from bot.storage.recovery import Recovery
from bot.storage.store import Store
from bot.storage.tables.tombstones import Tombstone


class Consents(NamedTuple):
    tombstones: list[Tombstone]
    #: Pairs of a user and a server.
    joined: set[tuple[int, int]]

    @classmethod
    async def of(cls, store: Store) -> "Consents":
        return cls(await store.tombstones.every(), await store.tombstones.joined(None))


class Restored(NamedTuple):
    erased: int
    #: Whether every deleted message and forgotten source could be told.
    is_exact: bool


async def bring_up_to_date(
    store: Store, sweeper: Sweeper, old: Path, key: str | None, consents: Consents | None
) -> Restored:
    """`consents` are the old database's, if they could be read. With none, nobody has joined."""
    recovery, erased, is_exact = Recovery(store.database), 0, False
    await store.eraser.abandon_unfinished()
    await recovery.withdraw_consents()
    if consents:
        try:
            async with recovery.beside(old, key) as is_related:
                if is_related:
                    for channel_id, source_id in await recovery.forgotten_sources():
                        erased += await store.sources.forget(channel_id, [source_id])
                    blanked = await recovery.blanked_since()
                    erased += await in_batches(store.removals.remove_rows, blanked)
                    await recovery.keep_erasures()
                is_exact = is_related
        except DatabaseError:  # the old one is damaged, which is why it is being replaced
            is_exact = False
        known = set(await store.tombstones.every())
        members = {user_id for user_id, _ in consents.joined}
        for tombstone in consents.tombstones:
            # A leaver may have joined before the backup, and left again in just the same way.
            is_out = tombstone.user_id not in members
            if (is_out and not tombstone.channel_id) or tombstone not in known:
                # Its last row may mean nothing in this database.
                erased += await sweeper.add([replace(tombstone, last_row=None)])
        for user_id, guild_id in consents.joined:
            await store.tombstones.join(guild_id, user_id)
    await recovery.skip_ids()
    await store.eraser.erase()
    return Restored(erased, is_exact)
