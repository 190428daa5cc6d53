"""/train, and the button that loads the starter corpus."""

import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.context import MODERATORS, is_moderator, scope_of
from bot.cogs.errors import report
from bot.cogs.options import Corpus, upload
from bot.cogs.responding import NETWORK_ERRORS, respond, send
from bot.services.training import Lesson, Observer, Progress, Training
from bot.storage.sources import Scope
from bot.views import training as views
from bot.views.guidance import MODERATORS_ONLY, STARTER_BUTTON
from corpus_engine.library import STARTER
from corpus_engine.names import MAX_NAME_LENGTH

_Author = app_commands.Range[str, 1, MAX_NAME_LENGTH]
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
        file="Plain text, or JSON Lines with a text and an author on each line",
        author="Who wrote the text that names no author",
    )
    async def file(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment,
        author: _Author | None = None,
    ) -> None:
        """Learn a file."""
        await _teach(interaction, partial(self._training.file, upload=upload(file), author=author))

    @app_commands.command()
    @app_commands.describe(text="The text to learn", author="Who wrote it")
    async def text(
        self, interaction: discord.Interaction, text: str, author: _Author | None = None
    ) -> None:
        """Learn pasted text."""
        await _teach(interaction, partial(self._training.text, text=text, author=author))

    @app_commands.command()
    @app_commands.describe(name="The corpus to learn")
    async def library(self, interaction: discord.Interaction, name: Corpus) -> None:
        """Learn a starter corpus."""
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
    learn: Callable[[Scope, Observer], Coroutine[Any, Any, Lesson]],
) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    work = learn(scope_of(interaction), _PrivateProgress(interaction))
    await respond(interaction, work, views.lesson, private=True)
