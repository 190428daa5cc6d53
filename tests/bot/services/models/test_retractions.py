"""How? and a quiz's reveal show text a second time, but not once it has been forgotten."""

import pytest

from tests.bot.helpers import text_of

TEXT, GONE = "the walrus plays a xylophone", "has since been forgotten or blocked"
WAYS = ["delete", "edit", "leave", "retention", "source", "phrase", "block"]


async def forget(server, way, messages):
    """Each way takes all of these messages, which are the member's and have "walrus" in them."""
    if way == "delete":
        for message in messages:
            server.env.backend.delete_message(server.channel.id, message.id)
        await server.env.settle()
    elif way == "edit":
        for message in messages:
            await server.member.edit(message, "never mind")
    elif way == "leave":
        await server.ask("privacy leave")
    elif way == "retention":
        await server.moderate("settings", retention_days=1)
        configuring = server.env.bot.services.settings
        configuring._clock = lambda now=configuring._clock: now() + 2 * 86_400
        await configuring.expire()
    elif way == "source":
        await server.confirm("forget everything")
    elif way == "phrase":
        await server.confirm("forget phrase", phrase="walrus")
    else:
        await server.moderate("settings", block="walrus")


@pytest.fixture
async def said(server):
    await server.listen()
    await server.moderator.send(server.channel, "xylophone")
    return [await server.say(TEXT)]


async def how(server, babble):
    return text_of(await server.member.click(babble.response, label="How?"))


async def delete_another(server):
    message = await server.say("something unrelated")
    await server.held()
    await forget(server, "delete", [message])


@pytest.mark.parametrize("way", WAYS)
async def test_how_stands_until_its_own_text_goes(server, said, way):
    babble = await server.ask("babble", prompt="the", style="textbook")
    await delete_another(server)
    await server.moderate("settings", block="unrelated")
    assert "xylophone" in await how(server, babble)
    await forget(server, way, said)
    assert GONE in await how(server, babble)


async def test_it_goes_with_a_message_that_a_word_elsewhere_in_it_hides(server):
    await server.train(b"Some words remain.\n\nThe walrus sings. Then a tuba.")
    babble = await server.ask("babble", prompt="The", style="textbook")
    await server.moderate("settings", block="tuba")
    assert GONE in await how(server, babble)


async def test_it_goes_though_each_of_its_words_and_pairs_is_still_known(server, said):
    babble = await server.ask("babble", prompt="the", style="textbook")
    for text in ("the walrus plays", "plays a xylophone"):
        await server.say(text)
    await forget(server, "delete", said)
    assert GONE in await how(server, babble)


async def test_invented_words_cannot_be_traced_so_any_forgetting_counts(server, said):
    await server.moderate("train library", name="lighthouse")
    babble = await server.ask("babble", style="invented", words=5)
    await server.say("learning is not forgetting")
    assert "How I made that" in await how(server, babble)
    await delete_another(server)
    assert GONE in await how(server, babble)


async def test_a_babble_from_a_file_goes_with_a_word_blocked_in_the_file(server):
    file = ("a.txt", b"Some words remain.\n\nThe walrus sings. Then a tuba.")
    babble = await server.ask("babble", prompt="The", style="textbook", file=file)
    await server.moderate("settings", block="remain")
    assert "sings" in await how(server, babble)
    await server.moderate("settings", block="tuba")
    assert GONE in await how(server, babble)


@pytest.fixture
async def chat(server):
    await server.listen()
    return [
        await server.say(f"my {size} walrus {verb} a {thing} today")
        for size, verb, thing in zip(
            ("big", "old", "new", "shy"),
            ("plays", "eats", "plays", "eats"),
            ("tuba", "drum", "harp", "gong"),
            strict=True,
        )
    ]


async def start_round(server, monkeypatch, *, is_real):
    monkeypatch.setattr(
        server.env.bot.services.questions._random, "random", lambda: 0.6 - is_real / 2
    )
    return await server.moderate("quiz", game="Human or bot?")


@pytest.mark.parametrize("is_real", [True, False])
@pytest.mark.parametrize("way", [None, *WAYS])
async def test_a_reveal_stands_until_its_own_text_goes(server, chat, monkeypatch, way, is_real):
    quiz = await start_round(server, monkeypatch, is_real=is_real)
    await (forget(server, way, chat) if way else delete_another(server))
    await server.moderator.click(quiz.response, label="Reveal")
    outcome = "A human wrote that" if is_real else "I made that up"
    assert (GONE if way else outcome) in text_of(quiz)
    assert ("walrus" in text_of(quiz)) == (way is None)


async def test_a_reveal_masks_names_that_have_been_blocked_since(server, chat):
    for pet in ("cat", "newt", "owl"):
        await server.moderator.send(server.channel, f"Please keep my {pet} outside today.")
    quiz = await server.ask("quiz", game="Who said it?")
    await server.member.click(quiz.response, label="mod")
    await server.moderate("settings", block="mod, member")
    await server.member.click(quiz.response, label="Reveal")
    assert "It was **\\[blocked]" in text_of(quiz)
    assert "member" not in text_of(quiz)
