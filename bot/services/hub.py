"""The services, wired together, from start to stop."""

from bot.services.cache import ModelCache
from bot.services.files import Files
from bot.services.forgetting import Forgetting
from bot.services.importing import Importer
from bot.services.queries import Queries
from bot.services.training import Training
from bot.services.workers import Workers
from bot.settings import Settings
from bot.storage.store import Store
from corpus_engine.charts.dialect import dialect_chart
from corpus_engine.readers.file import MB
from corpus_engine.soda.inference import infer_dialect
from corpus_engine.warmup import warm_up


class Services:
    def __init__(self, settings: Settings) -> None:
        self.store = Store(settings.database.expanduser(), settings.encryption_key())
        self._workers = Workers()
        self._is_open = False
        self.cache = ModelCache(self.store, self._workers, settings.memory_mb * MB)
        files = Files(self._workers, settings.library(), settings.max_file_mb * MB)
        importer = Importer(self.store, self._workers, settings)
        self.queries = Queries(self.store, self.cache, self._workers, files)
        self.training = Training(self.store, self.cache, self._workers, files, importer)
        self.forgetting = Forgetting(self.store, self.cache)

    async def open(self) -> None:
        await self.store.database.open()
        self._is_open = True
        await self.store.eraser.abandon_unfinished()
        await self._workers.run(warm_up)
        await self._workers.draw(lambda: dialect_chart(infer_dialect()))

    async def tidy(self) -> None:
        """Save idle models, and erase whatever is stale."""
        await self.cache.save_idle()
        await self.store.eraser.erase()

    async def close(self) -> None:
        if self._is_open:
            self._is_open = False
            try:
                await self.cache.close()
            finally:
                await self.store.database.close()
        self._workers.close()
