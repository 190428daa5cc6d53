"""Snapshots that have been damaged while the bot was stopped."""

import os

from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord
from tests.faults import helpers
from tests.faults.helpers import PATIENCE, lines, totals, totals_of, train

WRONG_BYTES, CUT_SHORT, BAD_SECTOR = CHANNELS = 1, 2, 3
OWN = "snapshot_id IN (SELECT id FROM snapshots WHERE channel_id = ?)"


def damage(folder):
    # The snapshot that was written last takes up the end of the file.
    with (folder / "smarg.db").open("r+b") as file:
        file.seek(-20_000, os.SEEK_END)
        file.write(b"damage")
    with helpers.connect(folder, "key") as database:
        changed = "unhex(hex(substr(data, 1, 999)) || '0BAD0BAD' || hex(substr(data, 1004)))"
        for channel, data in {WRONG_BYTES: changed, CUT_SHORT: "substr(data, 1, 999)"}.items():
            update = f"UPDATE snapshot_chunks SET data = {data} WHERE {OWN}"
            assert database.execute(update, [channel]).rowcount == 1


async def test_a_damaged_snapshot_is_rebuilt_from_the_documents(tmp_path):
    texts = {n: lines(f"channel{n}", 3000 if n == BAD_SECTOR else 100) for n in CHANNELS}
    async with FakeDiscord(deadline=PATIENCE) as discord:

        async def babbles():
            return [await discord.ask("babble", channel=channel, seed=1) for channel in CHANNELS]

        async with started(discord, tmp_path) as bot:
            for channel in CHANNELS:
                await train(discord, channel, "text", texts[channel])
            before = await babbles()
            assert await bot.stop() == 0
        damage(tmp_path)
        async with started(discord, tmp_path) as bot:
            assert await babbles() == before
            assert "SQLITE_CORRUPT" in bot.output
            for channel in CHANNELS:
                assert await totals(discord, channel) == totals_of(texts[channel])
            # A page that cannot be read cannot be blanked either, but it holds up no other.
            assert "could not erase" in await helpers.forget(discord, "everything", BAD_SECTOR)
            assert await totals(discord, BAD_SECTOR) == (0, 0, 0)
            assert "and erased" in await helpers.forget(discord, "everything", CUT_SHORT)
