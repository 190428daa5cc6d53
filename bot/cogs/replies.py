"""Answering a mention, a reply and, by chance, an ordinary message."""

from contextlib import suppress

import discord
from discord.ext import commands

from bot.errors import UntrainedError, UserError
from bot.interactions.access import Place, grant, home_of
from bot.interactions.responding import NETWORK_ERRORS
from bot.interactions.rest import is_from_a_member, post_of
from bot.services.concurrency.fairness import Caller, caller
from bot.services.container import Services
from bot.services.policy.cleaning import conversation_in
from bot.views import babble as views
from corpus_engine.errors import EngineError


class RepliesCog(commands.Cog):
    """A refusal is silent, since nothing here can be said in private."""

    def __init__(self, services: Services) -> None:
        self._babble = services.babble
        self._settings = services.settings

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        channel, author = message.channel, message.author
        if not (
            isinstance(channel, Place)
            and isinstance(author, discord.Member)
            and is_from_a_member(message)
        ):
            return
        is_addressed = _is_addressed(message, channel.guild.me)
        if not (is_addressed or self._interjects(message)):
            return
        own = channel.permissions_for(channel.guild.me)
        if not (
            own.send_messages_in_threads
            if isinstance(channel, discord.Thread)
            else own.send_messages
        ):
            return
        caller.set(Caller(channel.guild.id, author.id))
        with suppress(UserError, EngineError, *NETWORK_ERRORS):
            scope = grant(channel, channel.permissions_for(author)).scope
            if is_addressed and not self._babble.may_answer_mention(author.id):
                await self._show_cooldown(message, own)
                return
            ours = _replied_to(message, channel.guild.me)
            replied_to = (ours.id, views.without_caption(ours.content)) if ours else None
            try:
                answer = await self._babble.reply(scope, message.content, replied_to)
            except UntrainedError as error:
                if is_addressed:
                    await _send(message, own, f"{error} Try `/help`.")
                return
            sent = await _send(message, own, views.remark(answer))
            self._babble.remember(sent.id, answer.value)

    async def _show_cooldown(self, message: discord.Message, own: discord.Permissions) -> None:
        """Once in a while, so that a flood of mentions is not met by a flood of these."""
        if not self._babble.may_show_cooldown(message.author.id):
            return
        if own.add_reactions and own.read_message_history:
            await message.add_reaction(views.COOLDOWN_SIGN)
        else:
            await _send(message, own, views.COOLDOWN)

    def _interjects(self, message: discord.Message) -> bool:
        scope = home_of(message.channel)
        if not (chance := self._settings.reply_chances.get(scope.channel_id)):
            return False
        # Without the content intent there is no telling a command for another bot.
        own_words = conversation_in(post_of(message, scope, has_content=True).content or "")
        is_conversation = bool(own_words) or not message.content
        return is_conversation and self._babble.may_interject(scope.channel_id, chance)


def _is_addressed(message: discord.Message, me: discord.Member) -> bool:
    """Discord offers the bot's own role beside the bot, and people pick either."""
    is_reply = _replied_to(message, me) is not None
    return is_reply or me in message.mentions or me.guild.self_role in message.role_mentions


def _replied_to(message: discord.Message, me: discord.Member) -> discord.Message | None:
    """Return the message that this one replies to, if it is the bot's."""
    earlier = message.reference and message.reference.resolved
    return earlier if isinstance(earlier, discord.Message) and earlier.author == me else None


async def _send(message: discord.Message, own: discord.Permissions, text: str) -> discord.Message:
    """Replying takes Read Message History."""
    return await (message.reply(text) if own.read_message_history else message.channel.send(text))
