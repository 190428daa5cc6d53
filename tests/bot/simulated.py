import json

import discord
import simcord
from simcord.backend.models import Overwrite

from bot.app import create_bot
from bot.storage.tables.channels import Scope
from tests.bot.helpers import PETS, model_text, text_of


class Server:
    """A simulated server with one channel, a moderator and an ordinary member."""

    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("general")
        self.role = self.guild.create_role(
            "Mods", permissions=discord.Permissions(manage_messages=True, manage_guild=True)
        )
        self.moderator = self.guild.add_member(env.create_user("mod"), roles=[self.role])
        self.member = self.guild.add_member(env.create_user("member"))

    async def ask(self, command, /, **options):
        return await self.member.slash(self.channel, command, **options)

    async def moderate(self, command, /, **options):
        return await self.moderator.slash(self.channel, command, **options)

    async def train(self, data=PETS, name=None, **options):
        name = name or ("pets.jsonl" if data.startswith(PETS[:10]) else "upload")
        return await self.moderate("train file", file=(name, data), **options)

    async def confirm(self, command, /, **options):
        """Return the question, and the answer to confirming it."""
        result = await self.moderate(command, **options)
        question = text_of(result)
        await self.moderator.click(
            result.response, label=result.response.components[0]["components"][0]["label"]
        )
        return question, text_of(result)

    async def upload(self, data, name="chat.txt", **options):
        """Train on a chat, confirm it, and return the report."""
        data = data.encode() if isinstance(data, str) else data
        return (await self.confirm("train file", file=(name, data), **options))[1]

    async def authors(self):
        offered = await self.moderator.autocomplete(self.channel, "forget member", "author", "")
        return [choice["value"] for choice in offered[1:]]  # after "me"

    async def export(self, member=None):
        """The texts that /privacy export hands over."""
        result = await (member or self.member).slash(self.channel, "privacy export")
        files = [await attachment.read() for attachment in result.response.attachments]
        return [json.loads(line)["text"] for line in b"".join(files).splitlines()]

    async def listen(self):
        """Turn learning on, with both members joined."""
        notice = await self.moderate("learning on")
        for member in (self.moderator, self.member):
            await member.click(notice.response, label="Count me in")
        return notice

    async def say(self, text, channel=None):
        return await self.member.send(channel or self.channel, text)

    def say_unheard(self, text, author=None, channel=None):
        return self.env.backend.create_message(
            (channel or self.channel).id, (author or self.member).id, text, broadcast=False
        )

    async def thread(self, parent=None, kind=discord.ChannelType.public_thread):
        parent = parent or self.channel
        thread = self.env.backend.create_thread(
            parent.id, "thread", self.moderator.id, type=kind.value
        )
        await self.env.settle()
        return simcord.ChannelHandle(self.env, self.guild, thread)

    def scope(self, channel=None):
        return Scope((channel or self.channel).id, self.guild.id)

    async def held(self, channel=None, reach="channel"):
        """The sorted texts in a channel's model."""
        return await model_text(self.env.bot.services, self.scope(channel), reach)

    async def restart(self, meanwhile=None):
        await self.env.bot.close()
        if meanwhile:
            backend = self.env.backend
            backend.emit, emit = lambda *_, **__: None, backend.emit
            meanwhile(backend)
            backend.emit = emit
        await self.env.restart_bot(create_bot())
        await self.env.settle()

    async def skip(self, seconds):
        """Let time pass with the bot stopped, so that its timers do not tick all the way."""
        await self.restart(lambda backend: backend.clock.advance(seconds))

    async def overwrite(self, target, overwrite):
        allow, deny = (permissions.value for permissions in overwrite.pair())
        kind = int(not isinstance(target, simcord.RoleHandle))
        self.env.backend.set_overwrite(self.channel.id, Overwrite(target.id, kind, allow, deny))
        await self.env.settle()
