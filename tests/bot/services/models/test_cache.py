import asyncio

import pytest

from bot.services.models.channel_model import ChannelModel
from bot.services.models.queries import ModelSpec, Query
from bot.storage.tables.channels import Pool, Scope
from corpus_engine import Model, Tokenization
from tests.bot.helpers import HERE, PETS, answers, forget, on_behalf_of, teach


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
    assert await services.store.snapshots.load(Pool.of(HERE)) is None
    await services.tidy()
    data = await services.store.snapshots.load(Pool.of(HERE))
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
    words = " ".join(f"w{number}" for number in range(5500)).encode()
    for channel in range(1, 9):
        await teach(services, words, Scope(channel, 9))
    async with services.cache.use(ChannelModel, Pool(9, (8,))) as language:
        assert 8 * language.nbytes > 2_000_000
    await services.cache.close()
    assert 0 < services.cache.nbytes <= 1_000_000
    assert await services.store.snapshots.load(Pool(9, (1,)))
    assert (await services.train.status(Scope(1, 9))).model.tokens == 5500


async def test_a_model_larger_than_the_budget_is_not_let_go_for_small_ones(open_services):
    services = await open_services(memory_mb=1)
    await teach(services, " ".join(f"w{number}" for number in range(50_000)).encode())
    async with services.cache.use(ChannelModel, Pool.of(HERE)) as giant:
        model = giant.model
    await teach(services, PETS, Scope(2, 9))
    await services.cache.close()
    async with services.cache.use(ChannelModel, Pool.of(HERE)) as giant:
        assert giant.model is model


WORDS = " ".join(f"w{number}" for number in range(5500)).encode()


async def model_in(services, scope, needs=None):
    asked = services.queries.ask(Query(scope), needs or ModelSpec(), lambda model, order: model)
    return (await on_behalf_of(scope.guild_id, asked)).value


async def test_a_servers_derived_models_push_out_only_each_other(open_services):
    services, greedy = await open_services(memory_mb=1), Scope(2, 8)
    await teach(services, PETS)
    await teach(services, WORDS, greedy)
    kept = [await model_in(services, scope) for scope in (HERE, greedy)]
    for stem in range(5, 21):
        latest = await model_in(services, greedy, needs := ModelSpec(Tokenization(stem=stem)))
        assert services.cache.nbytes <= 1_000_000
    await services.cache.close()
    assert 16 * latest.nbytes > 2_000_000
    assert await model_in(services, greedy, needs) is latest
    assert [await model_in(services, scope) for scope in (HERE, greedy)] == kept


async def test_a_derived_model_that_overfills_the_cache_is_not_kept(open_services):
    services = await open_services(memory_mb=1)
    await teach(services, PETS)
    await teach(services, WORDS, greedy := Scope(2, 8))
    kept = await model_in(services, HERE)
    needs = ModelSpec(Tokenization("chars"), 8)
    asked = services.queries.ask(
        Query(greedy), needs, lambda model, order: model.perplexity("w1", order=order)
    )
    await on_behalf_of(8, asked)
    await services.cache.close()
    assert services.cache.nbytes <= 1_000_000
    assert await model_in(services, HERE) is kept


async def test_a_server_with_many_channels_gives_up_its_own_models_first(open_services):
    services = await open_services(memory_mb=2)
    await teach(services, PETS)
    kept = await model_in(services, HERE)
    for channel in range(2, 14):
        await on_behalf_of(8, teach(services, WORDS, Scope(channel, 8)))
        await services.cache.close()
    assert 12 * (await model_in(services, Scope(13, 8))).nbytes > 2_000_000
    assert services.cache.nbytes <= 2_000_000
    assert await model_in(services, HERE) is kept


async def test_word_classes_made_in_the_background_come_to_be_counted(services):
    await teach(services, WORDS)
    await teach(services, PETS, other := Scope(2, 9))
    await model_in(services, other)
    model, before = await model_in(services, HERE), services.cache.nbytes
    size = model.nbytes
    model.prepare()
    for _ in range(50):
        await model_in(services, other)
    assert services.cache.nbytes - before == model.nbytes - size > 0
