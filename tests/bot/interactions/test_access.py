import discord
import pytest
from discord import app_commands

from bot.errors import UserError
from bot.interactions.access import READING, Other, grant
from tests.bot.helpers import jsonl, teach, text_of


async def babble_in(server, channel):
    return text_of(await server.moderator.slash(channel, "babble"))


async def test_channels_do_not_share_a_model(server):
    await server.train()
    assert "haven't learned" in await babble_in(server, server.guild.create_text_channel("other"))


async def test_a_public_thread_uses_its_parents_model_and_says_so_before_forgetting(server):
    thread = await server.thread(server.channel)
    await server.moderator.slash(thread, "train text", text="shared words")
    assert "shared words" in await babble_in(server, server.channel)
    question = await server.moderator.slash(thread, "forget everything")
    assert server.channel.mention in text_of(question)


async def test_forum_posts_share_the_forums_model(server):
    forum = server.guild.create_forum_channel("forum")
    first, second = await server.thread(forum), await server.thread(forum)
    await server.moderator.slash(first, "train text", text="forum words")
    assert "forum words" in await babble_in(server, second)


async def test_a_private_thread_has_its_own(server):
    thread = await server.thread(server.channel, discord.ChannelType.private_thread)
    await server.moderator.slash(thread, "train text", text="private words")
    assert "private words" in await babble_in(server, thread)
    assert "haven't learned" in await babble_in(server, server.channel)


async def test_each_dm_has_its_own_which_its_owner_trains(server):
    ann, bob = server.member.user, server.moderator.user
    await ann.slash("train text", text="dear diary")
    assert "dear diary" in text_of(await ann.slash("babble"))
    offer = await bob.slash("babble")
    assert "Pip" in text_of(await bob.click(offer.response, label="Load the starter chat"))


SECRET = jsonl(
    *(
        (name, f"xylophone {name[0]} plays tune {n} for {n % 7} hours.")
        for name in ("Zed", "Yan")
        for n in range(30)
    )
)
SOME_TEXT = {"text": "a tune"}
# Every command, with the options that it needs.
ASKING = {
    "babble": {},
    "perplexity": SOME_TEXT,
    "whowrote": SOME_TEXT,
    **{f"lab {name}": {} for name in ("tune", "compare", "entropy", "next", "classes", "authors")},
    "quiz": {},
    "dialogue": {},
    "lab reverse": SOME_TEXT,
}
ALWAYS_PRIVATE = {"stats": {"of": "channel"}}
MODERATING = {
    "train file": {"file": ("a.txt", b"words")},
    "train text": SOME_TEXT,
    "train library": {"name": "lighthouse"},
    "train history": {},
    "train status": {},
    "train unlink": {"author": "Zed"},
    "forget source": {"name": "secret.jsonl"},
    "forget everything": {},
    "forget member": {"author": "Zed"},
    "forget phrase": {"phrase": "tune"},
    "forget since": {"when": "1h"},
    "setup": {},
    "learning on": {},
    "learning off": {},
    "settings": {},
}
NO_MODEL = {
    "soda",
    "help",
    "leaderboard",
    *(f"privacy {name}" for name in ("join", "leave", "status", "export")),
}
DENIED = {
    "view": discord.PermissionOverwrite(view_channel=False),
    "history": discord.PermissionOverwrite(read_message_history=False),
}


async def trained(server, overwrites=None):
    channel = server.guild.create_text_channel("secret", overwrites=overwrites)
    await server.env.settle()
    await teach(server.env.bot.services, SECRET, server.scope(channel), "secret.jsonl")
    return channel


async def test_the_matrix_covers_every_command(server):
    commands = server.env.bot.tree.walk_commands()
    names = {item.qualified_name for item in commands if isinstance(item, app_commands.Command)}
    assert names == {*ASKING, *ALWAYS_PRIVATE, *MODERATING, "train link", *NO_MODEL}


