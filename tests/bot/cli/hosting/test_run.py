"""The real process, against the loopback fake."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import discord as discord_py
import pytest

from tests.bot.helpers import PETS, on_disk
from tests.fake_discord.process import started
from tests.fake_discord.server import TOKEN, FakeDiscord

LARGE = "\n".join(f"line {n} of a long, long file" for n in range(400_000)).encode()


@pytest.fixture
async def discord():
    async with FakeDiscord() as fake:
        yield fake


async def test_logs_in_syncs_answers_stops_and_remembers(discord, tmp_path):
    async with started(discord, tmp_path) as bot:
        synced = {command["name"] for command in discord.commands}
        assert synced >= {"babble", "forget", "privacy", "train", "How surprising?"}
        assert discord.intents == discord_py.Intents(guilds=True, guild_messages=True).value
        # Like Discord, the fake takes no reply to a command that missed its deadline.
        await discord.ask("train file", "Learned", file=("pets.jsonl", PETS))
        babble = await discord.ask("babble", "seed 5", seed=5)
        assert "Bob" in await discord.ask("whowrote", text="lol")
        assert "Illinois" in await discord.ask("soda", said="pop")
        assert await bot.stop() == 0
        assert "oauth2/authorize?client_id=1000" in bot.output
        assert "Traceback" not in bot.output
        assert TOKEN not in bot.output
    assert not (tmp_path / "smarg.db-wal").exists()
    async with started(discord, tmp_path):
        assert await discord.ask("babble", seed=5) == babble


async def test_stopping_in_mid_training_loses_and_half_learns_nothing(discord, tmp_path):
    async with started(discord, tmp_path) as bot:
        await discord.ask("train file", "Learned", file=("pets.jsonl", PETS))
        training = await discord.slash("train file", file=("large.txt", LARGE))
        while "Storing" not in (status := await discord.ask("train status")):
            assert "400,008" not in status
        await bot.stop()
        assert "Traceback" not in bot.output
    async with started(discord, tmp_path):
        totals = (await discord.ask("train status")).splitlines()[-1]
    told = training.told[-1]
    assert told.startswith(("Learned", "I had to shut down"))
    assert totals.startswith("400,008 " if told.startswith("Learned") else "8 ")


async def test_a_refused_token_or_wrong_key_exits_with_the_cure(discord, tmp_path):
    async with started(discord, tmp_path, DISCORD_TOKEN="stale") as bot:
        assert await bot.wait() == 78
        assert "smarg: Discord refused DISCORD_TOKEN" in bot.output
    before = on_disk()
    async with started(discord, tmp_path, SMARG_DATABASE_KEY="wrong") as bot:
        assert await bot.wait() == 78
        assert bot.output.splitlines()[-1].startswith("smarg: SMARG_DATABASE_KEY does not open")
    assert on_disk() == before
    assert discord.logins == 1


async def test_smarg_import_trains_a_channel_while_the_bot_answers_and_trains(discord, tmp_path):
    (tmp_path / "large.txt").write_bytes(LARGE)
    line = [Path(sys.executable).with_name("smarg"), "import", "large.txt", "--channel", "2"]
    environment = os.environ | {"SMARG_DATABASE_KEY": "key"}

    async def run_import(*more):
        return await asyncio.create_subprocess_exec(
            *line, *more, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )

    async with started(discord, tmp_path) as bot:
        assert b"give its --server" in (await (await run_import()).communicate())[0]
        importing, rounds = await run_import("--server", "2000"), 0
        while importing.returncode is None:
            rounds += 1
            assert "Learned" in await discord.ask("train text", ", with", text=f"round {rounds}")
            seen = await discord.ask("train status", channel=2)
            assert "haven't learned" in seen or "400,000 documents" in seen
        assert b"documents: 400,000" in await importing.stdout.read()
        assert "long file" in await discord.ask("babble", channel=2)
        assert b"already learned" in (await (await run_import()).communicate())[0]
        assert "Traceback" not in bot.output
