"""Playing quiz rounds: picks, reveals and the daily round."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cachetools import TTLCache

from bot.errors import UserError
from bot.services.leaderboard import LeaderboardService, week_at
from bot.services.models.queries import Answer, Query
from bot.services.policy.admission import DAY, policies_of
from bot.services.privacy import Member
from bot.services.quiz_questions import Game, Question, QuestionService
from bot.storage.identity import by_username
from bot.storage.store import Store
from bot.storage.tables.rounds import Pick, Round

DAILY_QUESTIONS = 5
# So that a daily round can be finished, and shared, after midnight.
_SECONDS_KEPT = 2 * DAY


class Asked(NamedTuple):
    round: Round
    question: Answer[Question]


class Reveal(NamedTuple):
    asked: Asked
    picks: list[Pick]
    names: dict[int, str]


class Daily(NamedTuple):
    """One player's way through a day's round."""

    day: int
    answered: list[tuple[Round, Pick]]
    #: None once they have finished.
    next: Asked | None


class QuizService:
    def __init__(
        self,
        store: Store,
        questions: QuestionService,
        leaderboard: LeaderboardService,
        clock: Callable[[], float],
    ) -> None:
        self._store = store
        self._questions = questions
        self._leaderboard = leaderboard
        self._clock = clock
        #: The picks of members who have left, by round and member. They are only ever in memory.
        self._unrecorded = TTLCache[int, dict[int, Pick]](math.inf, _SECONDS_KEPT, clock)

    async def start(self, query: Query, game: Game | None) -> Asked:
        if not (asked := await self.ask_again(query, await self._questions.set(query, game))):
            raise UserError("The message that I chose has just been forgotten. Try again.")
        return asked

    async def find(self, round_id: int) -> Round:
        if not (found := await self._store.rounds.get(round_id)):
            raise UserError("That round is over. Run /quiz for a new one.")
        return found

    async def ask_again(self, query: Query, played: Round) -> Asked | None:
        question = await self._questions.show(query, played)
        return Asked(played, question) if question else None

    async def pick(self, query: Query, played: Round, player: Member, choice: int) -> Pick | None:
        """Return None if they have answered already, or the round has closed."""
        if played.is_closed or player.id in self._unrecorded.get(played.id, {}):
            return None
        pick = Pick(player.id, choice, played.author in await self._identities(player))
        if await self._store.rounds.pick(played, pick):
            return pick
        policy = await policies_of(self._store, [query.scope], [player.id])
        if not policy[query.scope.channel_id].has_left(player.id):
            return None
        return self._unrecorded.setdefault(played.id, {}).setdefault(player.id, pick)

    async def reveal(self, query: Query, played: Round) -> Reveal | None:
        """Score a round and close it. One whose text may no longer be shown scores nothing."""
        if not (asked := await self.ask_again(query, played)):
            await self.call_off(played)
            return None
        await self._store.rounds.score(played, week_at(self._clock()))
        picks = await self._picks(played)
        names = await self._leaderboard.names(query.scope, [pick.user_id for pick in picks])
        return Reveal(asked, picks, names)

    async def call_off(self, played: Round) -> None:
        """A daily question stays, so that the day gets no second set of them."""
        if played.day is None:
            await self._store.rounds.drop(played.id)

    async def daily(self, query: Query, user_id: int, day: int | None = None) -> Daily:
        """Today's is set on first use. A question that may no longer be shown is skipped."""
        rounds, channel_id = self._store.rounds, query.scope.channel_id
        if day is None:
            day = int(self._clock() // DAY)
            if not await rounds.daily(channel_id, day):
                await self._questions.set_daily(query, day, DAILY_QUESTIONS)
        answered, upcoming = [], None
        for played in await rounds.daily(channel_id, day):
            if own := [pick for pick in await self._picks(played) if pick.user_id == user_id]:
                answered.append((played, own[0]))
            elif not upcoming:
                upcoming = await self.ask_again(query, played)
        if not (answered or upcoming):
            raise UserError("That day's questions are gone. There are new ones at midnight UTC.")
        return Daily(day, answered, upcoming)

    async def answer_daily(
        self, query: Query, played: Round, player: Member, choice: int
    ) -> tuple[Asked | None, Daily]:
        """Also return the question that was answered, if it still stands."""
        if asked := await self.ask_again(query, played):
            await self.pick(query, played, player, choice)
            await self._store.rounds.score(played, week_at(self._clock()))
        return asked, await self.daily(query, player.id, played.day)

    async def expire(self) -> None:
        await self._store.rounds.expire(self._clock() - _SECONDS_KEPT)

    async def _picks(self, played: Round) -> list[Pick]:
        unrecorded = self._unrecorded.get(played.id, {})
        return [*await self._store.rounds.picks(played.id), *unrecorded.values()]

    async def _identities(self, player: Member) -> set[int]:
        """Every author who may be this player, on weaker grounds than would disclose any text."""
        links = await self._store.links.of_member(player.id, player.guild_id)
        return {player.id, by_username(player.username), *(link.who for link in links)}
