"""`smarg status`."""

import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from bot.cli.hosting.database import existing_database
from bot.cli.output import Report, labelled
from bot.settings import load_settings
from bot.storage.backups import is_in_use
from bot.storage.status import OpenJob, status_of
from corpus_engine.readers.options import MB


def status_report() -> Report:
    settings = load_settings()
    path, key = existing_database(settings), settings.encryption_key()
    status, is_running = status_of(path, key), is_in_use(path, key)
    used, free = _size(path), shutil.disk_usage(path.resolve().parent).free
    owed = [f"{kind}: {total:,}" for kind, total in asdict(status.erasures).items() if total]
    lines = {
        "bot": "running" if is_running else "stopped",
        "servers": f"{status.servers:,}",
        "channels": f"{status.channels:,} with text, {status.learning_channels:,} learning",
        "documents": f"{status.documents:,}",
        "disk": f"{used / MB:,.1f} MB used, {free // MB:,} MB free",
        "erasures owed": ", ".join(owed) or "none",
        "jobs" if is_running else "unfinished jobs": len(status.jobs) or "none",
    }
    value = {"running": is_running, **asdict(status), "disk": {"used": used, "free": free}}
    return Report(value, [*labelled(lines), *map(_job_line, status.jobs)], [])


def _size(path: Path) -> int:
    """With the write-ahead log, which comes and goes."""
    with suppress(FileNotFoundError):
        return path.stat().st_size + Path(f"{path}-wal").stat().st_size
    return path.stat().st_size


def _job_line(job: OpenJob) -> str:
    total = f" of {job.total:,}" if job.total else ""
    unit = {"training": "documents", "history": "messages", "backfill": "members"}[job.kind]
    return f"  {job.kind} in channel {job.channel}: {job.done:,}{total} {unit}"
