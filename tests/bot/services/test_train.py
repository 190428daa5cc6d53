import asyncio
import threading

import pytest

from bot.errors import UntrainedError, UserError
from bot.services.ingest.files import Upload
from bot.services.ingest.planner import TrainOptions
from bot.storage.tables.channels import Scope
from corpus_engine import EngineError, Model
from tests.bot.helpers import (
    ELSEWHERE,
    HERE,
    PETS,
    answers,
    forget,
    on_behalf_of,
    on_disk,
    teach,
    unobserved,
)

LARGE = "\n".join(f"xylophone number {n} plays on" for n in range(25_000)).encode()


async def test_a_failure_midway_learns_nothing_and_leaves_nothing(services):
    async def fail_midway(progress):
        if progress.done:
            raise OSError("disk full")

    await teach(services, PETS)
    before = await answers(services)
    with pytest.raises(OSError, match="disk full"):
        await teach(services, LARGE, observer=fail_midway)
    assert await answers(services) == before
    assert b"xylophone" in on_disk()
    await services.erase()
    assert b"xylophone" not in on_disk()
    assert (await teach(services, LARGE)).contents.documents == 25_000


async def test_a_half_stored_source_shows_only_as_progress(services):
    seen = []

    async def look(progress):
        if progress.stage == "storing":
            seen.append((await services.train.status(HERE)).job.done)
            with pytest.raises(UntrainedError):
                await answers(services)

    await teach(services, LARGE, observer=look)
    assert seen == [0, 20_000]


async def test_channels_answer_while_others_fill_every_bulk_thread(services, monkeypatch):
    await teach(services, PETS, ELSEWHERE)
    expected = await answers(services, ELSEWHERE)
    entered, release, add = threading.Semaphore(0), threading.Event(), Model.add

    def stalled(*arguments):
        entered.release()
        release.wait(30)
        return add(*arguments)

    monkeypatch.setattr(Model, "add", stalled)
    jobs = asyncio.gather(
        *(on_behalf_of(n, teach(services, LARGE, Scope(10 + n, n))) for n in range(10))
    )
    try:
        for _ in range(2):
            assert await asyncio.to_thread(entered.acquire, timeout=20)
        assert await asyncio.wait_for(answers(services, ELSEWHERE), 20) == expected
    finally:
        release.set()
        await jobs


async def test_the_same_file_twice_at_once_is_learned_once(services):
    first, second = await asyncio.gather(
        teach(services, PETS), teach(services, PETS), return_exceptions=True
    )
    assert first.model.documents == 8
    assert isinstance(second, UserError)


@pytest.mark.parametrize("failure", [MemoryError, asyncio.CancelledError])
async def test_a_source_that_is_stored_but_not_learned_is_taken_back(services, failure):
    async def fail_at_the_end(progress):
        if progress.stage == "learning":
            raise failure

    await teach(services, PETS)
    before = await answers(services)
    with pytest.raises(failure):
        await teach(services, b"one more line", observer=fail_at_the_end)
    assert await answers(services) == before
    assert (await teach(services, b"one more line")).model.documents == 9


async def test_a_server_and_a_dm_each_have_a_limit_which_forgetting_frees(open_services):
    services = await open_services(max_server_mb=1, max_dm_mb=1)
    await teach(services, LARGE)
    with pytest.raises(UserError, match="this server past its 1 MB"):
        await teach(services, LARGE, ELSEWHERE)
    await teach(services, b"x" * 1_000_000, Scope(3, None))
    await teach(services, LARGE, Scope(4, None))
    with pytest.raises(UserError, match="this DM past"):
        await services.train.file(
            Scope(3, None), unobserved, Upload("a", 1, pytest.fail), TrainOptions()
        )
    await forget(services)
    assert (await teach(services, LARGE, ELSEWHERE)).model.documents == 25_000


async def test_a_file_known_to_be_too_large_is_never_downloaded(services):
    with pytest.raises(EngineError, match="more than 100 MB"):
        await services.train.file(HERE, unobserved, Upload("a", 10**9, pytest.fail), TrainOptions())
