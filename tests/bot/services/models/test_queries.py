import asyncio
import threading

import pytest

from bot.services.models import queries
from bot.services.models.queries import ModelSpec, Query
from bot.storage.tables.channels import Scope
from corpus_engine import EngineError, Tokenization, lab
from corpus_engine.options import KNESER_NEY
from tests.bot.helpers import HERE, PETS, answers, on_behalf_of, teach


async def test_costly_questions_wait_their_turn_and_hold_up_nothing_else(services, monkeypatch):
    monkeypatch.setattr(queries, "BULK_BYTES", 0)
    greedy, heavy = Scope(2, 8), ModelSpec(heavy=True)
    for scope in (HERE, greedy):
        await teach(services, PETS, scope)
    expected, before = await answers(services), services.cache.nbytes
    entered, go_on = threading.Event(), threading.Event()

    def stalled(_model, **_):
        entered.set()
        go_on.wait(60)

    def ask(needs, question):
        asked = services.queries.ask(Query(greedy), needs, question)
        return asyncio.create_task(on_behalf_of(8, asked))

    crowd = [ask(ModelSpec(Tokenization(stem=1)), stalled)]
    try:
        assert await asyncio.to_thread(entered.wait, 30)
        crowd += [
            ask(heavy, stalled),
            *(ask(ModelSpec(Tokenization(stem=n)), stalled) for n in (2, 3)),
        ]
        assert await asyncio.wait_for(on_behalf_of(9, answers(services)), 30) == expected
        assert (await asyncio.wait_for(ask(ModelSpec(), lambda _, order: order), 30)).value == 3
        assert services.cache.nbytes == before
    finally:
        go_on.set()
    await asyncio.gather(*crowd)


@pytest.mark.parametrize(
    "question",
    [
        lambda model, order: model.babble(words=250, order=order),
        lambda model, order: model.babble(words=250, style="textbook", order=order),
        lambda model, order: model.babble(words=250, estimator=KNESER_NEY, order=order),
        lambda model, order: model.babble(style="invented", order=1),
        lambda model, order: lab.tune(model, classroom=True),
        lab.compare,
        lab.entropy,
    ],
)
async def test_a_question_that_runs_too_long_is_stopped_and_harms_nothing(
    services, monkeypatch, question
):
    await teach(services, PETS)
    expected = await answers(services)
    with monkeypatch.context() as patch:
        patch.setattr(queries, "SECONDS_FOR_A_QUESTION", 0)
        with pytest.raises(EngineError, match="takes too long"):
            await services.queries.ask(Query(HERE), ModelSpec(heavy=True), question)
    assert await answers(services) == expected
