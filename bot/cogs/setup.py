"""/setup."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.errors import UserError
from bot.interactions.access import is_hidden, may_read, scope_of, scope_to_store, server_access
from bot.interactions.context import MANAGERS
from bot.interactions.errors import report
from bot.interactions.notices import check_notice, open_to_everyone, post_notice
from bot.interactions.progress import PrivateProgress
from bot.interactions.responding import NETWORK_ERRORS, respond, send
from bot.services.container import Services
from bot.services.forget import Forgotten
from bot.services.settings import Change
from bot.services.setup import Overview
from bot.storage.tables.channels import Scope
from bot.storage.tables.history_jobs import Job
from bot.views import learning
from bot.views import setup as views
from bot.views.forget import forgotten
from bot.views.reply import Reply
from bot.views.train import DROP_STARTER_LABEL

_MOST_CHANNELS = 25
# Short of the 15 minutes after which the card could no longer be withdrawn.
_SECONDS_TO_FILL_IN = 600
# A forum has nowhere to post a notice. It takes /learning on in one of its posts.
_KINDS = [discord.ChannelType[name] for name in ("text", "news", "voice", "stage_voice")]


class SetupCog(commands.Cog):
    def __init__(self, services: Services) -> None:
        self._services = services

    @app_commands.command()
    @app_commands.guild_only()
    @app_commands.default_permissions(MANAGERS)
    async def setup(self, interaction: discord.Interaction) -> None:
        """Set me up for the whole server: which channels, who is learned, and history."""

        async def work() -> Reply:
            scope = await scope_to_store(interaction)
            overview = await self._services.setup.overview(scope, partial(_may_read, interaction))
            may_learn = self._services.config.channel_learning
            form = _Form(interaction, self._services, overview)
            return views.form(overview, form, may_learn=may_learn)

        await respond(interaction, work(), private=True)


class _Choice(discord.ui.Select[Any]):
    """A menu of a yes and a no."""

    def __init__(self, name: str, yes: str, no: str, *, is_yes: bool) -> None:
        self.is_yes = is_yes
        options = [
            discord.SelectOption(label=yes, value="yes", default=is_yes),
            discord.SelectOption(label=no, value="no", default=not is_yes),
        ]
        super().__init__(custom_id=name, options=options)

    async def callback(self, click: discord.Interaction) -> None:
        self.is_yes = self.values == ["yes"]
        await click.response.defer()


class _Channels(discord.ui.ChannelSelect[Any]):
    def __init__(self, ids: list[int]) -> None:
        self.ids = ids
        super().__init__(
            custom_id="channels",
            placeholder=f"Channels to learn from, up to {_MOST_CHANNELS} at a time",
            channel_types=_KINDS,
            min_values=0,
            max_values=_MOST_CHANNELS,
            default_values=list(map(discord.Object, ids)),
        )

    async def callback(self, click: discord.Interaction) -> None:
        self.ids = [channel.id for channel in self.values]
        await click.response.defer()


class _Form(discord.ui.View):
    """It is private to the manager who asked. Nothing changes until they press Start."""

    def __init__(self, asked: discord.Interaction, services: Services, overview: Overview) -> None:
        super().__init__(timeout=_SECONDS_TO_FILL_IN)
        self._asked, self._services, self._overview = asked, services, overview
        may_learn = services.config.channel_learning
        self._channels = _Channels(_suggested(asked, overview) if may_learn else [])
        self._everyone = _Choice(
            "everyone",
            "Learn everyone who has not left",
            "Learn only members who join",
            is_yes=overview.everyone,
        )
        self._history = _Choice("history", "Read the history too", "Only new messages", is_yes=True)
        self._pool = _Choice(
            "pool",
            "Let other channels draw on the older chats",
            "Keep the older chats to their own channels",
            is_yes=False,
        )
        menus: list[discord.ui.Item[Any]] = [self._channels, self._everyone, self._history]
        for menu in menus * may_learn + [self._pool] * bool(overview.unpooled):
            self.add_item(menu)
        if self.children:
            self._add_button("Start", self._start, discord.ButtonStyle.primary)
        if overview.outgrew_starter:
            self._add_button(DROP_STARTER_LABEL, self._drop_starter, discord.ButtonStyle.secondary)
        elif not may_learn:
            self.add_item(views.starter_button())

    async def on_timeout(self) -> None:
        with suppress(*NETWORK_ERRORS):
            await send(self._asked, views.EXPIRED, private=True)

    async def on_error(
        self, interaction: discord.Interaction, error: Exception, _: discord.ui.Item[Any], /
    ) -> None:
        await report(interaction, error)

    def _add_button(
        self,
        label: str,
        callback: Callable[[discord.Interaction], Awaitable[None]],
        style: discord.ButtonStyle,
    ) -> None:
        button: discord.ui.Button[_Form] = discord.ui.Button(label=label, style=style)
        button.callback = callback  # type: ignore[method-assign, assignment]
        self.add_item(button)

    async def _drop_starter(self, click: discord.Interaction) -> None:
        async def work() -> Forgotten:
            scopes = self._overview.outgrew_starter
            readable = [scope for scope in scopes if _may_read(click, scope.channel_id)]
            return await self._services.setup.drop_starter(readable)

        await respond(click, work(), forgotten, private=True)

    async def _start(self, click: discord.Interaction) -> None:
        if not self.is_finished():
            self.stop()
            await click.response.edit_message(content="Setting up…", embed=None, view=None)
            await respond(click, self._apply(click), private=True)

    async def _apply(self, click: discord.Interaction) -> None:
        scope, settings = await scope_to_store(click), self._services.settings
        outcome, progress = views.Outcome(self._everyone.is_yes), PrivateProgress(click)
        if self._pool.is_yes:
            chats = [item for item in self._overview.unpooled if _may_read(click, item.channel_id)]
            await self._services.setup.pool(chats)
            outcome.pooled = len(chats)
        notices = await self._post_notices(click, outcome)
        if not outcome.everyone:
            await settings.change(scope, Change(everyone=False))
        elif (notices or self._overview.learning) and not (await settings.of(scope)).everyone:
            untold = await open_to_everyone(click, scope, told=notices)
            outcome.problems += [learning.untold(untold)] if untold else []
        scopes = [Scope(channel_id, scope.guild_id) for channel_id in notices]
        for each in scopes:
            await settings.set_learning(each, since=notices[each.channel_id])
            outcome.learning.append(each.channel_id)

        if not scopes and outcome.everyone != self._overview.everyone:
            outcome.learning = await settings.learning_channels(scope)

        async def show(jobs: dict[int, Job]) -> None:
            outcome.jobs = jobs
            await progress.show(views.progress(outcome), is_last=not outcome.is_running)

        if scopes and self._history.is_yes:
            await self._services.setup.read_history(scopes, click.id, show)
        else:
            await show({})

    async def _post_notices(
        self, click: discord.Interaction, outcome: views.Outcome
    ) -> dict[int, int]:
        """Return the ID of the notice in each channel that got one."""
        settings = await self._services.settings.of(scope_of(click))
        notices = {}
        for channel_id in self._channels.ids:
            try:
                channel = _channel(click, channel_id)
                notices[channel_id] = await post_notice(
                    channel, replace(settings, everyone=outcome.everyone)
                )
            except UserError as error:
                outcome.problems.append(str(error))
        return notices


def _may_read(interaction: discord.Interaction, channel_id: int) -> bool:
    guild = interaction.guild
    return may_read(interaction.user, guild.get_channel(channel_id) if guild else None)


def _channel(interaction: discord.Interaction, channel_id: int) -> discord.abc.GuildChannel:
    channel = interaction.guild.get_channel(channel_id) if interaction.guild else None
    if not channel or is_hidden(channel):
        raise UserError(
            f"I need View Channel in <#{channel_id}>. Give my role that, and try again."
        )
    if not may_read(interaction.user, channel):
        raise UserError(f"You cannot read <#{channel_id}>, so you cannot have me learn it.")
    return channel


def _suggested(interaction: discord.Interaction, overview: Overview) -> list[int]:
    """The text channels that are open to most others' viewers, and not yet turned on or off."""
    assert interaction.guild is not None
    usable = []
    for channel in interaction.guild.text_channels[: 4 * _MOST_CHANNELS]:
        with suppress(UserError):
            check_notice(_channel(interaction, channel.id))
            usable.append(channel.id)
    access = server_access(interaction.guild)
    reach = Counter(n for here in usable for n in access.readable_from(here, usable))
    widely_read = [n for n in usable if 2 * reach[n] > len(usable)]
    return [n for n in widely_read if n not in overview.decided][:_MOST_CHANNELS]
