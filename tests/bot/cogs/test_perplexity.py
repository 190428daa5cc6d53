import re

from tests.bot.helpers import text_of


async def test_the_menu_scores_a_learned_message_with_it_left_out(server):
    await server.moderate("train library", name="lighthouse")
    message = await server.member.send(server.channel, "Which one has been on the floor?")
    result = await server.member.context_menu(server.channel, "How surprising?", message)
    assert "as if I had not" in text_of(result)
    assert "of what is said here" in text_of(result)
    assert text_of(result) == text_of(await server.ask("perplexity", text=message.content))


async def test_the_menu_explains_a_message_with_no_text(server):
    await server.train()
    message = await server.member.send(server.channel, attachments=[("a.png", b"x")])
    result = await server.member.context_menu(server.channel, "How surprising?", message)
    assert result.ephemeral
    assert "no words of its own" in text_of(result)


async def test_an_unsmoothed_model_names_what_it_never_saw(server):
    await server.train()
    text = text_of(await server.ask("perplexity", text="I love dogs", smoothing="none"))
    assert "Perplexity ∞" in text
    assert "“I love dogs” has probability 0" in text


async def test_the_mixture_shows_its_weights_with_a_text_and_without(server):
    await server.moderate("train library", name="lighthouse")
    for options in ({}, {"text": "Which one has been on the floor?"}):
        text = text_of(await server.ask("perplexity", smoothing="mixture", **options))
        assert re.search(r"Kneser-Ney \d+\.\d% · 64 classes", text)
    assert "weights" not in text_of(await server.ask("perplexity"))


async def test_a_slip_gets_a_suggestion_and_gibberish_is_strange(server):
    await server.moderate("train library", name="lighthouse")
    text = text_of(await server.ask("perplexity", text="The seagul is on the qqqq."))
    assert "seagul → **seagull**" in text
    assert "Stranger than" in text
