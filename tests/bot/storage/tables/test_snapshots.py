import asyncio

from bot.storage.tables.channels import Pool
from tests.bot.helpers import HERE, forget, on_disk, teach

POOL = Pool.of(HERE)


async def test_the_newest_snapshot_comes_back_whole(services):
    await teach(services, b"a")
    state = await services.store.channels.state(POOL)
    snapshots, data = services.store.snapshots, bytes(range(256)) * 9000
    await snapshots.save(POOL, state, b"older")
    await snapshots.save(POOL, state, data)
    assert await snapshots.load(POOL) == data


async def test_a_snapshot_taken_before_forgetting_is_never_written_after_it(services):
    await teach(services, b"a")
    state = await services.store.channels.state(POOL)
    snapshots, data = services.store.snapshots, b"xylophone " * 3_000_000
    await asyncio.gather(snapshots.save(POOL, state, data), forget(services))
    await snapshots.save(POOL, state, data)
    assert await snapshots.load(POOL) is None
    assert b"xylophone" not in on_disk()