async def test_nothing_answers_someone_who_cannot_read_this_channels_history(server):
    channel = await trained(server, {server.role: DENIED["history"]})
    caller = server.moderator
    results = [
        await caller.slash(channel, name, **given)
        for name, given in (ASKING | ALWAYS_PRIVATE | MODERATING).items()
    ]
    results.append(await caller.slash(channel, "train link", author="Zed", member=caller))
    message = await caller.send(channel, "a tune")
    for menu in server.env.bot.tree.get_commands(type=discord.AppCommandType.message):
        results.append(await caller.context_menu(channel, menu.name, message))
    for result in results:
        assert result.ephemeral
        assert "Read Message History" in text_of(result)
    for command, option in (
        ("babble", "like"),
        ("dialogue", "first"),
        ("forget source", "name"),
        ("forget member", "author"),
        ("train link", "author"),
    ):
        assert await caller.autocomplete(channel, command, option, "") == []
    assert "lighthouse" in text_of(await caller.slash(channel, "babble", corpus="lighthouse"))
    assert len(await server.held(channel)) == 60


@pytest.mark.parametrize(
    ("who", "denial", "outcome"),
    [
        (None, None, "public"),
        ("someone else", "view", "private"),
        ("someone else", "history", "private"),
        ("all but the caller", "view", "private"),
        ("the caller", "history", "whose history you can read"),
        ("everyone", "history", "whose history you can read"),
        (None, "age", "age-restricted"),
    ],
)
async def test_another_channels_model(server, who, denial, outcome):
    everyone, allowed = server.guild.default_role, discord.PermissionOverwrite(view_channel=True)
    denied = {"someone else": server.moderator, "the caller": server.member}.get(who, everyone)
    overwrites = {denied: DENIED[denial]} if who else {}
    channel = await trained(
        server, overwrites | ({server.member: allowed} if who == "all but the caller" else {})
    )
    server.env.bot.get_channel(channel.id).nsfw = denial == "age"
    is_allowed = outcome in ("public", "private")
    for name, given in (ASKING | ALWAYS_PRIVATE).items():
        result = await server.ask(name, channel=channel, **given)
        assert result.ephemeral == (outcome != "public" or name in ALWAYS_PRIVATE), name
        assert ("#secret" if is_allowed else outcome) in text_of(result), name
    offered = await server.member.autocomplete(
        server.channel, "babble", "like", "", channel=channel
    )
    assert len(offered) == 3 * is_allowed


async def test_an_age_restricted_channel_can_use_another(server):
    channel = await trained(server)
    for each in (channel, server.channel):
        server.env.bot.get_channel(each.id).nsfw = True
    assert "xylophone" in text_of(await server.ask("babble", channel=channel))


async def test_nothing_crosses_servers_or_leaves_a_private_thread(server):
    thread = await server.thread(kind=discord.ChannelType.private_thread)
    abroad = server.env.create_guild().create_text_channel("abroad")
    await server.env.settle()
    here, everything = server.env.bot.get_channel(server.channel.id), discord.Permissions.all()
    for place, reason in ((thread, "private thread"), (abroad, "in this server")):
        with pytest.raises(UserError, match=reason):
            grant(here, everything, Other(server.env.bot.get_channel(place.id), everything))


async def test_a_channel_that_discord_would_not_even_offer_is_refused(server):
    hidden = await trained(server, {server.member: DENIED["view"]})
    here, there = (server.env.bot.get_channel(item.id) for item in (server.channel, hidden))
    for other in (
        Other(there, READING ^ discord.Permissions(view_channel=True)),
        Other(None, READING),
    ):
        with pytest.raises(UserError, match="whose history you can read"):
            grant(here, READING, other)


async def test_a_confirmation_is_refused_once_its_asker_has_lost_access(server):
    await server.train()
    question = await server.moderate("forget everything")
    await server.overwrite(server.role, DENIED["history"])
    await server.moderator.click(question.response, label="Forget")
    assert len(await server.held()) == 8
