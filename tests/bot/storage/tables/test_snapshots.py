import asyncio

from tests.bot.helpers import HERE, forget, on_disk, teach


async def test_the_newest_snapshot_comes_back_whole(services):
    await teach(services, b"a")
    snapshots, data = services.store.snapshots, bytes(range(256)) * 9000
    await snapshots.save(HERE.channel_id, 1, b"older")
    await snapshots.save(HERE.channel_id, 1, data)
    assert await snapshots.load(HERE.channel_id) == (1, data)


async def test_a_snapshot_taken_before_forgetting_is_never_written_after_it(services):
    await teach(services, b"a")
    snapshots, data = services.store.snapshots, b"xylophone " * 3_000_000
    await asyncio.gather(snapshots.save(HERE.channel_id, 1, data), forget(services))
    await snapshots.save(HERE.channel_id, 1, data)
    assert await snapshots.load(HERE.channel_id) is None
    assert b"xylophone" not in on_disk()
