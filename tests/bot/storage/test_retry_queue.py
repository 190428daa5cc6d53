import logging
from contextlib import closing

import pytest
import sqlcipher3

from bot.services.ingest.posts import Post
from bot.storage.database import DatabaseError
from tests.bot.helpers import HERE, on_disk, teach


@pytest.fixture
async def rival(services):
    """Another program's connection, for whose lock the bot does not wait."""
    await services.store.database.write("PRAGMA busy_timeout = 0")
    with closing(sqlcipher3.connect("smarg.db", isolation_level=None)) as connection:
        yield connection


async def test_an_upload_that_could_not_even_be_taken_back_is_erased_later(services, rival):
    async def lock_midway(progress):
        if progress.done and not rival.in_transaction:
            rival.execute("BEGIN IMMEDIATE")

    data = "\n".join(f"leftover {n}" for n in range(30_000)).encode()
    with pytest.raises(DatabaseError):
        await teach(services, data, observer=lock_midway)
    with pytest.raises(DatabaseError):
        await services.erase()
    rival.execute("ROLLBACK")
    assert await services.store.sources.bytes_held(HERE)
    await services.erase()
    assert not await services.store.sources.bytes_held(HERE)
    assert b"leftover" not in on_disk()


async def test_stopping_with_messages_that_cannot_be_stored_is_logged(services, rival, caplog):
    await services.store.settings.listen(HERE)
    rival.execute("BEGIN IMMEDIATE")
    await services.inbox.enqueue(Post.deleted(HERE, HERE.channel_id, 5))
    with caplog.at_level(logging.ERROR):
        await services.close()
    assert "SQLITE_BUSY" in caplog.text
