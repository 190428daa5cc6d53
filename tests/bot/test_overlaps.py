"""A message stays until the last source that holds it goes, and counts once meanwhile."""

from contextlib import suppress
from random import Random

import pytest

from bot.errors import AlreadyLearnedError
from tests.bot.helpers import (
    ELSEWHERE,
    HERE,
    answers,
    exported,
    forget,
    model_text,
    on_disk,
    teach,
    text_of,
)

SAID = [
    f"{day}/5/24, 9:00 - {name}: I love the {word} number {day}"
    for day in range(13, 29)
    for name, word in (("Ann", "cat"), ("Bob", "dog"))
]


def export(start, end):
    return "\n".join(SAID[start:end]).encode()


async def test_forgetting_the_older_export_leaves_the_newer_as_if_it_had_come_alone(services):
    await teach(services, export(0, 20), name="may")
    await teach(services, export(8, 32), name="june")
    await teach(services, export(8, 32), ELSEWHERE)
    await answers(services)
    forgotten = await forget(services, "may")
    assert (forgotten.documents, forgotten.shared) == (8, 12)
    assert await answers(services) == await answers(services, ELSEWHERE)
    await forget(services, "june")
    await forget(services, scope=ELSEWHERE)
    assert b"love" not in on_disk()


@pytest.mark.parametrize("seed", range(3))
async def test_the_model_is_always_the_union_of_the_sources(services, seed):
    random, held = Random(seed), {}
    for step in range(25):
        before = set().union(*held.values())
        if held and random.random() < 0.4:
            del held[name := random.choice(list(held))]
            gone = before.difference(*held.values())
            assert (await forget(services, name)).documents == len(gone)
        else:
            start = random.randrange(28)
            end = start + random.randint(2, 16)
            with suppress(AlreadyLearnedError):
                await teach(services, export(start, end), name=str(step))
                held[str(step)] = set(SAID[start:end])
        expected = sorted(line.partition(": ")[2] for line in set().union(*held.values()))
        assert await model_text(services) == expected


async def test_a_crash_before_the_erasing_only_delays_the_handover(open_services):
    services = await open_services()
    await teach(services, export(0, 4))
    await teach(services, export(2, 6))
    older, _ = await services.forget.sources(HERE)
    await services.store.sources.forget(HERE.channel_id, [older.id])
    await services.close()
    await (services := await open_services()).erase()
    assert len(await model_text(services)) == 4


async def test_a_shared_message_is_counted_once_and_erased_from_both(server):
    await server.upload(export(0, 4))
    await server.upload(export(2, 6))
    status = text_of(await server.moderate("train status"))
    assert "Ann (3), Bob (3)" in status
    assert "Not counted: 2 held by an earlier source too" in status
    question, answer = await server.confirm("forget phrase", phrase="cat")
    assert "Forget 3 documents?" in question
    assert "Forgot 3 documents" in answer
    assert b"cat number" not in on_disk()


