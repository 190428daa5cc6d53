import discord
import pytest

from bot.app import create_bot
from tests.bot.helpers import PETS


class Server:
    """A simulated server with one channel, a moderator and an ordinary member."""

    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("general")
        self.role = self.guild.create_role(
            "Mods", permissions=discord.Permissions(manage_messages=True)
        )
        self.moderator = self.guild.add_member(env.create_user("mod"), roles=[self.role])
        self.member = self.guild.add_member(env.create_user("member"))

    async def ask(self, command, /, **options):
        return await self.member.slash(self.channel, command, **options)

    async def moderate(self, command, /, **options):
        return await self.moderator.slash(self.channel, command, **options)

    async def train(self, data=PETS, name="pets.jsonl", **options):
        return await self.moderate("train file", file=(name, data), **options)

    async def restart(self):
        await self.env.bot.close()
        await self.env.restart_bot(create_bot())


@pytest.fixture
def simcord_bot(monkeypatch):
    monkeypatch.setenv("SMARG_DATABASE_KEY", "a 'quoted' key")
    monkeypatch.setenv("SMARG_MAX_FILE_MB", "1")
    return create_bot()


@pytest.fixture
async def server(simcord_env):
    yield Server(simcord_env)
    await simcord_env.bot.close()
