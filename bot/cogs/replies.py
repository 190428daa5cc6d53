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
    """Every refusal is silent, since nothing here can be said in private."""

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
        if not (
            self._babble.may_answer_mention(author.id)
            if is_addressed
            else self._interjects(message)
        ):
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
            try:
                text = views.remark(await self._babble.answer(scope, message.content))
            except UntrainedError as error:
                if not is_addressed:
                    return
                text = f"{error} Try `/help`."
            # Replying takes Read Message History.
            await (message.reply(text) if own.read_message_history else message.channel.send(text))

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
    replied_to = message.reference and message.reference.resolved
    is_reply = isinstance(replied_to, discord.Message) and replied_to.author == me
    return is_reply or me in message.mentions or me.guild.self_role in message.role_mentions
