"""`smarg backup` and `smarg restore`."""

import os
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.hosting.database import with_database
from bot.cli.output import writing
from bot.errors import SetupError, UserError
from bot.services.concurrency.workers import Workers
from bot.services.policy.sweeper import Sweeper
from bot.services.restore import Consents, Restored, bring_up_to_date
from bot.settings import Settings, load_settings
from bot.storage import backups
from bot.storage.database import DatabaseError
from bot.storage.store import Store
from corpus_engine.readers.inputs import name_of, pieces_of
from corpus_engine.readers.options import MB, STDIN

_SIDE_FILES = ("-wal", "-shm")
_INEXACT = (
    "WARNING: deleted messages and forgotten sources could not be matched, because the backup is "
    "of another database or format, or the old one is damaged. Run /train history, and check "
    "/train status."
)
_UNREAD = (
    "WARNING: the old database cannot be read, so erasures and opt-outs made since the backup "
    "could not be applied, and that text is back. Members must join again, and those who had left "
    "must /privacy leave again. Run /train history to find deleted messages."
)


def back_up(typed: str) -> str:
    settings, destination = load_settings(), Path(typed)
    key = settings.encryption_key()
    with writing(destination):
        if typed.endswith(("/", os.sep)) or destination.is_dir():
            destination /= time.strftime("smarg-%Y%m%d-%H%M%S.db", time.gmtime())
        if destination.exists():
            raise SetupError(f"{destination} already exists. Choose another name, or a folder.")
    backups.copy(settings.database, key, destination)
    how = "encrypted with the database's key" if key else "NOT encrypted, since the database is not"
    return f"Wrote {destination}: {destination.stat().st_size / MB:,.1f} MB, {how}."


def restore(backup: Path) -> str:
    if backup != STDIN and not backup.is_fifo():
        return _restore(backup, str(backup))
    # SQLite cannot read a pipe. The copy goes beside the database, which is as private.
    database = load_settings().database
    with writing(database):
        database.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=database.parent) as folder:
            with Path(folder, "backup").open("wb") as copy:
                copy.writelines(pieces_of(backup))
            return _restore(Path(copy.name), name_of(backup))


def _restore(backup: Path, name: str) -> str:
    """The database is replaced in one step, once its successor is complete."""
    settings = load_settings()
    path, key = settings.database, settings.encryption_key()
    with suppress(SetupError, DatabaseError):
        if path.exists() and backups.is_in_use(path, key):
            raise UserError(f"{path} is in use. Stop the bot first.")
    backups.examine(backup, key)
    draft, consents = path.with_name(f"{path.name}.restoring"), _consents_in(settings)

    async def finish(store: Store, workers: Workers) -> Restored:
        return await bring_up_to_date(store, Sweeper(store, workers), path, key, consents)

    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        _discard(draft)
        try:
            backups.copy(backup, key, draft)
            in_draft = settings.model_copy(update={"database": draft})
            result = with_database(in_draft, finish, "nothing has changed")
            kept = _set_aside(path)
            draft.replace(path)
        finally:
            _discard(draft)
    applied = f"Applied the erasures and opt-outs made since. Documents erased: {result.erased:,}."
    lines = [f"Restored {path} from {name}.", applied if consents else _UNREAD]
    lines += [_INEXACT] * bool(consents and not result.is_exact)
    old = f"The old one is now {kept}. Delete it once you are sure: /forget cannot reach it."
    return "\n".join(lines + [old] * bool(kept))


def _consents_in(settings: Settings) -> Consents | None:
    with suppress(SetupError):
        if backups.format_in(settings.database, settings.encryption_key()) == 1:
            return Consents([], set())  # which had none, and must not be migrated
        return with_database(settings, lambda store, _: Consents.of(store), "it was not read")
    return None


def _set_aside(path: Path) -> Path | None:
    kept = path.with_name(f"{path.name}.replaced-{time.time_ns() // 10**6}")
    with suppress(FileNotFoundError):
        kept.hardlink_to(path)
    for ending in _SIDE_FILES:
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    return kept if kept.exists() else None


def _discard(draft: Path) -> None:
    for ending in ("", *_SIDE_FILES):
        Path(f"{draft}{ending}").unlink(missing_ok=True)
