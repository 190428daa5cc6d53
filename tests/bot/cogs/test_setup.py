import discord
import pytest

from tests.bot.helpers import text_of

HIDE = discord.PermissionOverwrite(view_channel=False)


def labels(result):
    rows = result.response.components
    return [item.get("label") or item["custom_id"] for row in rows for item in row["components"]]


async def start(server, card):
    return text_of(await server.moderator.click(card.response, label="Start"))


def titles(channel):
    return [embed.title for message in channel.history() for embed in message.embeds]


async def test_one_card_sets_up_every_open_channel(server):
    others = [server.guild.create_text_channel(name) for name in ("memes", "quiet")]
    overwrites = {server.member: HIDE}
    private = server.guild.create_text_channel("private", overwrites=overwrites)
    for channel in (server.channel, others[0]):
        server.say_unheard(f"said in {channel.name}", channel=channel)
    server.say_unheard("secret", server.moderator, private)
    card = await server.moderate("setup")
    assert card.ephemeral
    await server.moderator.select(card.response, ["yes"], custom_id="everyone")
    assert "3 of 3 channels done. Read 5 messages and learned 2" in await start(server, card)
    for channel in (server.channel, *others):
        assert "I am learning from this channel" in titles(channel)
    assert titles(private) == []
    await server.say("brand new", others[1])
    assert await server.held(others[1], None) == ["brand new", "said in general", "said in memes"]


async def test_by_default_nobody_is_learned_until_they_join_and_then_wholly(server):
    server.say_unheard("from before")
    card = await server.moderate("setup")
    await start(server, card)
    assert await server.held() == []
    await server.member.click(server.channel.last_message, label="Count me in")
    await server.env.advance_time(61)
    assert await server.held() == ["from before"]


@pytest.mark.parametrize(
    ("denied", "named"),
    [
        ("send_messages", "Send Messages"),
        ("embed_links", "Embed Links"),
        ("read_message_history", "Read Message History"),
        ("view_channel", "View Channel"),
    ],
)
async def test_it_learns_nothing_where_it_cannot_post_and_names_the_permission(
    server, denied, named
):
    overwrites = {
        server.guild.default_role: discord.PermissionOverwrite(**{denied: False}),
        server.role: discord.PermissionOverwrite(**{denied: True}),
    }
    closed = server.guild.create_text_channel("closed", overwrites=overwrites)
    await server.moderate("privacy join")
    server.say_unheard("earlier", server.moderator, closed)
    card = await server.moderate("setup")
    await server.moderator.select(card.response, [server.channel, closed], custom_id="channels")
    report = await start(server, card)
    assert f"I am learning in {server.channel.mention}," in report
    assert named in report.partition("Not learning")[2]
    await server.moderator.send(closed, "later")
    assert await server.held(closed) == []


async def test_history_can_be_left_unread(server):
    await server.ask("privacy join")
    server.say_unheard("from before")
    card = await server.moderate("setup")
    await server.moderator.select(card.response, ["no"], custom_id="history")
    await start(server, card)
    await server.say("new")
    assert await server.held() == ["new"]


async def test_an_older_chat_is_pooled_only_once_a_manager_agrees(server):
    await server.upload("1/2/24, 9:00 - Ann: from long ago")
    database = server.env.bot.services.store.database
    await database.write("UPDATE source_totals SET pooled = NULL")
    quiet = server.guild.create_text_channel("quiet")
    assert "in `/setup`" in text_of(await server.moderate("train status"))
    await start(server, await server.moderate("setup"))
    assert await server.held(quiet, None) == []
    card = await server.moderate("setup")
    assert "chat.txt" in text_of(card)
    await server.moderator.select(card.response, ["yes"], custom_id="pool")
    await start(server, card)
    assert await server.held(quiet, None) == ["from long ago"]


@pytest.mark.parametrize("channel_learning", [False])
async def test_with_channel_learning_off_it_offers_the_starter_and_uploads(server):
    card = await server.moderate("setup")
    assert "/train file" in text_of(card)
    assert labels(card) == ["Load the starter chat"]
    assert "Pip" in text_of(await server.moderator.click(card.response, label=labels(card)[0]))


@pytest.mark.parametrize("command", ["setup", "train status"])
async def test_the_starter_can_be_dropped_once_there_is_real_chat(server, command):
    await server.moderate("train library", name="lighthouse")
    assert "Drop the starter chat" not in labels(await server.moderate(command))
    await server.listen()
    await server.say("real chat")
    await server.moderator.click(
        (await server.moderate(command)).response, label="Drop the starter chat"
    )
    assert await server.held() == ["real chat"]


async def test_a_new_server_is_welcomed_once(server):
    await server.env.settle()
    bot = server.env.bot
    await bot.services.store.guilds.mark_removed(server.guild.id, bot.user.id, 0)
    for _ in range(2):
        await bot.get_cog("HousekeepingCog").on_guild_join(bot.get_guild(server.guild.id))
        await server.env.settle()
    [welcome] = server.channel.history()
    assert "`/setup`" in welcome.content
    assert "`/help`" in welcome.content


async def test_it_suggests_neither_a_staff_channel_nor_one_that_was_turned_off(server):
    staff = server.guild.create_text_channel("staff", overwrites={server.member: HIDE})
    lounge = server.guild.create_text_channel("lounge")
    await server.moderate("learning on")
    await server.moderate("learning off")
    report = await start(server, await server.moderator.slash(staff, "setup"))
    assert f"I am learning in {lounge.mention}, from" in report
