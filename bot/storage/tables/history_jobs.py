"""How far each channel's latest /train history has got."""

from typing import Literal

import msgspec

from bot.storage.database import Database, as_json


class Job(msgspec.Struct):
    limit: int | None = None
    state: Literal["running", "finished", "cancelled", "failed"] = "running"
    #: Places are read in order of ID, and each from its newest message back.
    place_id: int = 0
    before: int | None = None
    read: int = 0
    learned: int = 0
    #: Messages passed over because their authors have not joined, or have left.
    unwilling: int = 0
    problem: str | None = None
    #: When it began, as a snowflake. None once members who join are no longer to be backfilled.
    backfill_until: int | None = None


class HistoryJobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self, channel_id: int) -> Job | None:
        rows = await self._database.read(
            "SELECT job FROM history_jobs WHERE channel_id = ?", channel_id
        )
        return msgspec.json.decode(rows[0][0], type=Job) if rows else None

    async def save(self, channel_id: int, job: Job) -> None:
        await self._database.write(
            "REPLACE INTO history_jobs VALUES (?, ?)", channel_id, as_json(job)
        )
