"""Servers, channels and messages."""

from collections import defaultdict

import discord

from tests.fake_discord import payloads

#: The server that is always there. It gains any channel that a test names out of the blue.
GUILD_ID = 2000


class World:
    def __init__(self):
        self.guilds = {GUILD_ID: [1, 2]}
        self.guild_of = {1: GUILD_ID, 2: GUILD_ID}
        #: The servers that added only the commands.
        self.without_bot = set()
        #: By channel and then by ID, oldest first.
        self.messages = defaultdict(dict)
        self._last_id = 0

    def new_id(self):
        now = discord.utils.time_snowflake(discord.utils.utcnow())
        self._last_id = max(now, self._last_id + 1)
        return self._last_id

    def add_guild(self, channels):
        # A shard goes by the milliseconds in an ID, so these take the shards in turn.
        guild_id = ((1 << 38) + len(self.guilds)) << 22
        self.guilds[guild_id] = [self.new_id() for _ in range(channels)]
        self.guild_of |= dict.fromkeys(self.guilds[guild_id], guild_id)
        return guild_id

    def channel(self, channel_id):
        if channel_id not in self.guild_of:
            self.guild_of[channel_id] = GUILD_ID
            self.guilds[GUILD_ID].append(channel_id)
        return payloads.channel(channel_id, self.guild_of[channel_id])

    def write(self, channel_id, author_id, body):
        """Add a message to a channel's history, telling nobody."""
        message = payloads.message(self.new_id(), channel_id, author_id, body)
        self.messages[channel_id][int(message["id"])] = message
        return message

    def history(self, channel_id, limit, before):
        held = self.messages[channel_id]
        return [held[n] for n in reversed(held) if n < before][:limit]
