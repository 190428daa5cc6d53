"""/forget."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import UserError
from bot.interactions.access import scope_of
from bot.interactions.confirmation import confirm_forgetting
from bot.interactions.context import MODERATORS, choices, shared_with
from bot.interactions.options import author_choices
from bot.interactions.responding import respond
from bot.interactions.time_parsing import moment_of
from bot.services.container import Services
from bot.services.forget import by_member, by_phrase
from bot.storage.tables.authors import Author
from bot.storage.tables.channels import Pool, Scope
from bot.storage.tables.tombstones import Tombstone
from bot.views import forget as views
from bot.views.reply import Reply
from bot.views.text import short
from corpus_engine.errors import EngineError


@app_commands.default_permissions(MODERATORS)
class ForgetCog(commands.GroupCog, name="forget", description="Unlearn text and erase it."):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._forget = services.forget

    @app_commands.command()
    @app_commands.describe(name="The source, as /train status lists it")
    async def source(self, interaction: discord.Interaction, name: str) -> None:
        """Forget one file, pasted text or library corpus, or the channel's own messages."""
        await self._ask_about_sources(interaction, name)

    @source.autocomplete("name")
    async def _sources(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        with suppress(UserError):
            sources = await self._forget.sources(scope_of(interaction))
            return choices((source.name for source in reversed(sources)), typed)
        return []

    @app_commands.command()
    async def everything(self, interaction: discord.Interaction) -> None:
        """Forget all that this channel's model has learned."""
        await self._ask_about_sources(interaction, None)

    @app_commands.command()
    @app_commands.describe(
        member="A member. For one who has gone, paste their ID", author="Or a name in an upload"
    )
    async def member(
        self,
        interaction: discord.Interaction,
        member: discord.User | None = None,
        author: str | None = None,
    ) -> None:
        """Forget all that someone has written here so far."""

        async def choose(scope: Scope) -> tuple[Tombstone, str]:
            if member and not author:
                return by_member(member.id, member.name), f"by {member.mention}"
            if author and not member:
                found = await self._find(scope, author)
                return await self._forget.by_author(scope, found), f"by {short(author, 100)}"
            raise UserError("Give either a member or an author.")

        await self._ask(interaction, choose)

    @member.autocomplete("author")
    async def _authors(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return await author_choices(interaction, typed, "channel")

    @app_commands.command()
    @app_commands.describe(phrase="Whole words; capitals and punctuation make no difference")
    async def phrase(
        self, interaction: discord.Interaction, phrase: app_commands.Range[str, 1, 500]
    ) -> None:
        """Forget every message so far that has a word or phrase in it."""

        async def choose(_: Scope) -> tuple[Tombstone, str]:
            return by_phrase(phrase), f"with “{short(phrase, 200)}” in it"

        await self._ask(interaction, choose)

    @app_commands.command()
    @app_commands.describe(when="Such as 30m, 2h, 2026-03-01 14:00 in UTC, or a link to a message")
    async def since(self, interaction: discord.Interaction, when: str) -> None:
        """Forget everything written since a time, such as the start of a spam raid."""

        async def choose(_: Scope) -> tuple[Tombstone, str]:
            start = moment_of(when, self._services.clock())
            shown = discord.utils.format_dt(discord.utils.snowflake_time(start))
            return Tombstone(since=start), f"since {shown}"

        await self._ask(interaction, choose)

    async def _find(self, scope: Scope, name: str) -> Author:
        """One who is only elsewhere in the pool is found too, so that the reply says where."""
        names = self._services.author_names
        with suppress(EngineError, UserError):
            return await names.find(Pool.of(scope), name)
        return await names.find((await self._services.pools.select(scope, "server")).pool, name)

    async def _ask_about_sources(self, interaction: discord.Interaction, name: str | None) -> None:
        async def question() -> Reply:
            scope = scope_of(interaction)
            preview = await self._forget.preview_sources(scope, name)
            buttons = confirm_forgetting(
                interaction, partial(self._forget.forget_sources, scope, preview)
            )
            others = await self._forget.pooled_with(scope)
            return views.about_sources(preview, others, shared_with(interaction), buttons)

        await respond(interaction, question(), private=True)

    async def _ask(
        self,
        interaction: discord.Interaction,
        choose: Callable[[Scope], Awaitable[tuple[Tombstone, str]]],
    ) -> None:
        async def question() -> Reply:
            scope = scope_of(interaction)
            chosen, what = await choose(scope)
            preview = await self._forget.preview_matching(scope, chosen, interaction.id)
            buttons = confirm_forgetting(
                interaction, partial(self._forget.forget_matching, scope, preview)
            )
            others = await self._forget.pooled_with(scope, chosen)
            return views.about_documents(preview, what, others, shared_with(interaction), buttons)

        await respond(interaction, question(), private=True)
