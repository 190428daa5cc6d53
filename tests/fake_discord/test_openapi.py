import aiohttp
import pytest

from tests.fake_discord import payloads
from tests.fake_discord.openapi import Spec
from tests.fake_discord.server import FakeDiscord

POST = "POST", "/channels/1/messages"


@pytest.fixture
def spec(openapi):
    return Spec(openapi)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        (POST, {"embeds": [{"title": "x" * 257}]}),
        (("POST", "/interactions/1/token/callback"), {"type": 4, "data": {"content": "x" * 2001}}),
        (("PUT", "/applications/1/commands"), [{"name": "x" * 33}]),
        (("GET", "/nowhere"), None),
    ],
)
def test_a_request_that_discord_would_refuse_is_a_violation(spec, route, body):
    spec.check_request(*route, body)
    assert len(spec.violations) == 1


async def test_the_fakes_traffic_is_checked_both_ways(spec, monkeypatch):
    monkeypatch.setattr(FakeDiscord, "spec", spec)
    monkeypatch.setattr(payloads, "user", lambda user_id: {"id": str(user_id)})
    async with FakeDiscord() as fake:
        url = f"http://127.0.0.1:{fake.port}/api{POST[1]}"
        async with aiohttp.request("POST", url, json={"tts": "yes"}):
            pass
    request, answer = spec.violations
    assert "$.tts" in request
    assert "$.author" in answer
