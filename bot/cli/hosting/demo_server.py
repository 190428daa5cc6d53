"""The simulated server that the demo opens on."""

from typing import Any, NamedTuple, cast

import discord
import simcord

from bot.app import Smarg
from bot.interactions.context import MANAGERS, MODERATORS
from bot.storage.identity import who
from bot.storage.tables.links import Link
from corpus_engine.library.catalogue import STARTER
from corpus_engine.library.shelves import Library

_MESSAGES = 300
#: The author whom a visitor can be, to try /stats and like:me.
_REGULAR = "Pip"
_SECRETS = (
    "The surprise party is on Friday, behind the foghorn.",
    "The cake is hidden in the lamp room, so keep the seagull out of it.",
    "Nobody is to mention the accordion until the party is over.",
)


class DemoServer(NamedTuple):
    first: simcord.ChannelHandle
    channels: dict[int, simcord.ChannelHandle]
    viewers: list[simcord.MemberActor]


async def demo_server(env: simcord.Env) -> DemoServer:
    """One channel has the starter chat, one has members' chat, one is empty and one is private."""
    env.backend.bot_user.name = "Smarg"
    guild = env.create_guild("Smarg demo")
    role = guild.create_role("Mods", permissions=MODERATORS | MANAGERS)
    moderator = guild.add_member(env.create_user("moderator"), roles=[role])
    member = guild.add_member(env.create_user("member"))
    env.backend.add_member_role(guild.id, env.backend.bot_user.id, role.id)
    only_mods: dict[Any, discord.PermissionOverwrite] = {
        guild.default_role: discord.PermissionOverwrite(view_channel=False),
        role: discord.PermissionOverwrite(view_channel=True),
    }
    channels = first, general, _, private = (
        guild.create_text_channel(STARTER, topic="Type /help, or @Smarg hello"),
        guild.create_text_channel("general", topic="Its members have joined, and are learned"),
        guild.create_text_channel("quiet", topic="/babble here draws on #general"),
        guild.create_text_channel(
            "mods", topic="No other channel draws on this", overwrites=only_mods
        ),
    )
    chat = Library().read(STARTER).documents[:_MESSAGES]
    names = dict.fromkeys(message.author or "" for message in chat)
    residents = {name: guild.add_member(env.create_user(name)) for name in names}
    for message in chat:
        author = residents[message.author or ""]
        env.backend.create_message(general.id, author.id, message.text, broadcast=False)
    for text in _SECRETS:
        env.backend.create_message(private.id, moderator.id, text, broadcast=False)
    for person in (*residents.values(), moderator):
        await person.slash(general, "privacy join")
    for channel in (general, private):
        await moderator.slash(channel, "learning on")
        await moderator.slash(channel, "train history")
    await moderator.slash(first, "train library", name=STARTER)
    regular, key = residents[_REGULAR], who(_REGULAR, service="table")
    link = Link(first.id, key, guild.id, regular.id, moderator.id, accepted=True)
    await cast(Smarg, env.bot).services.store.links.add(link)
    await moderator.slash(first, "learning on")
    await moderator.slash(first, "babble")
    viewers = [moderator, member, regular]
    return DemoServer(first, {channel.id: channel for channel in channels}, viewers)
