"""/train, and the button that loads the starter corpus."""

import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.confirmation import Confirmation
from bot.cogs.context import MODERATORS, is_moderator, scope_of
from bot.cogs.errors import report
from bot.cogs.options import Corpus, upload
from bot.cogs.responding import NETWORK_ERRORS, respond, send
from bot.services.importing import Observer, Progress
from bot.services.training import Lesson, Training, Unconfirmed
from bot.storage.sources import Scope
from bot.views import training as views
from bot.views.guidance import MODERATORS_ONLY, STARTER_BUTTON
from bot.views.reply import Reply
from corpus_engine.library.catalogue import STARTER
from corpus_engine.names import MAX_NAME_LENGTH

_Name = app_commands.Range[str, 1, MAX_NAME_LENGTH]
_SECONDS_BETWEEN_UPDATES = 1.5


class _PrivateProgress:
    """Keeps a private reply up to date, no more often than Discord's rate limit likes."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._next_update = 0.0

    async def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._next_update:
            # A lost update must not cost the training.
            with suppress(*NETWORK_ERRORS):
                await send(self._interaction, views.progress(progress), private=True)
            self._next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES


@app_commands.default_permissions(MODERATORS)
class Train(commands.GroupCog, name="train", description="Teach this channel's model."):
    def __init__(self, training: Training) -> None:
        self._training = training

    @app_commands.command()
    @app_commands.describe(
        file="A chat export, a book, a table, a web page, or a zip of them",
        author="Who wrote the text that names no author",
        text_column="The column or key that holds the text, if I do not recognise it",
        author_column="The column or key that holds the author, if I do not recognise it",
    )
    async def file(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment,
        author: _Name | None = None,
        text_column: _Name | None = None,
        author_column: _Name | None = None,
    ) -> None:
        """Learn a file."""

        def render(result: Lesson | Unconfirmed) -> Reply:
            if isinstance(result, Lesson):
                return views.lesson(result)
            learn = partial(self._training.learn, reading=result.reading, author=author)
            buttons = Confirmation(interaction, views.BUTTONS, lambda click: _teach(click, learn))
            return views.question(result.contents, views.audience(scope_of(interaction)), buttons)

        chosen = replace(upload(file), text_column=text_column, author_column=author_column)
        await _teach(
            interaction, partial(self._training.file, upload=chosen, author=author), render
        )

    @app_commands.command()
    @app_commands.describe(text="The text to learn", author="Who wrote it")
    async def text(
        self, interaction: discord.Interaction, text: str, author: _Name | None = None
    ) -> None:
        """Learn pasted text."""
        await _teach(interaction, partial(self._training.text, text=text, author=author))

    @app_commands.command()
    @app_commands.describe(name="The corpus to learn")
    async def library(self, interaction: discord.Interaction, name: Corpus) -> None:
        """Learn a starter or public corpus."""
        await _teach(interaction, partial(self._training.library, name=name))

    @app_commands.command()
    async def status(self, interaction: discord.Interaction) -> None:
        """List what this channel's model has learned."""
        work = self._training.status(scope_of(interaction))
        await respond(interaction, work, views.status, private=True)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if not interaction.data or interaction.data.get("custom_id") != STARTER_BUTTON:
            return
        try:
            if is_moderator(interaction):
                await _teach(interaction, partial(self._training.library, name=STARTER))
            else:
                await send(interaction, MODERATORS_ONLY, private=True)
        except Exception as error:
            await report(interaction, error)


async def _teach(
    interaction: discord.Interaction,
    learn: Callable[[Scope, Observer], Coroutine[Any, Any, Any]],
    render: Callable[[Any], Reply] = views.lesson,
) -> None:
    if not interaction.response.is_done():
        await interaction.response.defer(ephemeral=True, thinking=True)
    work = learn(scope_of(interaction), _PrivateProgress(interaction))
    await respond(interaction, work, render, private=True)
