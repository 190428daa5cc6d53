"""A channel's or a pool's language model: restored from its snapshot, then brought up to date."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np

from bot.logs import log_failure
from bot.services.ingest.planner import Plan
from bot.services.models.cached_model import keyed
from bot.services.models.incremental_model import IncrementalModel
from bot.storage.database import DatabaseError
from bot.storage.tables.sources import Source
from corpus_engine.ngrams.batch import DOCUMENTS_AT_ONCE, Batch
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.snapshot import SnapshotError

# Replaying less than this on top of a snapshot costs less than writing a new one.
_GROWTH_WORTH_SAVING = 1.05


class ChannelModel(IncrementalModel):
    #: `State.forgettings` as of the stored snapshot, and the size of the text in it.
    _saved: tuple[int, int] | None = None
    _expected: tuple[Plan, asyncio.Task[list[Batch]]] | None = None

    @contextmanager
    def expecting(self, plan: Plan) -> Iterator[None]:
        """Tokenize a source while it is being stored, instead of reading it back afterwards."""
        tokenizing = asyncio.create_task(self._tokenized(plan))
        self._expected = plan, tokenizing
        try:
            yield
        finally:
            self._expected = None
            tokenizing.cancel()

    def reset(self) -> None:
        super().reset()
        self._saved = None

    async def save(self) -> None:
        if not (self.size and (state := self._state)):
            return
        forgettings, size = self._saved or (-1, 0)
        if forgettings < state.forgettings or self.size > size * _GROWTH_WORTH_SAVING:
            data = await self._workers.run(self.model.to_bytes, self.size)
            await self._store.snapshots.save(self.pool, state, data)
            self._saved = state.forgettings, self.size

    async def _follow(self, sources: list[Source], removed: list[int]) -> None:
        if self._model is None:
            self._model = Model()
            await self._restore(sources)
        await self._update(sources, removed)

    async def _restore(self, sources: list[Source]) -> None:
        try:
            data = await self._store.snapshots.load(self.pool)
        except DatabaseError as error:
            log_failure(f"Reading the snapshot of channels {self.pool.channel_ids}", error)
            return
        if not data:
            return
        with suppress(SnapshotError):
            model = self._model = await self._workers.run(partial(Model.from_bytes, data))
            held = {int(name): n for name, n in (await self._workers.run(model.sources)).items()}
            self._read_to, size = dict.fromkeys(held, 0), 0
            for source in sources:
                size += source.bytes * held.get(source.id, 0) // source.documents
                if source.kind == "channel":
                    last_id = partial(model.last_id, str(source.id))
                    self._read_to[source.id] = await self._workers.run(last_id)
            self._saved = self._target.forgettings, size

    async def _learn(self, source: Source) -> None:
        if not (self._expected and self._is_as_planned(source, plan := self._expected[0])):
            await super()._learn(source)
            return
        tokenized, self._read_to[source.id] = await self._expected[1], plan.rows[-1].stop
        ids = np.concatenate([np.arange(rows.start, rows.stop) for rows in plan.rows])
        await self._workers.run(
            partial(self.model.add, tokenized, str(source.id), ids), source.bytes
        )

    def _is_as_planned(self, source: Source, plan: Plan) -> bool:
        target = self._target
        is_plain = bool(plan.rows) and not (plan.originals or target.links)
        planned = (plan.label.digest, plan.label.documents, plan.blocked)
        return is_plain and (source.digest, source.documents, target.blocked) == planned

    async def _tokenized(self, plan: Plan) -> list[Batch]:
        def tokenize(start: int) -> list[Batch]:
            return Model().tokenize(keyed(documents[start : start + DOCUMENTS_AT_ONCE], {}))

        documents, tokenized = plan.reading.documents, []
        for start in range(0, len(documents), DOCUMENTS_AT_ONCE):
            tokenized += await self._workers.run(partial(tokenize, start), plan.label.bytes)
        return tokenized
