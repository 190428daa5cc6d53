import json
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.connection import unlocked
from bot.storage.tables.history_jobs import Job
from bot.storage.tables.tombstones import Tombstone
from tests.bot.helpers import PETS, teach


@pytest.fixture(autouse=True)
def plain_database(away_from_real_settings, monkeypatch):
    monkeypatch.setenv("SMARG_DATABASE_KEY", "off")


async def test_it_counts_what_a_running_bot_holds_and_shows_no_text(server, beside):
    await server.train()
    await server.listen()
    await server.say("xylophone")
    await server.held()
    found = json.loads((await beside("status", "--json"))[1])
    assert found.pop("disk")["used"] >= Path("smarg.db").stat().st_size
    assert not any(found.pop("erasures").values())
    assert found == {
        "running": True,
        "servers": 1,
        "channels": 1,
        "learning_channels": 1,
        "documents": 9,
        "jobs": [],
    }
    _, text, _ = await beside("status")
    assert "1 with text, 1 learning" in text
    assert not any(word in text for word in ("xylophone", "pets", "Bob", "general"))


async def test_it_lists_jobs_and_erasures_that_a_stopped_bot_left(services, beside):
    store = services.store
    await teach(services, PETS)
    await store.database.write("UPDATE sources SET state = 'loading'")
    await store.database.write("INSERT INTO sources (channel_id, state) VALUES (5, 'stale')")
    await store.history_jobs.save(7, Job(read=300))
    await store.history_jobs.save(8, Job(state="finished"))
    await store.tombstones.add([Tombstone(None, user_id=1)])
    await store.guilds.mark_absent(9, 1, 0)
    await services.close()
    _, text, _ = await beside("status")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {"bot stopped", "documents 0", "unfinished jobs 2"} < set(lines)
    assert lines[-2].endswith(": 8 of 8 documents")
    assert lines[-1] == "history in channel 7: 300 messages"
    assert all(f"{kind}: 1" in text for kind in ("requests", "sources", "servers"))


def test_it_neither_makes_nor_migrates_a_database(smarg):
    assert "Start the bot once" in smarg("status")[2]
    assert not Path("smarg.db").exists()
    with closing(unlocked(Path("smarg.db"), None)) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = Path("smarg.db").read_bytes()
    assert "older Smarg" in smarg("status")[2]
    assert Path("smarg.db").read_bytes() == before
