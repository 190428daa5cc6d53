"""Counting what a database holds and what work is open in it, without reading anyone's words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bot.errors import SetupError
from bot.storage.backups import opened
from bot.storage.connection import format_of, latest_format

_HELD = """SELECT
    (SELECT count(*) FROM guilds WHERE seen_by IS NOT NULL AND removed_at IS NULL),
    count(DISTINCT channel_id),
    (SELECT count(*) FROM channels WHERE learning),
    coalesce(sum(documents), 0)
    FROM sources JOIN source_totals ON source_id = id WHERE state = 'ready' AND documents"""
_JOBS = """
    SELECT 'training', channel_id, (SELECT count(*) FROM documents WHERE source_id = sources.id),
           documents
    FROM sources JOIN source_totals ON source_id = id WHERE state = 'loading'
    UNION ALL
    SELECT 'history', channel_id, job ->> 'read', job ->> 'limit'
    FROM history_jobs WHERE job ->> 'state' = 'running'
    UNION ALL
    SELECT 'backfill', channel_id, 0, count(*) FROM backfills GROUP BY channel_id"""
_ERASURES = """SELECT
    (SELECT count(*) FROM tombstones WHERE NOT swept),
    (SELECT count(*) FROM sources WHERE state = 'stale'),
    (SELECT count(*) FROM snapshots WHERE state = 'stale'),
    (SELECT count(*) FROM guilds WHERE removed_at IS NOT NULL)"""


@dataclass(frozen=True)
class OpenJob:
    """`done` and `total` count documents, messages, or for a backfill, members."""

    kind: Literal["training", "history", "backfill"]
    channel: int
    done: int
    total: int | None


@dataclass(frozen=True)
class Erasures:
    #: Requests to forget or to leave, whose search has not finished.
    requests: int
    sources: int
    snapshots: int
    #: Those that removed the bot, and are in their grace period.
    servers: int


@dataclass(frozen=True)
class Status:
    servers: int
    #: Those that hold text.
    channels: int
    learning_channels: int
    documents: int
    jobs: list[OpenJob]
    erasures: Erasures


def status_of(path: Path, key: str | None) -> Status:
    """As of one instant. It never migrates, since an older bot may still be running."""
    with opened(path, key) as connection:
        if format_of(connection, path) < latest_format():
            raise SetupError(f"{path} is from an older Smarg. Restart the bot to migrate it.")
        connection.execute("BEGIN")
        servers, channels, learning, documents = connection.execute(_HELD).fetchone()
        jobs = [OpenJob(*row) for row in connection.execute(_JOBS)]
        erasures = Erasures(*connection.execute(_ERASURES).fetchone())
    return Status(servers, channels, learning, documents, jobs, erasures)
