import json
from pathlib import Path

from bot.storage.sources import Scope

HERE, ELSEWHERE = Scope(1, 9), Scope(2, 9)


def jsonl(*messages):
    return "\n".join(json.dumps({"author": name, "text": text}) for name, text in messages).encode()


PETS = jsonl(
    *(("Ann", f"I love my {size} cat so much.") for size in ("big", "small", "old", "new")),
    *(("Bob", f"the {size} dog barks at nothing lol") for size in ("big", "small", "old", "new")),
)


async def unobserved(_progress):
    pass


async def teach(services, data, scope=HERE, name="file.txt", observer=unobserved):
    return await services.training.file(scope, observer, name, data, None)


async def forget(services, name=None, scope=HERE):
    return await services.forgetting.forget(scope, await services.forgetting.choose(scope, name))


async def answers(services, scope=HERE):
    """One answer to each kind of query."""
    queries = services.queries
    return [
        await queries.babble(scope, "", words=20, order=2, like=None, seed=1),
        await queries.perplexity(scope, "I love the dog", 3),
        await queries.perplexity(scope, None, 4),
        await queries.whowrote(scope, "I love the dog"),
    ]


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
