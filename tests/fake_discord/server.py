"""Discord's REST API and gateway, as far as slash commands need them."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests.fake_discord import payloads

TOKEN = "fake-token"
DEADLINE = 3.0
DISPATCH, HEARTBEAT, IDENTIFY, HELLO, HEARTBEAT_ACK = 0, 1, 2, 10, 11
EPHEMERAL = 64
# How the bot's progress messages begin.
BUSY = ("Building the model", "Working…")


def respond(body, status=200):
    # discord.py only parses a Content-Type of exactly this, with no charset.
    headers = {"Content-Type": "application/json"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


async def body_of(request):
    """A message with a file comes as a form."""
    if request.content_type == "application/json":
        return await request.json()
    return json.loads((await request.post())["payload_json"])


@dataclass
class Exchange:
    """One command, and everything that the bot has sent back."""

    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged_after: float | None = None
    private: bool = False
    buttons: dict = field(default_factory=dict)
    messages: asyncio.Queue = field(default_factory=asyncio.Queue)

    async def reply(self, containing="", seconds=60):
        """Wait for a message that contains this text, and return all of its text."""
        async with asyncio.timeout(seconds):
            while containing not in (text := await self.messages.get()) or text.startswith(BUSY):
                pass
        return text

    def record(self, body):
        for row in body.get("components") or []:
            self.buttons |= {button["label"]: button["custom_id"] for button in row["components"]}
        parts = [body.get("content")]
        for embed in body.get("embeds") or []:
            parts += [embed.get("title"), embed.get("description")]
            parts += [item["value"] for item in embed.get("fields", [])]
        if any(parts):
            self.messages.put_nowait("\n".join(filter(None, parts)))


class FakeDiscord:
    """Use as `async with FakeDiscord() as discord`."""

    def __init__(self):
        self.commands = []
        self.intents = None
        self.logins = 0
        self.connected = asyncio.Event()
        self._ids = count(10_000)
        self._exchanges = {}
        self._files = {}
        self._socket = None

    async def __aenter__(self):
        app = web.Application(client_max_size=10 << 20)
        webhook = "/api/webhooks/{application}/{token}"
        app.router.add_get("/api/users/@me", self._log_in)
        app.router.add_get("/api/oauth2/applications/@me", self._application)
        app.router.add_put("/api/applications/{application}/commands", self._sync)
        app.router.add_post("/api/interactions/{id}/{token}/callback", self._acknowledge)
        app.router.add_post(webhook, self._write)
        app.router.add_patch(webhook + "/messages/@original", self._write)
        app.router.add_delete(webhook + "/messages/@original", self._delete)
        app.router.add_get("/attachments/{id}", self._download)
        app.router.add_get("/gateway", self._gateway)
        self._runner = web.AppRunner(app, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def slash(self, name, /, channel=1, **options):
        """Send a command as a member with every permission. A file is (name, bytes)."""
        files = {key: self._upload(*item) for key, item in options.items() if type(item) is tuple}
        typed = {key: value for key, value in options.items() if key not in files}
        token = str(next(self._ids))
        exchange = self._exchanges[token] = Exchange()
        data = payloads.command(name, typed, files)
        await self._dispatch("INTERACTION_CREATE", payloads.interaction(token, channel, data))
        return exchange

    async def click(self, asked, label, channel=1):
        """Click a button on the reply to an earlier command."""
        token = str(next(self._ids))
        exchange = self._exchanges[token] = Exchange()
        # The bot only knows its buttons once it has read the answer to its own request.
        await asyncio.sleep(0.05)
        await self._dispatch(
            "INTERACTION_CREATE", payloads.click(token, channel, asked.buttons[label])
        )
        return exchange

    async def ask(self, name, /, containing="", **options):
        """Send a command and return the text of its reply."""
        return await (await self.slash(name, **options)).reply(containing)

    def _upload(self, name, data):
        file_id = str(next(self._ids))
        self._files[file_id] = data
        url = f"http://127.0.0.1:{self.port}/attachments/{file_id}"
        return {"id": file_id, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": DISPATCH, "t": event, "s": next(self._ids), "d": data})

    async def _gateway(self, request):
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            packet = frame.json()
            if packet["op"] == HEARTBEAT:
                await socket.send_json({"op": HEARTBEAT_ACK})
            elif packet["op"] == IDENTIFY:
                self.intents = packet["d"]["intents"]
                await self._dispatch("READY", payloads.ready(f"ws://127.0.0.1:{self.port}/gateway"))
                self.connected.set()
        return socket

    async def _log_in(self, request):
        self.logins += 1
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return respond({"code": 0, "message": "401: Unauthorized"}, 401)
        return respond(payloads.BOT)

    async def _application(self, _):
        return respond(payloads.APPLICATION)

    async def _sync(self, request):
        self.commands = await request.json()
        defaults = {"application_id": payloads.APPLICATION_ID, "id": "5000", "description": ""}
        return respond([defaults | command for command in self.commands])

    async def _acknowledge(self, request):
        exchange = self._exchanges[request.match_info["token"]]
        elapsed = time.perf_counter() - exchange.sent_at
        if exchange.acknowledged_after is not None:
            return respond({"code": 40060, "message": "Already acknowledged"}, 400)
        if elapsed > DEADLINE:
            return respond({"code": 10062, "message": "Unknown interaction"}, 404)
        body = (await body_of(request)).get("data") or {}
        exchange.acknowledged_after = elapsed
        exchange.private = bool(body.get("flags", 0) & EPHEMERAL)
        exchange.record(body)
        return respond({"interaction": {"id": request.match_info["id"], "type": 2}})

    async def _write(self, request):
        exchange, body = self._exchanges[request.match_info["token"]], await body_of(request)
        if exchange.acknowledged_after is None:
            return respond({"code": 10015, "message": "Unknown webhook"}, 404)
        exchange.record(body)
        return respond(payloads.message(body))

    async def _delete(self, _):
        return web.Response(status=204)

    async def _download(self, request):
        return web.Response(body=self._files[request.match_info["id"]])
