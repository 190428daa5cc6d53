import discord
import pytest

from tests.bot.helpers import exported, text_of

WHO, HUMAN_OR_BOT = "Who said it?", "Human or bot?"


def labels(result):
    return [button["label"] for row in result.response.components for button in row["components"]]


@pytest.fixture
async def chat(server):
    """Each text, and the message that it is."""
    await server.listen()
    sent = []
    for pet in ("cat", "newt", "owl", "yak", "eel", "bee"):
        sent.append(await server.say(f"i love my {pet} so much lol"))
        sent.append(
            await server.moderator.send(server.channel, f"Please keep my {pet} outside today.")
        )
    return {message.content: message for message in sent}


def shown(result, chat):
    return next(
        (message for text, message in chat.items() if f"> {text}\n" in text_of(result)), None
    )


async def test_one_answer_a_player_and_then_the_reveal(server, chat):
    quiz = await server.ask("quiz")
    author = shown(quiz, chat).author
    assert sorted(labels(quiz)) == ["Reveal", "member", "mod"]
    other = "mod" if author.name == "member" else "member"
    assert (await server.member.click(quiz.response, label=author.name)).ephemeral
    assert "already" in text_of(await server.member.click(quiz.response, label=other))
    await server.moderator.click(quiz.response, label=other)
    assert "Only whoever" in text_of(await server.moderator.click(quiz.response, label="Reveal"))
    await server.env.advance_time(31)
    assert f"It was **{author.name}**. I got it" in text_of(quiz)
    assert "Matched the model: member" in text_of(quiz)
    assert "Missed: mod" in text_of(quiz)
    assert not quiz.response.components


async def test_human_or_bot_tells_the_truth_about_both(server, chat):
    kinds = set()
    for _ in range(25):
        quiz = await server.ask("quiz", game=HUMAN_OR_BOT)
        kinds.add(is_real := bool(shown(quiz, chat)))
        for label in ("Human", "Reveal"):
            await server.member.click(quiz.response, label=label)
        assert ("Beat the model" if is_real else "Fooled") in text_of(quiz)
    assert kinds == {True, False}


async def test_a_message_forgotten_in_mid_round_is_taken_down(server, chat):
    quiz = await server.ask("quiz", game=WHO)
    server.env.backend.delete_message(server.channel.id, shown(quiz, chat).id)
    await server.member.click(quiz.response, label="mod")
    assert "has since been forgotten" in text_of(quiz)
    assert not shown(quiz, chat)


async def test_only_members_who_consent_now_are_quoted(server):
    await server.moderate("settings", consent="everyone")
    await server.moderate("learning on")
    for member in (server.member, server.moderator) * 3:
        await member.send(server.channel, f"some words from {member.name}")
    assert labels(await server.ask("quiz"))
    await server.moderate("settings", consent="joined")
    assert "too little" in text_of(await server.ask("quiz", game=WHO))


@pytest.mark.parametrize("quotable", [False, True])
async def test_an_uploaded_chat_is_quoted_only_if_its_uploader_allowed_that(server, quotable):
    authors = (server.member, server.moderator) * 4
    data = exported(*((10**18 + n, by, f"some words, number {n}") for n, by in enumerate(authors)))
    await server.confirm("train file", file=("chat.json", data), quotable=quotable)
    assert ("some words" if quotable else "did not allow") in text_of(await server.ask("quiz"))


async def test_a_round_from_a_closed_channel_is_private_and_ends_with_its_answer(server, chat):
    lobby = server.guild.create_text_channel("lobby")
    await server.overwrite(server.member, discord.PermissionOverwrite(view_channel=False))
    quiz = await server.moderator.slash(lobby, "quiz", channel=server.channel)
    assert quiz.ephemeral
    await server.moderator.click(quiz.response, label="mod")
    assert "It was" in text_of(quiz)
