import pytest

from bot.services import derived, queries
from bot.services.queries import Needs, Subject
from bot.storage import documents
from corpus_engine import Model, Tokenization
from tests.bot.helpers import HERE, forget, teach

LOWER_CASE = Needs(Tokenization(lowercase=True))


async def words(services):
    def vocabulary(model: Model):
        with model.open() as memory:
            return " ".join(memory.corpus.live_stream().spelled())

    answer = await services.queries.ask(Subject(HERE), LOWER_CASE, vocabulary)
    return answer.value, answer.partial


async def test_a_derived_model_follows_training_and_forgetting(services):
    await teach(services, b"One", name="first")
    assert await words(services) == ("one", False)
    await teach(services, b"TWO")
    assert await words(services) == ("one two", False)
    await forget(services, "first")
    assert await words(services) == ("two", False)


@pytest.mark.parametrize(
    ("limit", "expected"),
    [(14, ("a b c d e f g h i j k l mm", False)), (5, ("j k l mm", True)), (2, ("mm", True))],
)
async def test_a_large_channel_gives_its_newest_text_and_says_so(
    services, monkeypatch, limit, expected
):
    monkeypatch.setattr(derived, "character_limit", lambda _: limit)
    monkeypatch.setattr(documents, "BATCH_ROWS", 2)
    await teach(services, "\n".join("ABCDEFGHIJKL").encode())
    await teach(services, b"MM")
    assert await words(services) == expected


async def test_heavy_work_on_a_huge_channel_takes_only_its_newest_text(services, monkeypatch):
    monkeypatch.setattr(derived, "character_limit", lambda _: 2)
    monkeypatch.setattr(queries, "MOST_BYTES_FOR_EXPERIMENTS", 3)
    await teach(services, b"a\nb\nc\nd")
    for heavy, expected in ((False, (4, False)), (True, (2, True))):
        answer = await services.queries.ask(Subject(HERE), Needs(heavy=heavy), Model.summary)
        assert (answer.value.documents, answer.partial) == expected
