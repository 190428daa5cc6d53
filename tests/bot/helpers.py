import json
from functools import partial
from pathlib import Path

import discord
import numpy as np

from bot.errors import UntrainedError
from bot.services.concurrency.fairness import Caller, caller
from bot.services.ingest.files import Upload
from bot.services.ingest.planner import TrainOptions
from bot.services.models.queries import ModelSpec, Query
from bot.services.train import UnconfirmedChat
from bot.storage.tables.channels import Scope
from corpus_engine import TooLittleTextError

HERE, ELSEWHERE = Scope(1, 9), Scope(2, 9)


def jsonl(*messages):
    return "\n".join(json.dumps({"author": name, "text": text}) for name, text in messages).encode()


PETS = jsonl(
    *(("Ann", f"I love my {size} cat so much.") for size in ("big", "small", "old", "new")),
    *(("Bob", f"the {size} dog barks at nothing lol") for size in ("big", "small", "old", "new")),
)


async def on_behalf_of(server, work, member=0):
    """Await some work as if it were a command's."""
    token = caller.set(Caller(server, member))
    try:
        return await work
    finally:
        caller.reset(token)


async def unobserved(_progress):
    pass


async def teach(services, data, scope=HERE, name="file.txt", observer=unobserved):
    async def download():
        return data

    result = await services.train.file(
        scope, observer, Upload(name, len(data), download), TrainOptions()
    )
    is_chat = isinstance(result, UnconfirmedChat)
    return await services.train.confirmed(scope, observer, result) if is_chat else result


async def forget(services, name=None, scope=HERE):
    return await services.forget.forget_sources(
        scope, await services.forget.preview_sources(scope, name)
    )


async def answers(services, scope=HERE):
    """One answer to each kind of query."""
    ask = partial(services.queries.ask, Query(scope))
    return [
        await ask(ModelSpec(), lambda model, order: model.babble(words=20, order=2, seed=1)),
        await ask(
            ModelSpec(), lambda model, order: model.perplexity("I love the dog", order=order)
        ),
        await ask(ModelSpec(order=4), lambda model, order: model.held_out_perplexity(order=4)),
        await services.whowrote.whowrote(Query(scope), "I love the dog"),
    ]


async def model_text(services, scope=HERE, reach="channel"):
    """The sorted texts in a channel's model, as tokens with a space between."""

    def texts(model, order):
        with model.open() as memory:
            stream = memory.corpus.live_stream()
            rows = np.arange(len(stream.bounds) - 1)[:, None]
            return sorted(" ".join(stream.select(row).spelled()) for row in rows)

    try:
        return (await services.queries.ask(Query(scope, reach=reach), ModelSpec(), texts)).value
    except (UntrainedError, TooLittleTextError):
        return []


def exported(*messages):
    """A DiscordChatExporter JSON file. Each message is an ID, an author and a text."""
    listed = [
        {
            "id": str(number),
            "type": "Default",
            "timestamp": discord.utils.snowflake_time(number).isoformat(),
            "content": text,
            "author": {"id": str(author.id), "name": author.name},
        }
        for number, author, text in messages
    ]
    return json.dumps({"messages": listed}).encode()


def on_disk():
    """Every byte of the database, its log included."""
    return b"".join(path.read_bytes() for path in Path().glob("smarg.db*"))


def text_of(result):
    """All the text in the last thing that the bot answered."""
    message = result.followups[-1] if result.followups else result.response
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [f"{field.name}: {field.value}" for field in embed.fields]
    return "\n".join(filter(None, parts))


def summary(model, order):
    return model.summary()
