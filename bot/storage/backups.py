"""Checking and copying a whole database, in whatever format it is."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlcipher3

from bot.errors import SetupError
from bot.storage.connection import format_of, unlocked


def examine(path: Path, key: str | None) -> int:
    """Read every page, and return the database's format."""
    with opened(path, key) as connection:
        if not (version := format_of(connection, path)):
            raise SetupError(f"{path} is empty, or is not a Smarg database.")
        if connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise _damaged(path)
    return version


def format_in(path: Path, key: str | None) -> int:
    with opened(path, key) as connection:
        return format_of(connection, path)


def copy(path: Path, key: str | None, destination: Path) -> None:
    """Write a compact copy as of one instant, under the same key. It is whole or absent."""
    unfinished = destination.with_name(f"{destination.name}.part")
    try:
        unfinished.unlink(missing_ok=True)
        unfinished.touch(mode=0o600)
        with opened(path, key) as connection:
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL")
            connection.execute("VACUUM INTO ?", [str(unfinished.resolve())])
        unfinished.replace(destination)
    except OSError as error:
        raise SetupError(f"Cannot write {destination}: {error.strerror}.") from None
    finally:
        if unfinished.exists():
            unfinished.unlink()


def is_in_use(path: Path, key: str | None) -> bool:
    """Whether another process, such as the bot, has it open."""
    with closing(unlocked(path, key)) as connection:
        try:
            connection.executescript(
                "PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"
            )
        except sqlcipher3.OperationalError:
            return True
    return False


@contextmanager
def opened(path: Path, key: str | None) -> Iterator[sqlite3.Connection]:
    if not path.is_file():
        raise SetupError(f"There is no file called {path}.")
    try:
        with closing(unlocked(path, key)) as connection:
            yield connection
    except sqlcipher3.OperationalError as error:
        if error.sqlite_errorname == "SQLITE_ERROR":  # a page that fails its signature
            raise _damaged(path) from None
        raise SetupError(f"Cannot go through {path}: {error}.") from None
    except (sqlcipher3.Error, MemoryError):
        raise _damaged(path) from None


def _damaged(path: Path) -> SetupError:
    return SetupError(f"{path} is damaged. Bring a sound backup back with `smarg restore`.")
