import pytest

from tests.bot.helpers import exported, on_disk, text_of


async def test_a_source_is_shown_then_forgotten_for_good(server):
    await server.train()
    before = text_of(await server.ask("perplexity", text="my secret cat"))
    await server.train(b"my secret cat", "diary.txt")
    assert text_of(await server.ask("perplexity", text="my secret cat")) != before

    [choice] = await server.moderator.autocomplete(server.channel, "forget source", "name", "DIA")
    question = await server.moderate("forget source", name=choice["value"])
    assert question.ephemeral
    assert "Forget 1 document?" in text_of(question)
    await server.moderator.click(question.response, label="Forget")
    assert text_of(question) == "Forgot 1 document and erased the stored text."
    assert text_of(await server.ask("perplexity", text="my secret cat")) == before
    await server.restart()
    assert text_of(await server.ask("perplexity", text="my secret cat")) == before


async def test_everything_goes_and_can_be_learned_again(server):
    await server.train()
    question = await server.moderate("forget everything")
    await server.moderator.click(question.response, label="Forget")
    assert "haven't learned anything" in text_of(await server.ask("babble"))
    assert "nothing to forget" in text_of(await server.moderate("forget everything"))
    assert "8 messages" in text_of(await server.train())


async def test_only_what_was_shown_goes(server):
    await server.train()
    question = await server.moderate("forget everything")
    await server.moderate("train text", text="learned meanwhile")
    await server.moderator.click(question.response, label="Forget")
    assert text_of(await server.ask("babble")).startswith("learned meanwhile")


async def test_cancelling_or_waiting_forgets_nothing(server):
    await server.train()
    cancelled, ignored = [await server.moderate("forget everything") for _ in range(2)]
    await server.moderator.click(cancelled.response, label="Cancel")
    await server.env.advance_time(301)
    for question in (cancelled, ignored):
        assert text_of(question) == "Nothing was forgotten."
        assert not question.response.components
    assert "8 documents" in text_of(await server.moderate("train status"))


async def test_an_unknown_source_lists_the_real_ones(server):
    await server.train()
    assert "pets.jsonl" in text_of(await server.moderate("forget source", name="cats"))


@pytest.mark.parametrize("route", ["member", "author", "phrase", "since"])
async def test_what_was_forgotten_does_not_come_back_but_later_words_are_learned(server, route):
    await server.listen()
    await server.moderator.send(server.channel, "good morning")
    await server.env.advance_time(120)
    spam = [await server.say(text) for text in ("FREE nitro!", "get **free** Nitro here")]
    command, given = {
        "member": ("member", {"member": server.member}),
        "author": ("member", {"author": "MEMBER"}),
        "phrase": ("phrase", {"phrase": "free nitro"}),
        "since": ("since", {"when": "1m"}),
    }[route]
    question, answer = await server.confirm(f"forget {command}", **given)
    assert "Forget 2 documents?" in question
    assert answer == "Forgot 2 documents and erased the stored text."
    assert b"nitro" not in on_disk().lower()

    await server.moderate("train history")
    export = exported(*((item.id, server.member, item.content) for item in spam))
    assert "forgotten before: 2" in text_of(await server.train(export))
    await server.say("free nitro is a scam")
    await server.restart()
    assert await server.held() == ["free nitro is a scam", "good morning"]

    await server.moderate("settings", allow_forgotten=True)
    await server.moderate("train history")
    assert len(await server.held()) == 4


async def test_the_channels_messages_can_go_while_learning_carries_on(server):
    await server.listen()
    await server.say("first")
    await server.confirm("forget everything")
    await server.restart()
    await server.say("second")
    assert await server.held() == ["second"]


async def test_an_upload_with_nothing_left_loses_its_name_too(server):
    await server.train(b"just one line", "xylophone.txt")
    await server.confirm("forget phrase", phrase="one line")
    assert b"xylophone" not in on_disk()


async def test_what_was_forgotten_in_its_redacted_form_stays_out(server):
    chat = b"1/2/24, 9:00 - +49 151 2345678: hi\n1/2/24, 9:01 - Bo: buy 555-123-4567 pills\n"
    await server.confirm("train file", file=("chat.txt", chat))
    names = await server.moderator.autocomplete(server.channel, "forget member", "author", "Cont")
    await server.confirm("forget member", author=names[0]["value"])
    await server.confirm("forget phrase", phrase="buy pills")
    await server.confirm("train file", file=("chat.txt", chat + b"1/2/24, 9:02 - Bo: new"))
    assert await server.held() == ["new"]


async def test_an_author_forgotten_by_name_stays_out_of_the_history(server):
    await server.ask("privacy join")
    server.say_unheard("spam")
    export = b"Author,Date,Content,Attachments\nmember,2026-01-01,spam,"
    await server.confirm("train file", file=("chat.csv", export))
    await server.confirm("forget member", author="member")
    await server.moderate("train history")
    assert await server.held() == []
