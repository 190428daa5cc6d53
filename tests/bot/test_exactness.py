"""However a channel came to hold what it holds, its models equal ones built afresh."""

from random import Random

import pytest
from discord.utils import snowflake_time

from bot.services.models.queries import ModelSpec, Query
from corpus_engine import AuthorModel, Document, Model, Tokenization
from tests.bot.helpers import exported

WORDS = ["the", "cat", "dog", "sat", "ran", "on", "a", "mat", "lol", "Big", "red", "fox"]
PROBE = "the cat sat on a Big red zebra"


class Channel:
    """Does things to the bot, and keeps its own account of what should then be held."""

    def __init__(self, server, seed):
        self.server, self.random = server, Random(seed)
        self.members = [server.member, server.moderator]
        self.joined, self.left = set(self.members), set()
        #: By ID, each message in Discord and each that should be learned: its author and text.
        self.posted, self.learned = {}, {}

    def text(self):
        return " ".join(self.random.choices(WORDS, k=self.random.randint(1, 6)))

    def note(self, message_id, author, text):
        self.posted[message_id] = author, text
        self.learned.pop(message_id, None)
        if author in self.joined:
            self.learned[message_id] = author, text

    def some_message(self):
        return self.random.choice(list(self.posted))

    def write(self, backend):
        author, text = self.random.choice(self.members), self.text()
        self.note(backend.create_message(self.server.channel.id, author.id, text).id, author, text)

    def rewrite(self, backend, message_id):
        backend.clock.advance(0.01)
        backend.edit_message(self.server.channel.id, message_id, {"content": (text := self.text())})
        self.note(message_id, self.posted[message_id][0], text)

    def remove(self, backend):
        backend.delete_message(self.server.channel.id, message_id := self.some_message())
        del self.posted[message_id]
        self.learned.pop(message_id, None)

    async def post(self):
        for _ in range(3):
            self.write(self.server.env.backend)

    async def edit(self):
        self.rewrite(self.server.env.backend, self.some_message())

    async def delete(self):
        self.remove(self.server.env.backend)

    async def join(self):
        await (member := self.random.choice(self.members)).slash(
            self.server.channel, "privacy join"
        )
        self.joined.add(member)
        self.left.discard(member)

    async def leave(self):
        await (member := self.random.choice(self.members)).slash(
            self.server.channel, "privacy leave"
        )
        self.joined.discard(member)
        self.left.add(member)
        self.learned = {key: item for key, item in self.learned.items() if item[0] != member}

    async def history(self):
        await self.server.moderate("train history")
        self.learned |= {key: item for key, item in self.posted.items() if item[0] in self.joined}

    async def upload(self):
        """An export of older messages, and of some that are already learned."""
        first = 10**18 + 1000 * self.random.randrange(10**9) * 2**12
        older = {first + n: (self.random.choice(self.members), self.text()) for n in range(4)}
        listed = older | dict(list(self.learned.items())[-3:])
        result = await self.server.train(exported(*((key, *item) for key, item in listed.items())))
        if result.response.components:
            await self.server.moderator.click(result.response, label="Learn it")
        self.learned |= {key: item for key, item in older.items() if item[0] not in self.left}

    async def snapshot(self):
        await self.server.env.bot.services.cache.close()

    async def restart(self):
        def meanwhile(backend):
            self.write(backend)
            recent = [key for key in list(self.posted)[-20:] if key in self.learned]
            if recent:
                self.rewrite(backend, self.random.choice(recent))

        await self.server.restart(meanwhile)

    async def check(self):
        assert await self.server.held() == sorted(text for _, text in self.learned.values())
        if not self.learned:
            return
        services = self.server.env.bot.services
        queries, subject = services.queries, Query(self.server.scope())
        for tokens, order in ((Tokenization(), 3), (Tokenization(lowercase=True), 4)):
            fresh = Model(order, tokens)
            fresh.learn(text for _, text in self.learned.values())
            answer = await queries.ask(
                subject, ModelSpec(tokens, order), lambda m, order: m.perplexity(PROBE, order=order)
            )
            assert answer.value == fresh.perplexity(PROBE)
        documents = [
            Document(text, author.name, snowflake_time(key).timestamp(), str(key))
            for key, (author, text) in sorted(self.learned.items())
        ]
        if len({document.author for document in documents}) > 1:
            ranking = (await services.whowrote.whowrote(subject, PROBE)).value.attribution.ranking
            expected = AuthorModel(documents).rank(PROBE).ranking
            assert {c.author: c.probability for c in ranking} == pytest.approx(
                {c.author: c.probability for c in expected}, abs=1e-12
            )


STEPS = {
    Channel.post: 8,
    Channel.edit: 5,
    Channel.delete: 5,
    Channel.join: 4,
    Channel.leave: 1,
    Channel.history: 1,
    Channel.upload: 2,
    Channel.snapshot: 2,
    Channel.restart: 1,
}


@pytest.mark.parametrize("seed", range(3))
async def test_any_sequence_of_events_equals_a_fresh_build(server, seed):
    await server.listen()
    channel = Channel(server, seed)
    for step in [Channel.post] * 4 + channel.random.choices(list(STEPS), STEPS.values(), k=70):
        await step(channel)
        await server.env.settle()
        # Not every time, so that several changes also pile up unseen.
        if channel.random.random() < 0.7:
            await channel.check()
