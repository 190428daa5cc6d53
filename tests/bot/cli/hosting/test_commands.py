"""What an operator relies on, in the real process."""

import configparser
import tomllib

from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord


async def test_two_shards_each_learn_and_answer_and_a_restart_syncs_nothing(tmp_path):
    async with FakeDiscord(shards=2) as discord:
        servers = [await discord.add_server() for _ in range(2)]
        assert {discord.gateway.shard_of(guild) for guild, _ in servers} == {0, 1}
        async with started(discord, tmp_path, SMARG_CHANNEL_LEARNING="true") as bot:
            for guild, [channel] in servers:
                user = discord.world.new_id()
                await discord.ask("learning on", channel=channel)
                await discord.ask("privacy join", channel=channel, user=user)
                await discord.say(f"hello from number{guild >> 22}", channel, user)
                assert f"number{guild >> 22}" in await discord.ask("babble", channel=channel)
            assert await bot.stop() == 0
        discord.gateway.shards = 1
        async with started(discord, tmp_path):
            assert f"number{guild >> 22}" in await discord.ask("babble", channel=channel)
        assert discord.syncs == 1


async def test_an_unapproved_intent_exits_once_and_systemd_leaves_it(tmp_path, pytestconfig):
    unit = configparser.ConfigParser()
    unit.read(pytestconfig.rootpath / "deploy/smarg.service")
    async with (
        FakeDiscord(allows_content=False) as discord,
        started(discord, tmp_path, SMARG_CHANNEL_LEARNING="true") as bot,
    ):
        assert await bot.wait() == unit.getint("Service", "RestartPreventExitStatus")
        assert "needs the Message Content intent" in bot.output.splitlines()[-1]
        assert discord.gateway.identifies == 1


def test_the_version_is_the_projects(smarg, pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    assert smarg("--version") == (0, f"{project['version']}\n", "")
