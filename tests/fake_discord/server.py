"""The fake itself, and what its members can do."""

import asyncio
from collections import defaultdict

import discord
from aiohttp import web

from tests.fake_discord import payloads
from tests.fake_discord.exchange import Exchange
from tests.fake_discord.failures import Failures
from tests.fake_discord.gateway import Gateway
from tests.fake_discord.rest import TOKEN, Rest
from tests.fake_discord.world import World

__all__ = ["TOKEN", "FakeDiscord"]


class FakeDiscord:
    """Use as `async with FakeDiscord() as discord`. IDs are ints. A user is new unless given."""

    #: If there is one, all REST traffic is checked against it.
    spec = None

    def __init__(self, *, shards=1, allows_content=True, deadline=3.0):
        self.world = World()
        self.gateway = Gateway(self.world, shards, allows_content)
        self.failures = Failures()
        self.deadline = deadline
        #: In bytes a second. The time that it takes counts against the deadline, but never passes.
        self.uplink = float("inf")
        self.commands = []
        self.logins = self.syncs = 0
        self.exchanges, self.files = {}, {}
        #: By channel, the text of each message that the bot has posted there.
        self.posts = defaultdict(asyncio.Queue)

    async def __aenter__(self):
        middlewares = [
            layer.middleware for layer in (self.spec, self.failures) if layer is not None
        ]
        app = web.Application(client_max_size=10 << 20, middlewares=middlewares)
        app.add_routes([*Rest(self).routes(), web.get("/{_:gateway|resume}", self.gateway.serve)])
        self._runner = web.AppRunner(app, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/gateway"
        self.gateway.resume_url = f"ws://127.0.0.1:{self.port}/resume"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def intents(self):
        return self.gateway.intents

    async def add_server(self, channels=1):
        """Return a new server's ID and its channels' IDs. A running bot finds itself in it."""
        guild_id = self.world.add_guild(channels)
        channel_ids = self.world.guilds[guild_id]
        await self.gateway.dispatch(guild_id, "GUILD_CREATE", payloads.guild(guild_id, channel_ids))
        return guild_id, channel_ids

    async def invite(self):
        """The same, but announced as a join, which the bot greets."""
        guild_id = self.world.add_guild(1)
        guild = payloads.guild(guild_id, self.world.guilds[guild_id])
        del guild["unavailable"]
        guild["members"][0]["joined_at"] = discord.utils.utcnow().isoformat()
        await self.gateway.dispatch(guild_id, "GUILD_CREATE", guild)
        return guild_id

    async def remove_from(self, guild_id):
        self.world.without_bot.add(guild_id)
        await self.gateway.dispatch(guild_id, "GUILD_DELETE", {"id": str(guild_id)})

    def add_commands_only(self):
        """Return the channel of a new server that has the commands but not the bot user."""
        guild_id = self.world.add_guild(1)
        self.world.without_bot.add(guild_id)
        return self.world.guilds[guild_id][0]

    async def slash(self, name, /, channel=1, user=None, **options):
        """Send a command as a member with every permission. A file is (name, bytes[, title])."""
        wire = {key: self._option(key, value) for key, value in options.items()}
        exchange = Exchange(self.world.new_id(), channel, user or self.world.new_id(), 0)
        return await self._interact(exchange, payloads.command(name, wire))

    async def menu(self, name, message_id, channel=1):
        """Use a message's Apps menu, which gives its content even without the intent."""
        exchange = Exchange(self.world.new_id(), channel, self.world.new_id(), 0)
        message = self.world.messages[channel][message_id]
        return await self._interact(exchange, payloads.menu(name, message))

    async def click(self, asked, label, channel=None, user=None):
        """Click a button on the reply to an earlier command, by default as whoever sent that."""
        channel = channel or asked.channel
        # The bot only knows its buttons once it has read the answer to its own request.
        await self.gateway.catch_up(self.world.guild_of[asked.channel])
        exchange = Exchange(self.world.new_id(), channel, user or asked.user, asked.message_id)
        click = payloads.click(asked.buttons[label], asked.message({}))
        return await self._interact(exchange, click)

    async def ask(self, name, /, containing="", **options):
        """Send a command and return the text of its reply."""
        return await (await self.slash(name, **options)).reply(containing)

    async def say(self, text, channel=1, user=None, replying_to=None):
        """Post a message, and return its ID. A reply pings nobody."""
        message = self.world.write(channel, user or self.world.new_id(), {"content": text})
        if replying_to:
            message |= payloads.reply_to(self.world.messages[channel][replying_to])
        await self._announce("MESSAGE_CREATE", channel, message)
        return int(message["id"])

    async def edit(self, message_id, text, channel=1):
        message = self.world.messages[channel][message_id]
        message |= {"content": text, "edited_timestamp": discord.utils.utcnow().isoformat()}
        await self._announce("MESSAGE_UPDATE", channel, message)

    async def delete(self, message_id, channel=1):
        del self.world.messages[channel][message_id]
        await self._dispatch("MESSAGE_DELETE", channel, {"id": str(message_id)})

    async def delete_channel(self, channel):
        await self._dispatch("CHANNEL_DELETE", channel, self.world.channel(channel))
        self.world.guilds[self.world.guild_of.pop(channel)].remove(channel)

    def as_seen(self, message):
        is_shown = self.gateway.shows_content or message["mentions"] or message["author"]["bot"]
        return message if is_shown else message | {"content": ""}

    async def _announce(self, event, channel, message):
        member = {"member": {"roles": [], "flags": 0}}
        await self._dispatch(event, channel, self.as_seen(message) | member)

    async def _interact(self, exchange, details):
        self.exchanges[str(exchange.id)] = exchange
        place = self.world.channel(exchange.channel)
        interaction = payloads.interaction(exchange.id, place, exchange.user) | details
        await self._dispatch("INTERACTION_CREATE", exchange.channel, interaction)
        return exchange

    async def _dispatch(self, event, channel, data):
        guild_id = self.world.channel(channel)["guild_id"]
        where = {"guild_id": guild_id, "channel_id": str(channel)}
        await self.gateway.dispatch(int(guild_id), event, data | where)

    def _option(self, key, value):
        if key == "member":
            return payloads.USER, payloads.user(value)
        if type(value) is not tuple:
            return value
        file_id, (name, data, *title) = str(self.world.new_id()), value
        self.files[file_id] = data
        url = f"http://127.0.0.1:{self.port}/attachments/{file_id}"
        file = {"id": file_id, "filename": name, "size": len(data), "url": url, "proxy_url": url}
        return payloads.ATTACHMENT, file | ({"title": title[0]} if title else {})
