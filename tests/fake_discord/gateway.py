"""Discord's gateway: a session for each shard, which can be dropped and resumed."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager, suppress
from itertools import count

import discord
from aiohttp import WSMsgType, web

from tests.fake_discord import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
UNKNOWN_ERROR, SHARDING_REQUIRED, DISALLOWED_INTENTS = 4000, 4011, 4014


class Session:
    def __init__(self, socket):
        self.socket = socket
        self.sent = deque(maxlen=1000)
        self.pongs = asyncio.Queue()
        self._numbers = count(1)

    async def dispatch(self, event, data):
        self.sent.append({"op": DISPATCH, "t": event, "s": next(self._numbers), "d": data})
        if self.socket is not None:
            with suppress(ConnectionError):
                await self.socket.send_json(self.sent[-1])

    async def resume(self, socket, after):
        while missed := [packet for packet in self.sent if packet["s"] > after]:
            for packet in missed:
                await socket.send_json(packet)
            after = missed[-1]["s"]
        self.socket = socket
        await self.dispatch("RESUMED", {})


class Gateway:
    def __init__(self, world, shards, allows_content):
        self.url = self.resume_url = None
        self.shards = shards
        self.allows_content = allows_content
        self.intents = None
        self.identifies = self.resumes = 0
        #: By shard.
        self.sessions = {}
        #: Set once every shard has been told of its servers.
        self.connected = asyncio.Event()
        self._world = world
        self._is_up = asyncio.Event()
        self._is_up.set()
        self._repeats = 0

    @property
    def shows_content(self):
        return discord.Intents._from_value(self.intents or 0).message_content

    def shard_of(self, guild_id):
        return (guild_id >> 22) % self.shards

    def forget_sessions(self):
        self.sessions.clear()
        self.connected.clear()

    async def dispatch(self, guild_id, event, data):
        if session := self.sessions.get(self.shard_of(guild_id)):
            await session.dispatch(event, data)

    async def catch_up(self, guild_id):
        """Wait until the bot's event loop has gone round a few times."""
        session = self.sessions.get(self.shard_of(guild_id))
        with suppress(ConnectionError, TimeoutError):
            for _ in range(5 if session and session.socket is not None else 0):
                await session.socket.ping()
                await asyncio.wait_for(session.pongs.get(), 10)

    @asynccontextmanager
    async def down(self, repeating=0):
        """Drop every shard. Resuming replays what was missed, and this many events before it."""
        self._is_up.clear()
        self._repeats = repeating
        for session in self.sessions.values():
            socket, session.socket = session.socket, None
            await socket.close(code=UNKNOWN_ERROR)
        try:
            yield
        finally:
            self._is_up.set()

    async def serve(self, request):
        await self._is_up.wait()
        socket, session = web.WebSocketResponse(autoping=False), None
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            if frame.type == WSMsgType.PONG:
                session.pongs.put_nowait(None)
            elif frame.type == WSMsgType.TEXT:
                session = await self._hear(socket, **frame.json()) or session
        return socket

    async def _hear(self, socket, op, d):
        if op == IDENTIFY:
            return await self._identify(socket, d["intents"], d.get("shard") or [0, 1])
        if op == RESUME:
            if not (session := self.sessions.get(int(d["session_id"]))):
                await socket.send_json({"op": INVALID_SESSION, "d": False})
                return None
            await session.resume(socket, d["seq"] - self._repeats)
            self.resumes += 1
            return session
        if op == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        return None

    async def _identify(self, socket, intents, shard):
        self.identifies += 1
        self.intents, (number, total) = intents, shard
        if self.shows_content and not self.allows_content:
            await socket.close(code=DISALLOWED_INTENTS)
            return None
        if total != self.shards:
            await socket.close(code=SHARDING_REQUIRED)
            return None
        session = self.sessions[number] = Session(socket)
        joined = (item for item in self._world.guilds if item not in self._world.without_bot)
        own = [guild_id for guild_id in joined if self.shard_of(guild_id) == number]
        await session.dispatch("READY", payloads.ready(str(number), shard, own, self.resume_url))
        for guild_id in own:
            guild = payloads.guild(guild_id, self._world.guilds[guild_id])
            await session.dispatch("GUILD_CREATE", guild)
        if len(self.sessions) == self.shards:
            self.connected.set()
        return session
