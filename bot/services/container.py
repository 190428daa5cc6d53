"""The services, wired together, from start to stop."""

import functools
from collections.abc import Callable

from bot.logs import log_failure
from bot.services.babble import Babbling
from bot.services.concurrency.workers import Workers, trim_heap
from bot.services.forget import Forgetting
from bot.services.ingest.files import Files
from bot.services.ingest.history import History
from bot.services.ingest.history_reader import Archive
from bot.services.ingest.importer import Importer
from bot.services.ingest.inbox import Inbox
from bot.services.links import Linking
from bot.services.models.author_names import Naming
from bot.services.models.cache import ModelCache
from bot.services.models.queries import Queries
from bot.services.models.retractions import Retractions
from bot.services.policy.sweeper import Sweeper
from bot.services.privacy import Privacy
from bot.services.quiz import Quizzing
from bot.services.servers import Membership
from bot.services.settings import Configuring
from bot.services.train import Training
from bot.services.whowrote import Guessing
from bot.settings import Settings
from bot.storage.database import DatabaseError
from bot.storage.store import Store
from corpus_engine.charts.dialect import dialect_chart
from corpus_engine.readers.options import MB
from corpus_engine.soda.inference import infer_dialect
from corpus_engine.warmup import warm_up


@functools.cache
def _warm_up() -> None:
    warm_up()
    dialect_chart(infer_dialect())


class Services:
    """`clock` gives the time in seconds since 1970."""

    def __init__(self, settings: Settings, archive: Archive, clock: Callable[[], float]) -> None:
        self.settings, self.clock = settings, clock
        self.store = store = Store(settings.database, settings.encryption_key())
        self._workers = workers = Workers()
        self._sweeper = Sweeper(store, workers)
        self._is_open = False
        self.cache = cache = ModelCache(store, workers, settings.memory_mb * MB)
        files = Files(workers, settings.library(), settings.max_file_mb * MB)
        importer = Importer(store, workers, settings, clock)
        self.inbox = inbox = Inbox(store, clock)
        self.history = History(store, inbox, importer, archive)
        self.queries = Queries(store, cache, workers, files, inbox)
        self.naming = naming = Naming(store, archive, clock)
        self.retractions = retractions = Retractions(store, inbox, self.queries)
        self.babbling = Babbling(self.queries, naming, retractions, clock)
        self.guessing = Guessing(self.queries, cache, workers, naming)
        self.quizzing = Quizzing(store, workers, retractions, self.queries, self.guessing, naming)
        self.training = Training(store, cache, workers, files, importer, inbox, naming)
        self.forgetting = Forgetting(store, cache, self._sweeper, inbox, self.history)
        self.privacy = Privacy(store, workers, self._sweeper, inbox, self.forgetting)
        self.linking = Linking(store, self._sweeper, self.forgetting)
        self.configuring = Configuring(store, inbox, clock)
        self.membership = Membership(store, cache, self.history, archive, clock)

    async def open(self) -> None:
        await self.store.database.open()
        self._is_open = True
        await self.store.eraser.abandon_unfinished()
        await self.membership.going_offline()
        await self._sweeper.resume()
        self.configuring.reply_chances = await self.store.preferences.reply_chances()
        await self._workers.draw(_warm_up)

    async def erase(self) -> None:
        """Leave no byte of what has been deleted, forgotten or kept for too long."""
        try:
            await self.store.eraser.erase()
        finally:
            await self.inbox.settle()
            await self.configuring.expire()

    async def tidy(self) -> None:
        """The slower chores, which must not hold erasing up."""
        await self.cache.save_idle()
        self._workers.start(trim_heap)
        self.inbox.full = await self.store.sources.guilds_holding(self.settings.max_server_mb * MB)
        await self._sweeper.resume()

    async def close(self) -> None:
        if self._is_open:
            self._is_open = False
            try:
                await self.history.close()
                await self.inbox.settle()
                await self.cache.close()
            except DatabaseError as error:
                log_failure("Storing the last messages, which the next start looks for,", error)
            finally:
                await self.store.database.close()
        self._workers.close()