async def both(server, first, has_ids):
    """One message in the channel and in an export, which each also have one of their own."""
    await server.listen()
    shared = server.say_unheard("xylophone shared")
    server.say_unheard("only live")
    data = (
        exported(
            (10**18, server.moderator, "only uploaded"), (shared.id, server.member, shared.content)
        )
        if has_ids
        else "Author,Date,Content,Attachments\nmod,2020-01-01,only uploaded,\n"
        f"member,{shared.timestamp},xylophone shared,"
    )
    for step in (first, "upload" if first == "history" else "history"):
        await server.held()  # so that a model in memory has to follow
        await (
            server.upload(data, "export") if step == "upload" else server.moderate("train history")
        )
    assert await server.held() == ["only live", "only uploaded", "xylophone shared"]
    return shared


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("first", ["history", "upload"])
class TestAChannelAndItsExport:
    @pytest.mark.parametrize(
        ("source", "left"), [("export", "only live"), ("channel messages", "only uploaded")]
    )
    async def test_either_keeps_what_they_share(self, server, first, has_ids, source, left):
        await both(server, first, has_ids)
        question, _ = await server.confirm("forget source", name=source)
        assert "Forget 1 document?" in question
        assert "also holds 1 message" in question
        assert await server.held() == [left, "xylophone shared"]

    async def test_the_shared_message_is_the_members_and_is_pooled(self, server, first, has_ids):
        await both(server, first, has_ids)
        assert "member (2)" in text_of(await server.moderate("train status"))
        database = server.env.bot.services.store.database
        await database.write("UPDATE source_totals SET pooled = NULL WHERE kind = 'chat'")
        quiet = server.guild.create_text_channel("quiet")
        await server.env.settle()
        assert await server.held(quiet, None) == ["only live", "xylophone shared"]

    async def test_a_delete_reaches_both(self, server, first, has_ids):
        shared = await both(server, first, has_ids)
        assert sorted(await server.export()) == ["only live", "xylophone shared"]
        assert "2 messages" in text_of(await server.ask("privacy status"))
        server.env.backend.delete_message(server.channel.id, shared.id)
        await server.env.advance_time(60)
        assert await server.held() == ["only live", "only uploaded"]
        assert b"xylophone" not in on_disk()

    async def test_retention_spares_the_upload(self, server, first, has_ids):
        await both(server, first, has_ids)
        await server.skip(2 * 86_400)
        await server.confirm("settings", retention_days=1)
        assert await server.held() == ["only uploaded", "xylophone shared"]


BOOK = b"Alice sat down\nthe cat grinned\nAlice stood up\nthe cat grinned\nthe end"
DATED = b"time,text\n2024-01-01,Alice sat down\n2024-01-02,the end"


@pytest.mark.parametrize("data", [BOOK, DATED], ids=["book", "dated"])
@pytest.mark.parametrize("route", ["block", "forget"])
async def test_training_again_completes_a_file_that_was_learned_in_part(server, route, data):
    if route == "block":
        await server.moderate("settings", block="Alice")
        await server.train(data, "book")
        await server.moderate("settings", unblock="Alice")
    else:
        await server.train(data, "book")
        await server.confirm("forget phrase", phrase="Alice")
        assert "allow_forgotten" in text_of(await server.train(data, "book"))
        await server.moderate("settings", allow_forgotten=True)
    await server.train(data, "book")
    lines = data.decode().splitlines()[data == DATED :]
    assert await server.held() == sorted(line.rpartition(",")[2] for line in lines)
    [source] = await server.env.bot.services.forget.sources(server.scope())
    assert (source.name, source.documents) == ("book", len(lines))
    assert "already learned that here" in text_of(await server.train(data, "book"))


async def test_completing_a_file_keeps_what_another_block_only_hides(server):
    await server.moderate("settings", block="Alice")
    await server.train(BOOK)
    await server.moderate("settings", unblock="Alice", block="cat")
    await server.train(BOOK)
    await server.moderate("settings", unblock="cat")
    assert await server.held() == sorted(BOOK.decode().splitlines())


async def test_the_same_words_on_another_day_are_another_message(server):
    await server.listen()
    await server.say("good morning")
    await server.upload(
        "Author,Date,Content,Attachments\nmember,2020-01-01 09:00,good morning,", "a"
    )
    assert await server.held() == ["good morning"] * 2


async def test_a_confirmation_follows_the_sources_that_came_and_went_meanwhile(server):
    await server.upload(export(0, 6), "may")
    asked = await server.moderate("forget source", name="may")
    await server.upload(export(2, 8), "june")
    await server.moderator.click(asked.response, label="Forget")
    assert "Forgot 2 documents" in text_of(asked)
    assert "also holds 4 messages" in text_of(asked)

    await server.upload(export(4, 10), "july")
    asked = await server.moderate("forget source", name="june")
    await server.confirm("forget source", name="july")
    await server.moderator.click(asked.response, label="Forget")
    assert "changed since I counted" in text_of(asked)
    assert len(await server.held()) == 6
