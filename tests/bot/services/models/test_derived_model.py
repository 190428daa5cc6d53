import pytest

from bot.services.models import text_limit
from bot.services.models.queries import ModelSpec, Query
from bot.storage.tables import documents
from corpus_engine import Tokenization
from tests.bot.helpers import HERE, forget, summary, teach

LOWER_CASE = ModelSpec(Tokenization(lowercase=True))


async def words(services):
    def vocabulary(model, order):
        with model.open() as memory:
            return " ".join(memory.corpus.live_stream().spelled())

    answer = await services.queries.ask(Query(HERE), LOWER_CASE, vocabulary)
    return answer.value, answer.partial


async def test_a_derived_model_follows_training_and_forgetting(services):
    await teach(services, b"One", name="first")
    assert await words(services) == ("one", False)
    await teach(services, b"TWO")
    assert await words(services) == ("one two", False)
    await forget(services, "first")
    assert await words(services) == ("two", False)


def limit_tokens(monkeypatch, tokens):
    monkeypatch.setattr(text_limit, "MAX_NGRAMS", 2 * tokens)


async def summarised(services, needs):
    answer = await services.queries.ask(Query(HERE), needs, summary)
    return answer.value.documents, answer.partial


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        (39, ("a b c d e f g h i j k l mm", False)),
        (13, ("j k l mm", True)),
        (3, ("mm", True)),
    ],
)
async def test_a_large_channel_gives_its_newest_text_and_says_so(
    services, monkeypatch, limit, expected
):
    limit_tokens(monkeypatch, limit)  # of which a line takes three, with its markers
    monkeypatch.setattr(documents, "BATCH_ROWS", 2)
    await teach(services, "\n".join("ABCDEFGHIJKL").encode())
    await teach(services, b"MM")
    assert await words(services) == expected


async def test_a_model_is_cut_when_it_outgrows_the_limit_and_is_whole_again_after(
    services, monkeypatch
):
    limit_tokens(monkeypatch, 6)
    await teach(services, b"A\nB")
    assert await words(services) == ("a b", False)
    await teach(services, b"C", name="more")
    assert await words(services) == ("b c", True)
    await forget(services, "more")
    assert await words(services) == ("a b", False)


async def test_many_short_documents_are_limited_too(services, monkeypatch):
    monkeypatch.setattr(text_limit, "MAX_DOCUMENTS", 3)
    monkeypatch.setattr(documents, "BATCH_ROWS", 2)
    await teach(services, "\n".join("ABCDEFGHIJKL").encode())
    await teach(services, b"MM")
    assert await words(services) == ("k l mm", True)


async def test_heavy_work_on_a_huge_channel_takes_only_its_newest_text(services, monkeypatch):
    limit_tokens(monkeypatch, 7)
    await teach(services, b"a\nb\nc\nd")
    assert await summarised(services, ModelSpec()) == (4, False)
    assert await summarised(services, ModelSpec(heavy=True)) == (2, True)


@pytest.mark.parametrize("counted", [True, False])
async def test_a_higher_order_takes_less_text(services, monkeypatch, counted):
    limit_tokens(monkeypatch, 14)
    await teach(services, b"a\nb\nc\nd")
    assert await summarised(services, ModelSpec(order=3, heavy=True, counted=counted)) == (4, False)
    assert await summarised(services, ModelSpec(order=5, heavy=True, counted=counted)) == (2, True)


async def test_a_corpus_is_held_to_the_same_limit(services, monkeypatch):
    limit_tokens(monkeypatch, 1000)
    subject, needs = Query(HERE, corpus="lighthouse"), ModelSpec(Tokenization("chars"), 8)
    answer = await services.queries.ask(subject, needs, lambda model, order: model.token_count)
    assert answer.partial
    assert 200 < answer.value <= 2000 // 7
