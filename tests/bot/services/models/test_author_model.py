import json
from functools import partial
from types import SimpleNamespace

import pytest

from bot.services.models import author_model
from bot.services.models.author_model import HeldOutRecord
from bot.services.models.sample import Sample
from bot.storage.tables import documents as storage
from corpus_engine import AuthorModel


async def test_a_large_model_is_tested_once_and_nobody_waits_for_it():
    chores = []
    background = SimpleNamespace(offer=lambda chore: not chores.append(chore))
    record = HeldOutRecord(SimpleNamespace(background=background))
    record.changes = 9000
    latest = partial(record.latest, 9000, 10**6, lambda: "the record")
    assert [await latest(), await latest()] == [None, None]
    chores.pop()()
    assert await latest() == "the record"
    assert not chores
    record.changes += 500
    assert (await latest(), len(chores)) == ("the record", 1)


@pytest.mark.parametrize("order", [1, -1])
async def test_it_learns_the_newest_messages_wherever_they_are_stored(server, monkeypatch, order):
    monkeypatch.setattr(storage, "BATCH_ROWS", 7)
    monkeypatch.setattr(author_model, "Sample", partial(Sample, 20))
    rows = [{"author": "ab"[n % 2], "text": f"number {n}", "time": 1e9 + n} for n in range(100)]
    await server.upload("\n".join(map(json.dumps, rows[::order])).encode(), "chat.jsonl")
    held, rank = [], AuthorModel.rank
    monkeypatch.setattr(
        AuthorModel, "rank", lambda m, **k: held.extend(m.documents()) or rank(m, **k)
    )
    await server.ask("whowrote", text="a number")
    assert sorted(item.text for item in held) == [row["text"] for row in rows[80:]]
