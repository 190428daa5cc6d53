"""`smarg backup` and `smarg restore`."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.cli.database import with_database
from bot.errors import SetupError, UserError
from bot.services.sweeping import Sweeper
from bot.services.workers import Workers
from bot.settings import Settings, load_settings
from bot.storage import copies
from bot.storage.database import DatabaseError
from bot.storage.recovery import Recovery
from bot.storage.store import Store
from bot.storage.tombstones import Tombstone
from corpus_engine.readers.file import MB

_SIDE_FILES = ("", "-wal", "-shm")
_UNRELATED = (
    "WARNING: the backup is of another database, or of an older format, so deleted messages and "
    "forgotten sources could not be matched. Run /train history, and check /train status."
)


def back_up(destination: Path) -> str:
    settings = load_settings()
    key = settings.encryption_key()
    if destination.is_dir():
        destination /= time.strftime("smarg-%Y%m%d-%H%M%S.db", time.gmtime())
    if destination.exists():
        raise SetupError(f"{destination} already exists. Choose another name, or a folder.")
    copies.copy(settings.database.expanduser(), key, destination)
    how = "encrypted with the database's key" if key else "NOT encrypted, since the database is not"
    return f"Wrote {destination}: {destination.stat().st_size / MB:,.1f} MB, {how}."


def restore(backup: Path) -> str:
    """The database is replaced only once its successor is complete."""
    settings = load_settings()
    path, key = settings.database.expanduser(), settings.encryption_key()
    with suppress(SetupError, DatabaseError):
        if path.exists() and copies.is_in_use(path, key):
            raise UserError(f"{path} is in use. Stop the bot first.")
    copies.examine(backup, key)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.restoring")
    try:
        copies.copy(backup, key, draft)
        finish = partial(_bring_up_to_date, path, key, _tombstones_in(settings))
        lines = with_database(
            settings.model_copy(update={"database": draft}), finish, "nothing has changed"
        )
        if kept := _set_aside(path):
            lines.append(
                f"The old one is now {kept}. Delete it once you are sure: /forget cannot reach it."
            )
        draft.replace(path)
    finally:
        for ending in _SIDE_FILES:
            Path(f"{draft}{ending}").unlink(missing_ok=True)
    return "\n".join([f"Restored {path} from {backup}.", *lines])


def _tombstones_in(settings: Settings) -> list[Tombstone] | str:
    """Return the current database's tombstones, or else why it cannot be read."""
    try:
        copies.examine(settings.database.expanduser(), settings.encryption_key())
        return with_database(settings, lambda store, _: store.tombstones.every(), "it was not read")
    except SetupError as error:
        return str(error).partition(". ")[0].rstrip(".")


async def _bring_up_to_date(
    old: Path, key: str | None, tombstones: list[Tombstone] | str, store: Store, workers: Workers
) -> list[str]:
    recovery, removed = Recovery(store.database), 0
    await store.eraser.abandon_unfinished()
    if isinstance(tombstones, str):
        lines = [
            f"WARNING: {tombstones}, so erasures and opt-outs made since the backup could not be "
            "applied. That text is back. Ask those members to /privacy leave again, and run "
            "/train history to find deleted messages."
        ]
    else:
        if is_related := await recovery.attach(old, key):
            for channel_id, source_id in await recovery.forgotten_sources():
                removed += await store.sources.forget(channel_id, [source_id])
            removed += await recovery.remove_erased()
        joined = await recovery.joined()
        await recovery.detach()
        known = {replace(item, id=None) for item in await store.tombstones.every()}
        for tombstone in tombstones:
            if replace(tombstone, id=None) not in known:
                removed += await Sweeper(store, workers).bury(tombstone)
        for guild_id, user_id in joined:
            await store.tombstones.join(guild_id, user_id)
        lines = [f"Applied the erasures and opt-outs made since. Documents erased: {removed:,}."]
        lines += [_UNRELATED] * (not is_related)
    await recovery.skip_ids()
    await store.eraser.erase()
    return lines


def _set_aside(path: Path) -> Path | None:
    kept = path.with_name(f"{path.name}.replaced-{time.time_ns() // 10**6}")
    for ending in _SIDE_FILES:
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    return kept if kept.exists() else None
