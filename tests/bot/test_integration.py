"""What the demo cannot show, through one real process that has no privileged intent."""

import asyncio
import json

import discord as discord_py
import pytest
import pytest_asyncio

from tests.bot.helpers import PETS
from tests.fake_discord import payloads
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord
from tests.faults.helpers import LEARNED, MEMBER, PATIENCE, until

pytestmark = pytest.mark.asyncio(loop_scope="module")
shared = pytest_asyncio.fixture(scope="module", loop_scope="module")
SERVER, DM = 0, 1


@shared
async def discord():
    async with FakeDiscord(deadline=PATIENCE) as fake:
        yield fake


@shared
async def bot(discord, tmp_path_factory):
    async with started(discord, tmp_path_factory.mktemp("integration")) as process:
        yield process
        assert "Traceback" not in process.output


@pytest_asyncio.fixture(loop_scope="module")
async def channel(discord, bot):
    _, [channel] = await discord.add_server()
    await discord.ask("train file", LEARNED, channel=channel, file=("pets.jsonl", PETS))
    return channel


async def test_commands_are_registered_with_their_permissions_and_places(discord, bot):
    moderators = discord_py.Permissions(manage_messages=True).value
    managers = discord_py.Permissions(manage_guild=True).value
    needed = {item["name"]: item["default_member_permissions"] for item in discord.commands}
    assert {name: value for name, value in needed.items() if value is not None} == {
        **dict.fromkeys(["train", "forget"], moderators),
        **dict.fromkeys(["setup", "learning", "settings"], managers),
    }
    for command in discord.commands:
        is_for_servers = command["name"] in ("setup", "learning")
        assert command["contexts"] == ([SERVER] if is_for_servers else [SERVER, DM])


@pytest.mark.parametrize(
    ("command", "options", "is_private"),
    [
        ("help", {}, True),
        ("train status", {}, True),
        ("train text", {"text": "the cat sat"}, True),
        ("forget everything", {}, True),
        ("settings", {}, True),
        ("privacy status", {}, True),
        ("babble", {}, False),
        ("soda", {}, False),
    ],
)
async def test_a_private_reply_carries_the_flag(discord, channel, command, options, is_private):
    exchange = await discord.slash(command, channel=channel, **options)
    await exchange.reply()
    assert exchange.private is is_private


async def test_an_error_is_private(discord, channel):
    exchange = await discord.slash("babble", channel=channel, like="nobody at all")
    await exchange.reply("nobody at all")
    assert exchange.private


@pytest.mark.parametrize(
    ("menu", "title"), [("How surprising?", "Perplexity"), ("Who wrote this?", "Who wrote this?")]
)
async def test_a_message_menu_reads_its_message_without_the_intent(discord, channel, menu, title):
    message = await discord.say("lol the dog ate my xylophone", channel)
    exchange = await discord.menu(menu, message, channel)
    assert "ate my xylophone" in await exchange.reply(title)


async def test_attachments_go_both_ways_and_a_title_names_the_source(discord, channel):
    await discord.ask("privacy join", channel=channel, user=MEMBER)
    file = ("a1b2.txt", "Кот спит.\nПёс лает.".encode(), "мои заметки")
    await discord.ask("train file", LEARNED, channel=channel, file=file, author=f"<@{MEMBER}>")
    assert "мои заметки.txt" in await discord.ask("train status", channel=channel)
    export = await discord.slash("privacy export", channel=channel, user=MEMBER)
    await export.reply()
    [lines] = export.files.values()
    assert "Кот спит." in json.loads(lines.splitlines()[0])["text"]
    assert export.private
    chart = await discord.slash("soda", channel=channel)
    await chart.reply("Soda")
    assert chart.files["chart.png"].startswith(b"\x89PNG")


async def test_a_reply_with_no_ping_and_so_no_content_is_still_answered(discord, channel):
    own = discord.world.write(channel, payloads.APPLICATION_ID, {"content": "the cat sat"})
    asked = await discord.say("tell me more", channel, replying_to=int(own["id"]))
    await until(lambda: max(discord.world.messages[channel]) > asked)
    [answer] = discord.world.history(channel, 1, 1 << 63)
    assert set(answer["content"].lower().split()) & set(PETS.decode().lower().split())


async def test_the_log_follows_servers_and_jobs(discord, bot, channel):
    guild = discord.world.guild_of[channel]
    await until(lambda: "Ready as Smarg" in bot.output)
    joined = await discord.invite()
    await discord.remove_from(guild)
    await until(lambda: f"Left server {guild}." in bot.output)
    await until(lambda: f"Joined server {joined}." in bot.output)
    assert "/setup" in await asyncio.wait_for(
        discord.posts[discord.world.guilds[joined][0]].get(), PATIENCE
    )
    assert f"Trained channel {channel}. Documents: 8." in bot.output
    assert "pets" not in bot.output
