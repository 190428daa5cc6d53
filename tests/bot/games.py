"""A small chat to play on, and ways to play."""

import re

from tests.bot.helpers import text_of

WHO, HUMAN_OR_BOT, DAILY = "Who said it?", "Human or bot?", "Daily round"
PETS = ("cat", "newt", "owl", "yak", "eel", "bee")


class Game:
    """The member and the moderator wrote the chat. Ann and Bob only play."""

    def __init__(self, server):
        self.server, self.messages = server, {}
        self.ann, self.bob = (
            server.guild.add_member(server.env.create_user(name)) for name in ("ann", "bob")
        )

    async def chat(self):
        await self.server.listen()
        for pet in PETS:
            await self.say(self.server.member, f"i love my {pet} so much lol")
            await self.say(self.server.moderator, f"Please keep my {pet} outside today.")
        return self

    async def say(self, author, text):
        self.messages[text] = await author.send(self.server.channel, text)

    async def start(self, player=None, game=WHO, **options):
        return await (player or self.ann).slash(self.server.channel, "quiz", game=game, **options)

    def shown(self, result):
        quoted = re.search("^> (.*)$", text_of(result), re.MULTILINE)
        return self.messages.get(quoted and quoted[1])

    async def answer(self, player, quiz, *, right=True):
        is_mod = self.shown(quiz).author.name == "mod"
        return await player.click(quiz.response, label="mod" if is_mod == right else "member")

    async def play(self, answers):
        """Play a whole round, given whether each player is right."""
        quiz = await self.start()
        for player, right in answers.items():
            await self.answer(player, quiz, right=right)
        await self.ann.click(quiz.response, label="Reveal")
        return quiz

    async def board(self, player=None):
        return text_of(await (player or self.ann).slash(self.server.channel, "leaderboard"))

    async def rows(self, table):
        return await self.server.env.bot.services.store.database.read(f"SELECT * FROM {table}")


def labels(result):
    return [button["label"] for row in result.response.components for button in row["components"]]
