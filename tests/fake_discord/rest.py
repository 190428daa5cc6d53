"""Discord's REST API, as far as the bot uses it."""

import io
import json
import time

from aiohttp import web

from tests.fake_discord import failures, payloads
from tests.fake_discord.exchange import text_of
from tests.fake_discord.failures import refuse, respond

TOKEN = "fake-token"
EPHEMERAL = 64
MESSAGE_CONTENT_LIMITED = 1 << 19
NEW_MESSAGE = 4, 5


async def body_of(request):
    """A message with a file comes as a form."""
    if request.content_type == "application/json":
        return await request.json()
    return json.loads((await request.post())["payload_json"])


async def files_of(request):
    fields = (await request.post()).values()
    return {item.filename: item.file.read() for item in fields if isinstance(item, web.FileField)}


def numbers(request, *names):
    return [int(request.match_info[name]) for name in names]


class Rest:
    def __init__(self, fake):
        self._fake = fake

    def routes(self):
        commands, webhook = "/api/applications/{_}/commands", "/api/webhooks/{_}/{token}"
        return [
            web.get("/api/users/@me", self._log_in),
            web.get("/api/users/{user}", self._user),
            web.get("/api/oauth2/applications/@me", self._application),
            web.get("/api/applications/@me", self._application),
            web.get("/api/gateway/bot", self._shards),
            web.get(commands, self._commands),
            web.put(commands, self._sync),
            web.post("/api/interactions/{_}/{token}/callback", self._acknowledge),
            web.post(webhook, self._write),
            web.patch(webhook + "/messages/{message}", self._write),
            web.delete(webhook + "/messages/{message}", self._delete),
            web.get("/api/channels/{channel}", self._channel),
            web.get("/api/channels/{channel}/messages", self._history),
            web.post("/api/channels/{channel}/messages", self._post),
            web.get("/api/channels/{channel}/messages/{message}", self._message),
            web.get("/api/channels/{channel}/threads/archived/public", self._no_threads),
            web.get("/api/guilds/{guild}", self._guild),
            web.get("/api/guilds/{_}/members/{user}", self._member),
            web.get("/attachments/{id}", self._download),
        ]

    async def _log_in(self, request):
        self._fake.logins += 1
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return refuse(failures.UNAUTHORIZED)
        return respond(
            payloads.user(payloads.APPLICATION_ID) | {"mfa_enabled": False, "locale": "en-US"}
        )

    async def _user(self, request):
        return respond(payloads.user(*numbers(request, "user")))

    async def _application(self, _):
        flags = MESSAGE_CONTENT_LIMITED if self._fake.gateway.allows_content else 0
        return respond(payloads.application(flags))

    async def _shards(self, _):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        gateway = self._fake.gateway
        return respond({"url": gateway.url, "shards": gateway.shards, "session_start_limit": limit})

    async def _commands(self, _):
        return respond([payloads.registered(command) for command in self._fake.commands])

    async def _sync(self, request):
        self._fake.commands = await request.json()
        self._fake.syncs += 1
        return await self._commands(request)

    async def _acknowledge(self, request):
        exchange, body = self._fake.exchanges[request.match_info["token"]], await body_of(request)
        elapsed = time.perf_counter() - exchange.sent_at
        elapsed += request.content.total_bytes / self._fake.uplink
        if exchange.acknowledged_after is not None:
            return refuse(failures.ALREADY_ACKNOWLEDGED)
        if exchange.has_expired or elapsed > self._fake.deadline:
            return refuse(failures.UNKNOWN_INTERACTION)
        data = body.get("data") or {}
        if body["type"] in NEW_MESSAGE:
            exchange.message_id = self._fake.world.new_id()
        exchange.acknowledged_after = elapsed
        exchange.private = bool(data.get("flags", 0) & EPHEMERAL)
        exchange.files |= await files_of(request)
        exchange.record(data)
        ids = {"id": str(exchange.id), "response_message_id": str(exchange.message_id)}
        return respond({"interaction": ids | {"type": payloads.COMMAND}})

    async def _write(self, request):
        exchange, body = self._fake.exchanges[request.match_info["token"]], await body_of(request)
        if exchange.acknowledged_after is None:
            return refuse(failures.UNKNOWN_WEBHOOK)
        if exchange.has_expired:
            return refuse(failures.EXPIRED_TOKEN)
        exchange.files |= await files_of(request)
        exchange.record(body)
        return respond(exchange.message(body))

    async def _delete(self, _):
        return web.Response(status=204)

    async def _channel(self, request):
        world, [channel] = self._fake.world, numbers(request, "channel")
        if channel not in world.guild_of:
            return refuse(failures.UNKNOWN_CHANNEL)
        return respond(world.channel(channel))

    async def _history(self, request):
        limit, before = int(request.query["limit"]), int(request.query.get("before", 1 << 63))
        page = self._fake.world.history(*numbers(request, "channel"), limit, before)
        return respond([self._fake.as_seen(message) for message in page])

    async def _message(self, request):
        channel, message_id = numbers(request, "channel", "message")
        if message := self._fake.world.messages[channel].get(message_id):
            return respond(self._fake.as_seen(message))
        return refuse(failures.UNKNOWN_MESSAGE)

    async def _post(self, request):
        [channel], body = numbers(request, "channel"), await body_of(request)
        self._fake.posts[channel].put_nowait(text_of(body))
        return respond(self._fake.world.write(channel, payloads.APPLICATION_ID, body))

    async def _no_threads(self, _):
        return respond({"threads": [], "members": [], "has_more": False})

    async def _guild(self, request):
        world, [guild_id] = self._fake.world, numbers(request, "guild")
        if guild_id in world.without_bot:
            return refuse(failures.UNKNOWN_GUILD)
        return respond(payloads.guild(guild_id, []))

    async def _member(self, request):
        return respond(payloads.member(*numbers(request, "user")))

    async def _download(self, request):
        return web.Response(body=io.BytesIO(self._fake.files[request.match_info["id"]]))
