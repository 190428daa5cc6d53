"""Discord's answers and errors, and making requests fail on purpose."""

import asyncio
import json
import re
from dataclasses import dataclass, field

from aiohttp import web

UNAUTHORIZED = 401, {"code": 0, "message": "401: Unauthorized"}
RATE_LIMITED = 429, {"code": 0, "message": "Rate limited.", "retry_after": 0.05, "global": False}
#: discord.py retries a 500, 502 or 504 after one second, then three and so on, but never a 503.
SERVER_ERROR = 500, {"code": 0, "message": "500: Internal Server Error"}
UNAVAILABLE = 503, {"code": 0, "message": "503: Service Unavailable"}
NOT_FOUND = 404, {"code": 0, "message": "404: Not Found"}
AUTOMOD = 400, {"code": 200000, "message": "Message was blocked by automatic moderation"}
EXPIRED_TOKEN = 401, {"code": 50027, "message": "Invalid Webhook Token"}
ALREADY_ACKNOWLEDGED = 400, {"code": 40060, "message": "Already acknowledged"}
UNKNOWN_INTERACTION = 404, {"code": 10062, "message": "Unknown interaction"}
UNKNOWN_WEBHOOK = 404, {"code": 10015, "message": "Unknown webhook"}
UNKNOWN_CHANNEL = 404, {"code": 10003, "message": "Unknown channel"}
UNKNOWN_GUILD = 404, {"code": 10004, "message": "Unknown guild"}
UNKNOWN_MESSAGE = 404, {"code": 10008, "message": "Unknown message"}
#: The connection is cut partway through the answer.
CUT_OFF = "cut off"


def respond(body, status=200):
    # discord.py parses only this exact Content-Type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 fake"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def refuse(error):
    status, body = error
    return respond(body, status)


@dataclass
class Failure:
    route: str
    error: object
    times: float
    containing: str
    hits: int = 0
    has_hit: asyncio.Event = field(default_factory=asyncio.Event)


class Failures(list):
    def add(self, route, error, times=1, containing=""):
        """Fail the next requests whose "METHOD /path" matches, and whose JSON has this text.

        If the error is an asyncio.Event, they are only held up until it is set.
        """
        self.append(Failure(route, error, times, containing))
        return self[-1]

    @web.middleware
    async def middleware(self, request, handler):
        for failure in list(self):
            if await self._hits(failure, request):
                if isinstance(failure.error, asyncio.Event):
                    await failure.error.wait()
                    continue
                return await _cut(request) if failure.error == CUT_OFF else refuse(failure.error)
        return await handler(request)

    async def _hits(self, failure, request):
        if not re.search(failure.route, f"{request.method} {request.path}"):
            return False
        text = await request.text() if request.content_type == "application/json" else ""
        if failure.containing not in text or failure.hits >= failure.times:
            return False
        failure.hits += 1
        failure.has_hit.set()
        return True


async def _cut(request):
    response = web.StreamResponse(headers={"Content-Length": "1000"})
    await response.prepare(request)
    await response.write(b"the start of it")
    request.transport.close()
    return response
