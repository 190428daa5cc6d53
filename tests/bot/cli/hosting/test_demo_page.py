import asyncio
from itertools import count

import aiohttp
import pytest

from bot.cli.hosting.demo_page import DemoPage


class Tab:
    """Speaks to the page's server as its script does."""

    def __init__(self, preview, session):
        self.preview, self._session, self._numbers = preview, session, count(1)

    async def open(self):
        async with self._session.post("/api/pages", json={}) as response:
            self.state = await response.json()
        self._session.headers["X-Simcord-Context"] = self.state["context"]["id"]

    async def send(self, content):
        number = next(self._numbers)
        action = {
            "protocol_version": 3,
            "sequence": number,
            "request_id": str(number),
            "generation": self.state["context"]["generation"],
            "bot_generation": self.state["botGeneration"],
            "published_revision": self.state["publishedRevision"],
            "kind": "send_message",
            "content": content,
        }
        async with self._session.post("/api/action", json=action) as response:
            receipt = await response.json()
        assert receipt["settlement"] == "settled", receipt["diagnostics"]
        async with self._session.get("/api/state") as response:
            self.state = await response.json()
        return [self.state["messages"][n] for n in self.state["timeline"]]


@pytest.fixture
async def tab(server):
    server.env.backend.bot_user.name = "Smarg"
    await server.train()
    async with server.env.preview(
        server.channel, viewers=[server.moderator], layout="channel"
    ) as preview:
        address, key = preview.url.split("#")
        async with aiohttp.ClientSession(address, headers={"X-Simcord-Capability": key}) as session:
            tab = Tab(preview, session)
            tab.page = DemoPage(preview)
            await tab.open()
            yield tab


async def test_an_action_waits_for_the_clock(server, tab, monkeypatch):
    act = tab.preview._action
    has_arrived = asyncio.Event()

    def announced(*arguments):
        has_arrived.set()
        return act(*arguments)

    monkeypatch.setattr(tab.preview, "_action", announced)
    monkeypatch.setattr(server.env, "_advance_to", lambda *_: has_arrived.wait())
    _, messages = await asyncio.gather(tab.page.tick(), tab.send("hello"))
    assert messages[-1]["content"] == "hello"


async def test_an_action_is_taken_after_the_page_was_redrawn(tab):
    await tab.preview.refresh()
    assert (await tab.send("hello"))[-1]["content"] == "hello"


async def test_typing_the_bots_name_mentions_it_and_its_answer_is_scrolled_to(server, tab):
    *_, asked, answer = await tab.send("@smarg hello, me@Smarg and @nobody")
    assert asked["content"] == f"<@{server.env.bot.user.id}> hello, me@Smarg and @nobody"
    assert answer["author"]["name"] == "Smarg"
    assert tab.state["targetId"] == answer["id"]


async def test_a_card_shows_a_channel_by_name(server, tab):
    await server.listen()
    await server.moderator.send(server.channel, "hello")
    await server.moderate("privacy status")
    cards = [card for message in await tab.send("hello") for card in message["embeds"]]
    assert "#general" in str(cards)


async def test_a_pasted_command_is_run(tab):
    *_, answer = await tab.send("/lab next text:the cat partial:False order:2")
    [card] = answer["embeds"]
    assert "the cat" in card["description"]
    assert "order 2" in card["footer"]["text"]
    assert (await tab.send("/shrug"))[-1]["content"] == "/shrug"
