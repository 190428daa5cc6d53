import discord
import simcord

from tests.bot.helpers import text_of


async def thread_in(server, parent, kind=discord.ChannelType.public_thread):
    env = server.env
    thread = env.backend.create_thread(parent.id, "thread", server.moderator.id, type=kind.value)
    await env.settle()
    return simcord.ChannelHandle(env, server.guild, thread)


async def babble_in(server, channel):
    return text_of(await server.moderator.slash(channel, "babble"))


async def test_channels_do_not_share_a_model(server):
    await server.train()
    assert "haven't learned" in await babble_in(server, server.guild.create_text_channel("other"))


async def test_a_public_thread_uses_its_parents_model_and_says_so_before_forgetting(server):
    thread = await thread_in(server, server.channel)
    await server.moderator.slash(thread, "train text", text="shared words")
    assert "shared words" in await babble_in(server, server.channel)
    question = await server.moderator.slash(thread, "forget everything")
    assert server.channel.mention in text_of(question)


async def test_forum_posts_share_the_forums_model(server):
    forum = server.guild.create_forum_channel("forum")
    first, second = await thread_in(server, forum), await thread_in(server, forum)
    await server.moderator.slash(first, "train text", text="forum words")
    assert "forum words" in await babble_in(server, second)


async def test_a_private_thread_has_its_own(server):
    thread = await thread_in(server, server.channel, discord.ChannelType.private_thread)
    await server.moderator.slash(thread, "train text", text="private words")
    assert "private words" in await babble_in(server, thread)
    assert "haven't learned" in await babble_in(server, server.channel)


async def test_each_dm_has_its_own_which_its_owner_trains(server):
    ann, bob = server.member.user, server.moderator.user
    await ann.slash("train text", text="dear diary")
    assert "dear diary" in text_of(await ann.slash("babble"))
    offer = await bob.slash("babble")
    assert "Pip" in text_of(await bob.click(offer.response, label="Load the starter chat"))
