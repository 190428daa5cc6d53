import discord
import pytest


@pytest.fixture
def channel_learning():
    return False


def said(server):
    history = server.channel.history(viewer=server.moderator)
    return [
        item.content
        for item in history
        if item.content and item.author.id == server.env.bot.user.id
    ]


async def test_a_mention_or_a_reply_is_answered_on_its_word_with_no_privileged_intent(server):
    mention = server.env.bot.user.mention
    await server.say(f"hello {mention}")
    await server.train()
    await server.say("the dog, unaddressed")
    await server.say(f"{mention} what of that dog ||cat||")
    answer = server.channel.last_message
    assert not server.env.backend.get_message(server.channel.id, answer.id).ping_user_ids
    await server.member.send(server.channel, "and the cat?", reply_to=answer)
    untrained, about_the_dog, _ = said(server)
    assert "haven't learned" in untrained
    assert "dog" in about_the_dog


async def test_bots_floods_and_those_who_cannot_read_history_get_no_answer(server):
    await server.train()
    mention = server.env.bot.user.mention
    robot = server.guild.add_member(server.env.create_user("robot", bot=True))
    await robot.send(server.channel, mention)
    assert said(server) == []
    for _ in range(8):
        await server.say(mention)
    assert len(said(server)) == 5
    await server.overwrite(server.member, discord.PermissionOverwrite(read_message_history=False))
    await server.env.advance_time(60)
    await server.say(mention)
    assert len(said(server)) == 5


async def test_a_reply_chance_has_a_cooldown_and_survives_a_restart(server):
    await server.train()
    await server.moderate("settings", reply_chance=100.0)
    await server.restart()
    for pause in (0, 59, 2):
        await server.env.advance_time(pause)
        await server.say("ordinary")
    assert len(said(server)) == 2
    await server.moderate("settings", reply_chance=0.0)
    await server.env.advance_time(61)
    await server.say("ordinary")
    assert len(said(server)) == 2


async def test_a_reply_to_the_bot_stays_on_the_subject(server):
    await server.moderate("train library", name="lighthouse")
    await server.say(f"{server.env.bot.user.mention} honestly, whoever took the ladle?")
    for text in ("really?", "why?", "tell me more"):
        await server.member.send(server.channel, text, reply_to=server.channel.last_message)
    assert ["ladle" in text.lower() for text in said(server)] == [True] * 4


@pytest.mark.parametrize("may_react", [True, False])
async def test_a_mention_that_meets_the_cooldown_gets_one_sign(server, may_react):
    await server.train()
    me = server.env.bot.get_guild(server.guild.id).me
    await server.overwrite(me, discord.PermissionOverwrite(add_reactions=may_react))
    for _ in range(8):
        await server.say(me.mention)
    history = server.channel.history(viewer=server.moderator)
    reactions = [str(reaction.emoji) for item in history for reaction in item.reactions]
    assert reactions == ["⏳"] * may_react
    assert said(server)[5:] == ["⏳ Let me catch my breath."] * (not may_react)
