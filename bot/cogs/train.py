"""/train, and the button that loads the starter corpus."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import LearningOffError, UserError
from bot.interactions.access import scope_of, scope_to_store
from bot.interactions.author_option import credit_to
from bot.interactions.buttons import on_button
from bot.interactions.confirmation import Confirmation, confirm_forgetting
from bot.interactions.context import MODERATORS, choices, is_moderator, require_an_audience
from bot.interactions.downloads import upload
from bot.interactions.options import Corpus
from bot.interactions.pending_uploads import PendingUploads
from bot.interactions.progress import PrivateProgress
from bot.interactions.responding import respond, send
from bot.services.container import Services
from bot.services.forget import Forgotten
from bot.services.ingest.importer import Observer
from bot.services.train import TrainResult, TrainStatus, UnconfirmedChat
from bot.storage.tables.channels import Scope
from bot.storage.tables.history_jobs import Job
from bot.views import learning, links
from bot.views import train as views
from bot.views.forget import forgotten
from bot.views.guidance import MODERATORS_ONLY, STARTER_BUTTON
from bot.views.reply import Reply
from corpus_engine.library.catalogue import STARTER
from corpus_engine.names import MAX_NAME_LENGTH
from corpus_engine.readers.options import MB

_Name = app_commands.Range[str, 1, MAX_NAME_LENGTH]


@app_commands.default_permissions(MODERATORS)
class TrainCog(commands.GroupCog, name="train", description="Teach this channel's model."):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._train = services.train
        self._links = services.links
        self._pending = PendingUploads(services.config.memory_mb * MB // 2)

    @app_commands.command()
    @app_commands.describe(
        file="A chat export, a book, a table, a web page, or a zip of them",
        author="Who wrote the text that names no author: me, a name, or @ a member",
        text_column="The column or key that holds the text, if I do not recognise it",
        author_column="The column or key that holds the author, if I do not recognise it",
        quotable="Let /quiz show whole messages from this chat",
    )
    async def file(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment,
        author: _Name | None = None,
        text_column: _Name | None = None,
        author_column: _Name | None = None,
        quotable: bool = False,
    ) -> None:
        """Learn a file."""

        def render(result: TrainResult | UnconfirmedChat) -> Reply:
            if isinstance(result, TrainResult):
                return views.lesson(result)
            learn, plan = partial(self._train.confirmed, chat=result), result.plan
            buttons = Confirmation(
                interaction, views.BUTTONS, lambda click: _run_training(click, learn)
            )
            self._pending.add(buttons, interaction.user.id, plan.label)
            return views.question(plan.contents, views.audience(scope_of(interaction)), buttons)

        chosen = replace(upload(file), text_column=text_column, author_column=author_column)

        async def read(scope: Scope, observer: Observer) -> TrainResult | UnconfirmedChat:
            options = (await credit_to(interaction, author))._replace(quotable=quotable)
            return await self._train.file(scope, observer, chosen, options)

        await _run_training(interaction, read, render)
        await self._pending.trim()

    @app_commands.command()
    @app_commands.describe(
        text="The text to learn", author="Who wrote it: me, a name, or @ a member"
    )
    async def text(
        self, interaction: discord.Interaction, text: str, author: _Name | None = None
    ) -> None:
        """Learn pasted text."""

        async def learn(scope: Scope, observer: Observer) -> TrainResult:
            options = await credit_to(interaction, author)
            return await self._train.text(scope, observer, text, options)

        await _run_training(interaction, learn)

    @app_commands.command()
    @app_commands.describe(name="The corpus to learn")
    async def library(self, interaction: discord.Interaction, name: Corpus) -> None:
        """Learn a starter or public corpus."""
        await _run_training(interaction, partial(self._train.library, name=name))

    @app_commands.command()
    @app_commands.describe(limit="Read only this many of the newest messages")
    async def history(
        self, interaction: discord.Interaction, limit: app_commands.Range[int, 1] | None = None
    ) -> None:
        """Learn this channel's past messages, from the members who consent."""
        progress = PrivateProgress(interaction)

        async def show(job: Job) -> None:
            await progress.show(learning.history(job), is_last=job.state != "running")

        async def work() -> None:
            if not self._services.config.channel_learning:
                raise LearningOffError
            scope, history = await scope_to_store(interaction), self._services.history
            await history.check(scope)
            settings = await self._services.settings.of(scope)
            if settings.everyone and not settings.learning:  # so nobody here has seen a notice
                require_an_audience(interaction)
                await send(interaction, learning.history(Job()), private=True)
                await interaction.followup.send(embed=learning.history_notice())
            await history.start(scope, limit, show, interaction.id)

        await interaction.response.defer(ephemeral=True, thinking=True)
        await respond(interaction, work(), private=True)

    @app_commands.command()
    async def status(self, interaction: discord.Interaction) -> None:
        """List what this channel's model has learned."""

        async def work() -> TrainStatus:
            return await self._train.status(scope_of(interaction))

        await respond(interaction, work(), views.status, private=True)

    @app_commands.command()
    @app_commands.describe(author="A name in an upload", member="The member who that is")
    async def link(
        self, interaction: discord.Interaction, author: str, member: discord.User
    ) -> None:
        """Say that an author in an upload is a member, so that their /privacy covers that text."""

        async def work() -> Reply:
            scope = scope_of(interaction)
            found = await self._links.propose(scope, author, member.id, interaction.user.id)
            add = partial(self._links.add, found.link)
            if preview := await self._links.would_erase(found.link):
                return links.question(
                    found, preview, confirm_forgetting(interaction, add, links.BUTTONS)
                )
            await add()
            return links.linked(found)

        await respond(interaction, work(), private=True)

    @link.autocomplete("author")
    async def _linkable(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        with suppress(UserError):
            names = await self._links.linkable(scope_of(interaction))
            return await asyncio.to_thread(choices, names, typed)
        return []

    @app_commands.command()
    @app_commands.describe(author="A name that is linked to a member")
    async def unlink(self, interaction: discord.Interaction, author: str) -> None:
        """Take back a link between an author in an upload and a member."""

        async def work() -> Reply:
            return links.unlinked(await self._links.remove(scope_of(interaction), author))

        await respond(interaction, work(), private=True)

    @unlink.autocomplete("author")
    async def _linked(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        with suppress(UserError):
            linked = await self._links.in_channel(scope_of(interaction))
            return choices((item.author for item in linked), typed)
        return []

    @on_button(learning.CANCEL_BUTTON)
    async def _cancel(self, interaction: discord.Interaction) -> None:
        """It is only ever shown privately, to someone who may use /train."""

        async def work() -> Reply:
            job = await self._services.history.cancel(scope_of(interaction))
            return learning.history(job or Job(state="cancelled"))

        await interaction.response.defer()
        await respond(interaction, work(), private=True)

    @on_button(views.DROP_STARTER_BUTTON)
    async def _drop_starter(self, click: discord.Interaction) -> None:
        """It is only ever shown privately, to someone who may use /train."""

        async def work() -> Forgotten:
            return await self._services.setup.drop_starter([scope_of(click)])

        await respond(click, work(), forgotten, private=True)

    @on_button(STARTER_BUTTON)
    async def _load_starter(self, interaction: discord.Interaction) -> None:
        if is_moderator(interaction):
            await _run_training(interaction, partial(self._train.library, name=STARTER))
        else:
            await send(interaction, MODERATORS_ONLY, private=True)


async def _run_training(
    interaction: discord.Interaction,
    learn: Callable[[Scope, Observer], Coroutine[Any, Any, Any]],
    render: Callable[[Any], Reply] = views.lesson,
) -> None:
    progress = PrivateProgress(interaction)

    async def work() -> Any:
        scope = await scope_to_store(interaction)
        return await learn(scope, lambda step: progress.show(views.progress(step)))

    if not interaction.response.is_done():
        await interaction.response.defer(ephemeral=True, thinking=True)
    await respond(interaction, work(), render, private=True)
