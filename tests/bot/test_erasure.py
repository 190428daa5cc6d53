"""Whatever the route, a forgotten word is in no byte of a plain database or its log."""

import re
from collections import defaultdict
from random import Random

from tests.bot.helpers import exported, on_disk
from tests.bot.simulated import Server

ROUTES = ["edit", "delete", "bulk", "thread", "channel", "member", "phrase", "leave", "source"]
DAY = 86_400


class Planter:
    def __init__(self):
        self.random, self.words = Random(0), defaultdict(set)

    def text(self, route):
        """From one word to a message that spills over a page."""
        size = self.random.choice([1, 1, 3, 3, 10, 10, 30, 140 * (self.random.random() < 0.3) or 2])
        words = ["zq" + "".join(self.random.choices("abcdefghij", k=10)) for _ in range(size)]
        self.words[route].update(words)
        return " ".join(words) + " doomed" * (route == "phrase")

    def assert_gone(self, *routes):
        found = set(re.findall("zq[a-j]{10}", on_disk().decode("latin-1")))
        for route, words in self.words.items():
            if route in routes:
                assert len(words) > 200, route
                assert not words & found, route
            else:  # a word that straddles two pages is missed
                assert len(words & found) > 0.95 * len(words), route
        for route in routes:
            del self.words[route]


async def test_thousands_of_words_forgotten_by_every_route_leave_no_byte(server):
    plant, env, backend, here = Planter(), server.env, server.env.backend, server.channel.id
    abroad, other = Server(env), server.guild.create_text_channel("other")
    authors = {name: server.guild.add_member(env.create_user(name)) for name in ("member", "leave")}
    for each in (server, abroad):
        await each.moderate("settings", consent="everyone")
        await each.moderate("learning on")
    await server.moderator.slash(other, "learning on")
    places = {"thread": (await server.thread()).id, "channel": other.id}
    messages = defaultdict(list)

    async def churn(routes, rounds, rest="kept"):
        for _ in range(rounds):
            for route in plant.random.choices([*routes, rest], k=40 * len(routes)):
                if route == "guild":
                    backend.create_message(abroad.channel.id, abroad.member.id, plant.text(route))
                    continue
                author, text = authors.get(route, server.moderator), plant.text(route)
                messages[route].append(
                    backend.create_message(places.get(route, here), author.id, text).id
                )
            await env.settle()
            await server.ask("babble")
            await env.bot.services.cache.close()

    async def a_minute_later():
        await env.advance_time(60)

    await churn(["retention"], 4, "retention")
    await server.skip(2 * DAY)
    shared = [(10**18 + n, authors[r], plant.text(r)) for n, r in enumerate(list(authors) * 40)]
    await server.confirm("train file", file=("export.json", exported(*shared)))
    await server.train("\n".join(plant.text("source") for _ in range(99)).encode(), "zqsource")
    await churn([*ROUTES[:-1], "guild"], 2)
    await server.skip(600)
    for _ in range(80):
        backend.create_message(here, server.moderator.id, plant.text("since"))
    await env.settle()

    for route, command, given in (
        ("since", "forget since", {"when": "5m"}),
        ("member", "forget member", {"member": authors["member"]}),
        ("phrase", "forget phrase", {"phrase": "doomed"}),
        ("source", "forget source", {"name": "zqsource"}),
        ("retention", "settings", {"retention_days": 1}),
    ):
        await server.confirm(command, **given)
        plant.assert_gone(route)
        await churn(["everything"], 1)
    await authors["leave"].slash(server.channel, "privacy leave")
    plant.assert_gone("leave")

    for message_id in messages["edit"]:
        backend.edit_message(here, message_id, {"content": plant.text("kept")})
    for message_id in messages["delete"]:
        backend.delete_message(here, message_id)
    backend.bulk_delete_messages(here, messages["bulk"])
    for place in places.values():
        backend.delete_channel(place)
    await a_minute_later()
    plant.assert_gone("edit", "delete", "bulk", "thread", "channel")

    await server.confirm("forget everything")
    plant.assert_gone("everything", "kept")
    backend.remove_guild(abroad.guild.id)
    await env.settle()
    await server.skip(7 * DAY)
    assert b"zq" not in on_disk()
