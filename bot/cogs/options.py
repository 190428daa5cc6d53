"""The options that many commands share.

A command declares the ones it takes, and the functions here read them from the interaction.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.cogs.context import choices, scope_of
from bot.cogs.responding import NETWORK_ERRORS
from bot.errors import UserError
from bot.services.files import Upload
from bot.services.queries import Needs, Subject
from corpus_engine.library.catalogue import catalogue
from corpus_engine.options import (
    DEFAULT_ORDER,
    MAX_CHARACTER_ORDER,
    Estimator,
    Smoothing,
    Tokenization,
)

_Callback = TypeVar("_Callback", bound=Callable[..., Any])

_GLOSSARY = {
    "order": "How many tokens make an n-gram: 1 to 5, or to 8 for characters; 3 by default",
    "smoothing": "The estimator; kneser-ney by default",
    "sigma": "What add-sigma adds to every count; 0.01 by default",
    "lambdas": "The weights for interpolated, highest order first, such as .1,.3,.6",
    "tokens": "How to split text; chat by default",
    "lowercase": "Ignore capitals",
    "stem": "Cut every word to this many characters",
    "classroom": "Follow the assignment's own protocol, which looks at the test text",
    "seed": "The same seed gives the same text",
    "corpus": "Use a library corpus instead of this channel",
    "file": "Use an upload instead of this channel; it is not stored",
}


class _CorpusName(app_commands.Transformer):
    async def transform(self, interaction: discord.Interaction, value: str, /) -> str:
        return value

    async def autocomplete(
        self, interaction: discord.Interaction, value: int | float | str, /
    ) -> list[app_commands.Choice[int | float | str]]:
        names = {f"{name}: {entry.description}": name for name, entry in catalogue().items()}
        offered = choices(names, str(value))
        return [app_commands.Choice(name=item.name, value=names[item.value]) for item in offered]


Corpus = app_commands.Transform[str, _CorpusName]
Order = Range[int, 1, MAX_CHARACTER_ORDER]
Stem = Range[int, 1, 20]
File = discord.Attachment


def described(**own: str) -> Callable[[_Callback], _Callback]:
    """Describe a command's own options, and take the rest from the glossary."""

    def describe(callback: _Callback) -> _Callback:
        names = inspect.signature(callback).parameters
        shared = {name: text for name, text in _GLOSSARY.items() if name in names}
        return app_commands.describe(**shared | own)(callback)

    return describe


def subject_of(interaction: discord.Interaction, prefix: str = "") -> Subject:
    corpus, file = (getattr(interaction.namespace, prefix + name) for name in ("corpus", "file"))
    return Subject(scope_of(interaction), corpus, upload(file) if file else None)


def needs_of(interaction: discord.Interaction, *, heavy: bool = False) -> Needs:
    given = interaction.namespace
    tokens = Tokenization(given.tokens or "chat", lowercase=bool(given.lowercase), stem=given.stem)
    return Needs(tokens, tokens.check_order(given.order or DEFAULT_ORDER), heavy)


def estimator_of(interaction: discord.Interaction, default: Smoothing = "kneser-ney") -> Estimator:
    given = interaction.namespace
    return Estimator.choose(given.smoothing, given.sigma, given.lambdas, default)


def upload(file: File) -> Upload:
    async def download() -> bytes:
        try:
            return await file.read()
        except NETWORK_ERRORS:
            raise UserError(f"I could not download {file.filename}. Upload it again.") from None

    return Upload(file.filename, file.size, download)
