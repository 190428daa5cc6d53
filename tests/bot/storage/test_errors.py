import asyncio
import os

import pytest

from bot.storage.database import Database, DatabaseError
from bot.storage.errors import explanation_of


@pytest.fixture
async def database(tmp_path):
    opened = Database(tmp_path / "smarg.db", "key", 0)
    await opened.open()
    await opened.write("CREATE TABLE large (data)")
    yield opened
    await opened.close()


async def test_running_out_of_pages_is_a_full_disk_and_a_bug_has_no_cause(database):
    await database.write("PRAGMA max_page_count = 1")
    with pytest.raises(DatabaseError) as full:
        await database.write("INSERT INTO large VALUES (randomblob(100000))")
    assert "disk is full" in explanation_of(full.value)
    with pytest.raises(DatabaseError) as bug:
        await database.read("SELECT nothing")
    assert explanation_of(bug.value) is None


async def test_a_damaged_page_fails_only_what_needs_it(database, tmp_path):
    await database.write("INSERT INTO large VALUES (randomblob(100000))")
    await database.close()
    with (tmp_path / "smarg.db").open("r+b") as file:
        file.seek(-20_000, os.SEEK_END)
        file.write(b"damage")
    await database.open()
    reads = map(database.read, ("SELECT data FROM large", "SELECT count(*) FROM channels"))
    damaged, sound = await asyncio.gather(*reads, return_exceptions=True)
    assert "damaged" in explanation_of(damaged)
    assert sound == [(0,)]
    with pytest.raises(DatabaseError):
        await database.write("UPDATE large SET data = NULL")
    assert await database.write("INSERT INTO channels (id) VALUES (7) RETURNING id") == [(7,)]
