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


@pytest.mark.parametrize(
    ("command", "given"),
    [
        ("everything", {}),
        ("source", {"name": "channel messages"}),
        ("member", {"author": "member"}),
        ("phrase", {"phrase": "spam"}),
        ("since", {"when": "1h"}),
    ],
)
async def test_what_is_posted_after_the_count_stays_and_is_reported(server, command, given):
    await server.listen()
    await server.say("counted spam")
    question = await server.moderate(f"forget {command}", **given)
    assert "Forget 1 document?" in text_of(question)
    later = [await server.say(text) for text in ("later spam", "last spam")]
    await server.moderator.click(question.response, label="Forget")
    assert "Forgot 1 document and" in text_of(question)
    assert "kept 2 documents that arrived" in text_of(question)
    assert b"counted" not in on_disk()
    assert "member (2)" in text_of(await server.moderate("train status"))
    server.env.backend.delete_message(server.channel.id, later[0].id)
    await server.restart()
    assert await server.held() == ["last spam"]


async def test_an_upload_after_the_count_stays_too(server):
    await server.train(b"counted spam")
    question = await server.moderate("forget phrase", phrase="spam")
    await server.train(b"later spam")
    await server.moderator.click(question.response, label="Forget")
    assert "kept 1 document that arrived" in text_of(question)
    assert await server.held() == ["later spam"]


async def test_since_takes_chats_pasted_text_and_edits_and_names_what_it_spares(server):
    await server.listen()
    await server.moderate("train text", text="pasted long ago")
    old, _ = [await server.say(text) for text in ("harmless", "untouched")]
    await server.env.advance_time(600)
    server.env.backend.edit_message(server.channel.id, old.id, {"content": "edited spam"})
    await server.moderate("train text", text="pasted spam")
    await server.train(b"an undated book", "book.txt")
    # The last was written just now, nine time zones ahead.
    chat = "31/12/25, 9:00 - Bo: old\n1/1/26, 0:09 - Bo: chat spam\n1/1/26, 9:09 - Bo: far spam"
    await server.upload(chat)
    question, _ = await server.confirm("forget since", when="5m")
    assert "Forget 4 documents?" in question
    assert "spared: **book.txt**." in question
    await server.moderate("train history")
    assert "allow_forgotten" in text_of(await server.train(chat.encode()))
    assert await server.held() == ["an undated book", "old", "pasted long ago", "untouched"]


async def test_since_spares_a_library_corpus_whatever_its_dates(server):
    await server.moderate("train library", name="lighthouse")
    question = text_of(await server.moderate("forget since", when="2020-01-01"))
    assert "Forget 0 documents?" in question
    assert "spared: **lighthouse**." in question


async def test_an_author_goes_whole_even_with_dates_in_the_future(server):
    chat = b"13/1/30, 9:00 - Bo: misdated\n13/1/30, 9:00 - Cy: kept"
    await server.upload(chat)
    await server.confirm("forget member", author="Bo")
    assert "allow_forgotten" in text_of(await server.train(chat))
    assert await server.held() == ["kept"]


async def test_a_refusal_names_the_setting_that_lifts_it(server):
    await server.train(b"spam")
    await server.confirm("forget phrase", phrase="spam")
    assert "allow_forgotten" in text_of(await server.train(b"spam"))
    own = server.member.user
    await own.slash("train text", text="spam")
    await own.click((await own.slash("forget phrase", phrase="spam")).response, label="Forget")
    await own.slash("settings", allow_forgotten=True)
    assert "Learned" in text_of(await own.slash("train text", text="spam"))
