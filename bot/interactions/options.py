"""The options that many commands share.

A command declares the ones it takes, and the functions here read them from the interaction.
"""

import asyncio
import inspect
from collections.abc import Callable
from itertools import chain
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.errors import UserError
from bot.interactions.access import access_of, home_of
from bot.interactions.context import choices, services_of
from bot.interactions.downloads import upload
from bot.interactions.screening import censor_of
from bot.services.models.author_names import ME
from bot.services.models.pools import Reach
from bot.services.models.queries import ModelSpec, Query
from corpus_engine.options import (
    MAX_CHARACTER_ORDER,
    Estimator,
    Smoothing,
    Tokenization,
)

_Callback = TypeVar("_Callback", bound=Callable[..., Any])

_GLOSSARY = {
    "order": "How many tokens make an n-gram: 1 to 5, or to 8 for characters; usually 3",
    "smoothing": "none is raw counts; laplace and add-sigma add to them; kneser-ney is the "
    "default. More in /help",
    "sigma": "What add-sigma adds to every count; 0.01 by default",
    "lambdas": "The weights for interpolated, highest order first, such as .1,.3,.6",
    "tokens": "chat (the default) splits off punctuation; whitespace splits only at spaces; "
    "chars takes letters",
    "lowercase": "Ignore capitals",
    "stem": "Cut every word to this many characters",
    "classroom": "The assignment's 80/20 recipe, which sees the test text. tokens:whitespace "
    "matches a plain split",
    "seed": "The same seed gives the same text",
    "channel": "Use another channel that you can read",
    "scope": "This channel alone, or the server's chat too; a quiet channel uses the server",
    "corpus": "Use a library corpus instead of this channel",
    "file": "Use an upload instead of this channel; it is not stored",
}


class _CorpusName(app_commands.Transformer):
    async def transform(self, interaction: discord.Interaction, value: str, /) -> str:
        return value

    async def autocomplete(
        self, interaction: discord.Interaction, value: int | float | str, /
    ) -> list[app_commands.Choice[int | float | str]]:
        entries = await asyncio.to_thread(services_of(interaction).config.library().entries)
        names = {f"{name}: {entry.description}": name for name, entry in entries.items()}
        offered = choices(names, str(value))
        return [app_commands.Choice(name=item.name, value=names[item.value]) for item in offered]


class _AnyChannel(app_commands.Transformer):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        # Discord's OpenAPI spec has no media channels, and one refused value fails the whole sync.
        names = ("text", "news", "forum", "voice", "stage_voice")
        return [discord.ChannelType[name] for name in names]

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return value


Corpus = app_commands.Transform[str, _CorpusName]
Order = Range[int, 1, MAX_CHARACTER_ORDER]
Stem = Range[int, 1, 20]
File = discord.Attachment
# Left unresolved by discord.py, so that only `grant` decides whether it may be used.
Channel = app_commands.Transform[discord.abc.Snowflake, _AnyChannel]


def described(**own: str) -> Callable[[_Callback], _Callback]:
    """Describe a command's own options, and take the rest from the glossary."""

    def describe(callback: _Callback) -> _Callback:
        names = inspect.signature(callback).parameters
        shared = {name: text for name, text in _GLOSSARY.items() if name in names}
        return app_commands.describe(**shared | own)(callback)

    return describe


def query_of(
    interaction: discord.Interaction,
    prefix: str = "",
    text: str = "",
    asked: discord.Interaction | None = None,
) -> Query:
    """A button passes the command that `asked`, whose options count."""
    given, typed = (asked or interaction).namespace, text or typed_in(asked or interaction)
    corpus, file = (getattr(given, prefix + name) for name in ("corpus", "file"))
    if sum(map(bool, (corpus, file, given.channel and not prefix))) > 1:
        raise UserError("Choose only one of a channel, a corpus and a file.")
    if (corpus or file) and given.scope and not prefix:
        raise UserError("A corpus or a file is used by itself. Leave out scope.")
    if corpus or file:
        return Query(
            home_of(interaction.channel), corpus, upload(file) if file else None, typed=typed
        )
    scope, private, name = access_of(interaction, given.channel)
    return Query(scope, private=private, typed=typed, elsewhere=name, reach=given.scope)


def query_about(click: discord.Interaction, channel_id: int, reach: Reach | None = None) -> Query:
    """For a button that carries its command's options in its ID."""
    scope, private, name = access_of(click, discord.Object(channel_id))
    return Query(scope, private=private, elsewhere=name, reach=reach)


def typed_in(interaction: discord.Interaction) -> str:
    """Return all the text in a command's options, except for picks from a fixed list."""
    parameters = getattr(interaction.command, "parameters", ())
    fixed = {parameter.display_name for parameter in parameters if parameter.choices}
    given = interaction.namespace
    return "\n".join(value for name, value in given if isinstance(value, str) and name not in fixed)


def spec_of(interaction: discord.Interaction, *, heavy: bool = False) -> ModelSpec:
    given = interaction.namespace
    tokens = Tokenization(given.tokens or "chat", lowercase=bool(given.lowercase), stem=given.stem)
    return ModelSpec(tokens, given.order and tokens.check_order(given.order), heavy)


async def author_choices(
    interaction: discord.Interaction, typed: str, reach: Reach | None = None
) -> list[app_commands.Choice[str]]:
    given, services = interaction.namespace, services_of(interaction)
    if given.corpus or given.file:
        return []
    try:
        scope = access_of(interaction, given.channel).scope
    except UserError:
        return []
    pool = (await services.pools.select(scope, reach or given.scope)).pool
    names, censor = (await services.author_names.people(pool)).by_name, await censor_of(interaction)
    others = (name for name in names if name != ME and not censor.forbids(name))
    return await asyncio.to_thread(choices, chain([ME] if names else [], others), typed)


def estimator_of(interaction: discord.Interaction, default: Smoothing = "kneser-ney") -> Estimator:
    given = interaction.namespace
    return Estimator.choose(given.smoothing, given.sigma, given.lambdas, default)
