import asyncio
import threading
from contextlib import closing
from functools import partial

import pytest

from bot.services.concurrency.workers import HEAVY, Workers
from tests.bot.helpers import on_behalf_of


@pytest.mark.parametrize(
    "lane",
    [lambda it: it.run, lambda it: partial(it.run, size=HEAVY), lambda it: it.download],
    ids=["quick", "bulk", "downloads"],
)
async def test_one_server_cannot_take_every_thread(lane):
    with closing(Workers()) as workers:
        run, go_on = lane(workers), threading.Event()
        crowd = asyncio.gather(*(on_behalf_of(1, run(go_on.wait), n) for n in range(20)))
        try:
            other = asyncio.create_task(on_behalf_of(2, run(lambda: "done")))
            assert await asyncio.wait_for(other, 30) == "done"
        finally:
            go_on.set()
        await crowd


async def test_servers_take_turns_at_drawing():
    with closing(Workers()) as workers:
        drawn = []
        servers = [1, 1, 1, 1, 2]
        await asyncio.gather(
            *(on_behalf_of(n, workers.draw(partial(drawn.append, n))) for n in servers)
        )
        assert drawn == [1, 2, 1, 1, 1]


async def test_a_server_runs_two_threads_at_most_whatever_their_kind():
    with closing(Workers()) as workers:
        go_on, started = threading.Event(), []

        def work():
            started.append(True)
            go_on.wait()

        jobs = (workers.run(work, HEAVY), workers.draw(work), workers.run(work))
        crowd = asyncio.gather(*(on_behalf_of(1, job) for job in jobs))
        try:
            await asyncio.sleep(0.1)
            assert len(started) <= 2
        finally:
            go_on.set()
        await crowd
