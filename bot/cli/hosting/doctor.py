"""`smarg doctor`. Each check returns what it found, or raises the cure. None changes anything."""

import os
import shutil
from collections.abc import Callable
from functools import cache, partial

import discord

from bot.cli.hosting.account import NO_INTENT, NO_TOKEN, application_of, may_read_content
from bot.cli.output import printable
from bot.errors import SetupError, UnreachableError
from bot.settings import ENV_FILE, Settings, load_settings
from bot.storage.backups import examine
from corpus_engine.readers.options import MB

# An import is written twice, to the log and then to the file, with its indexes.
_ROOM_FOR_A_FILE = 4


def diagnose() -> None:
    settings = load_settings()
    application = cache(partial(_application, settings))
    checks: dict[str, Callable[[], str]] = {
        "token": lambda: f"Discord accepts it, for {application().name}.",
        "intents": lambda: _intents(settings, application),
        "database": partial(_database, settings),
        "disk": partial(_disk, settings),
        "secrets": _secrets,
    }
    failed = []
    for name, check in checks.items():
        try:
            verdict, finding = "ok", check()
        except (SetupError, UnreachableError) as error:
            verdict, finding = "FAIL", str(error)
            failed.append(name)
        print(printable(f"{verdict:<4}  {name:<8}  {finding}"))
    if failed:
        raise SetupError(f"Mend the {' and the '.join(failed)}, as above.")


def _application(settings: Settings) -> discord.AppInfo:
    if settings.discord_token is None:
        raise SetupError(NO_TOKEN)
    return application_of(settings.discord_token.get_secret_value())


def _intents(settings: Settings, application: Callable[[], discord.AppInfo]) -> str:
    if not settings.channel_learning:
        return "Channel learning is off, so no privileged intent is needed."
    try:
        is_granted = may_read_content(application())
    except (SetupError, UnreachableError):
        raise SetupError("They cannot be checked until the token works.") from None
    if not is_granted:
        raise SetupError(NO_INTENT)
    return "Message Content is granted, as channel learning needs."


def _database(settings: Settings) -> str:
    path, key = settings.database, settings.encryption_key()
    if not path.exists():
        return f"There is no {path} yet. The first start makes it."
    version, how = examine(path, key), "encrypted" if key else "not encrypted"
    return f"{path} is sound: format {version}, {path.stat().st_size / MB:,.1f} MB, {how}."


def _disk(settings: Settings) -> str:
    path = settings.database.resolve()
    folder = next(parent for parent in path.parents if parent.exists())
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise SetupError(f"This user cannot write {path}. Change its owner, or SMARG_DATABASE.")
    free, needed = shutil.disk_usage(folder).free // MB, _ROOM_FOR_A_FILE * settings.max_file_mb
    if free < needed:
        raise SetupError(
            f"{folder} has {free:,} MB free, and the largest upload takes {needed:,}. "
            "Make room, or lower SMARG_MAX_FILE_MB."
        )
    return f"{folder} has {free:,} MB free."


def _secrets() -> str:
    if not ENV_FILE.exists():
        return f"There is no {ENV_FILE} in this folder."
    if os.name == "posix" and ENV_FILE.stat().st_mode & 0o077:
        raise SetupError(f"Other users can open {ENV_FILE}. Run: chmod 600 {ENV_FILE}")
    return f"Only its owner can read {ENV_FILE}."
