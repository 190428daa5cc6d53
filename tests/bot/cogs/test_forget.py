from tests.bot.helpers import text_of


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
