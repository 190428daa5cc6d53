"""The services, wired together, from start to stop."""

import functools
from collections.abc import Callable

from bot.logs import log_failure
from bot.services.babble import BabbleService
from bot.services.concurrency.workers import Workers
from bot.services.dialogue import DialogueService
from bot.services.forget import ForgetService
from bot.services.ingest.files import Files
from bot.services.ingest.history import History
from bot.services.ingest.history_reader import DiscordReader
from bot.services.ingest.importer import Importer
from bot.services.ingest.inbox import Inbox
from bot.services.leaderboard import LeaderboardService
from bot.services.links import LinkService
from bot.services.models.author_names import AuthorNames
from bot.services.models.cache import ModelCache
from bot.services.models.pools import Pools
from bot.services.models.queries import QueryService
from bot.services.models.retractions import Retractions
from bot.services.policy.sweeper import Sweeper
from bot.services.privacy import PrivacyService
from bot.services.quiz import QuizService
from bot.services.quiz_questions import QuestionService
from bot.services.servers import ServerService
from bot.services.settings import SettingsService
from bot.services.setup import SetupService
from bot.services.stats import StatsService
from bot.services.train import TrainService
from bot.services.whowrote import WhoWroteService
from bot.settings import Settings
from bot.storage.database import DatabaseError
from bot.storage.store import Store
from corpus_engine.charts.dialect import dialect_chart
from corpus_engine.heap import trim_heap
from corpus_engine.readers.options import MB
from corpus_engine.soda.inference import infer_dialect
from corpus_engine.warmup import warm_up


@functools.cache
def _warm_up() -> None:
    warm_up()
    dialect_chart(infer_dialect())


class Services:
    """`clock` gives the time in seconds since 1970."""

    def __init__(
        self, settings: Settings, discord: DiscordReader, clock: Callable[[], float]
    ) -> None:
        self.config, self.clock = settings, clock
        self.store = store = Store(settings.database, settings.encryption_key())
        self._workers = workers = Workers()
        self._sweeper = Sweeper(store, workers)
        self._is_open = False
        self.cache = cache = ModelCache(store, workers, settings.memory_mb * MB)
        files = Files(workers, settings.library(), settings.max_file_mb * MB)
        importer = Importer(store, workers, settings, clock)
        self.inbox = inbox = Inbox(store, clock)
        self.history = History(store, inbox, importer, discord, may_learn=settings.channel_learning)
        self.pools = pools = Pools(store, workers, discord)
        self.queries = QueryService(store, cache, workers, files, inbox, pools)
        self.author_names = author_names = AuthorNames(store, discord, clock)
        self.retractions = retractions = Retractions(store, self.queries)
        self.babble = BabbleService(self.queries, author_names, workers, clock)
        self.whowrote = WhoWroteService(self.queries, cache, workers, author_names)
        self.questions = QuestionService(
            store,
            workers,
            retractions,
            self.queries,
            self.babble,
            self.whowrote,
            author_names,
            clock,
        )
        self.leaderboard = LeaderboardService(store, discord, clock)
        self.quiz = QuizService(store, self.questions, self.leaderboard, clock)
        self.stats = StatsService(store, self.queries, self.babble, author_names)
        self.dialogue = DialogueService(store, self.queries, self.babble, author_names)
        self.train = TrainService(
            store, cache, workers, files, importer, inbox, author_names, pools
        )
        self.forget = ForgetService(store, cache, self._sweeper, self.history, pools)
        self.privacy = PrivacyService(store, workers, self._sweeper, self.forget)
        self.links = LinkService(store, self._sweeper, self.forget)
        self.settings = SettingsService(store, self.history, clock)
        self.setup = SetupService(store, self.settings, self.history, self.forget)
        self.servers = ServerService(store, cache, self.history, discord, clock)

    async def open(self) -> None:
        await self.store.database.open()
        self._is_open = True
        await self.store.eraser.abandon_unfinished()
        await self.servers.mark_offline()
        await self._sweeper.resume()
        self.settings.reply_chances = await self.store.settings.reply_chances()
        await self._workers.draw(_warm_up)

    async def erase(self) -> None:
        """Leave no byte of what has been deleted, forgotten or kept for too long."""
        try:
            await self.store.eraser.erase()
        finally:
            await self.inbox.flush()
            await self.settings.expire()

    async def tidy(self) -> None:
        """The slower chores, which must not hold erasing up."""
        await self.history.start_backfills()
        await self.cache.save_idle()
        await self.quiz.expire()
        self._workers.start(trim_heap)
        self.inbox.full = await self.store.sources.guilds_holding(self.config.max_server_mb * MB)
        await self._sweeper.resume()

    async def close(self) -> None:
        if self._is_open:
            self._is_open = False
            try:
                await self.history.close()
                await self.inbox.flush()
                await self.cache.close()
            except DatabaseError as error:
                log_failure("Storing the last messages, which the next start looks for,", error)
            finally:
                await self.store.database.close()
        self._workers.close()
