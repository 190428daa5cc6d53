import asyncio

import pytest

from bot.services.language import Language
from bot.storage.channels import Scope
from corpus_engine import Model
from tests.bot.helpers import HERE, PETS, answers, forget, teach


@pytest.fixture
def learned(monkeypatch):
    """The number of documents in each call that adds some."""
    sizes, add = [], Model.add

    def counting(model, tokenized, source, ids):
        if source:
            sizes.append(len(ids))
        return add(model, tokenized, source, ids)

    monkeypatch.setattr(Model, "add", counting)
    return sizes


async def test_a_restart_loads_the_snapshot_and_replays_only_what_is_newer(open_services, learned):
    services = await open_services()
    await teach(services, PETS)
    await services.cache.close()
    await teach(services, b"newer words")
    expected = await answers(services)
    learned.clear()
    assert await answers(await open_services()) == expected
    assert learned == [1, 8, 1]  # the newer source, then both again for order 4


async def test_a_damaged_snapshot_is_rebuilt_once_for_all_who_wait(open_services, learned):
    services = await open_services()
    await teach(services, PETS)
    expected = await answers(services)
    await services.close()
    services = await open_services()
    await services.store.database.write("UPDATE snapshot_chunks SET data = substr(data, 2)")
    learned.clear()
    assert await asyncio.gather(*(answers(services) for _ in range(5))) == [expected] * 5
    assert learned == [8, 8]  # once for the model, and once for order 4


async def test_a_model_is_saved_once_it_is_idle(services):
    await teach(services, PETS)
    await services.tidy()
    assert await services.store.snapshots.load(HERE.channel_id) is None
    await services.tidy()
    _, data = await services.store.snapshots.load(HERE.channel_id)
    assert Model.from_bytes(data).summary().documents == 8


async def test_another_processs_changes_are_noticed(open_services):
    running, other = await open_services(), await open_services()
    await teach(running, PETS)
    before = await answers(running)
    await teach(other, b'{"author": "Cy", "text": "I love the dog"}', name="extra")
    assert await answers(running) == await answers(other) != before
    await forget(other, "extra")
    assert await answers(running) == before


async def test_past_the_budget_the_oldest_models_are_saved_and_let_go(open_services):
    services = await open_services(memory_mb=1)
    words = " ".join(f"w{number}" for number in range(2000)).encode()
    for channel in range(1, 9):
        await teach(services, words, Scope(channel, 9))
    async with services.cache.use(Language, 8) as language:
        assert 8 * language.nbytes > 2_000_000
    await services.cache.close()
    assert 0 < services.cache.nbytes <= 1_000_000
    assert await services.store.snapshots.load(1)
    assert (await services.training.status(Scope(1, 9))).model.tokens == 2000


async def test_a_model_larger_than_the_budget_is_not_let_go_for_small_ones(open_services):
    services = await open_services(memory_mb=1)
    await teach(services, " ".join(f"w{number}" for number in range(20_000)).encode())
    async with services.cache.use(Language, HERE.channel_id) as giant:
        model = giant.model
    await teach(services, PETS, Scope(2, 9))
    await services.cache.close()
    async with services.cache.use(Language, HERE.channel_id) as giant:
        assert giant.model is model
