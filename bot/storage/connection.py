"""Opening the file: its key, its settings and its migrations."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import sqlcipher3

from bot.errors import SetupError
from bot.settings import KEY_VARIABLE
from bot.storage.errors import is_temporary
from bot.storage.identity import who

_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
"""


def connect(path: Path, key: str | None) -> sqlite3.Connection:
    """Open or create the database, and bring it to the latest format."""
    connection = unlocked(path, key)
    with _closed_on_failure(connection, path):
        connection.create_function("who", -1, who, deterministic=True)
        _migrate(connection, path)
    return connection


def unlocked(path: Path, key: str | None) -> sqlite3.Connection:
    """Open a database as it is. A file that cannot be read is left alone."""
    with _closed_on_failure(None, path):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        connection: sqlite3.Connection = sqlcipher3.connect(
            path, isolation_level=None, check_same_thread=False
        )
    with _closed_on_failure(connection, path):
        _unlock(connection, path, key)
    return connection


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    [(version,)] = connection.execute("PRAGMA user_version").fetchall()
    if version > latest_format():
        raise SetupError(f"{path} was made by a newer Smarg. Upgrade Smarg to open it.")
    return int(version)


def latest_format() -> int:
    return len(_migrations())


@contextmanager
def _closed_on_failure(connection: sqlite3.Connection | None, path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if connection:
            connection.close()
        if isinstance(error, OSError | sqlcipher3.Error) and not is_temporary(error):
            raise SetupError(f"Cannot open {path}: {error}. Check SMARG_DATABASE.") from None
        raise


def _unlock(connection: sqlite3.Connection, path: Path, key: str | None) -> None:
    connection.execute("PRAGMA cipher_log_level = NONE")
    if key is not None:
        quoted = key.replace("'", "''")  # a PRAGMA takes no parameters
        connection.execute(f"PRAGMA key = '{quoted}'")
    try:
        connection.execute("SELECT count(*) FROM sqlite_schema").fetchall()
    except sqlcipher3.OperationalError:
        raise
    except sqlcipher3.DatabaseError:
        raise SetupError(
            f"{KEY_VARIABLE} does not open {path}, or that is not a Smarg database. "
            "Restore the key that it was made with. The file has not been changed."
        ) from None


def _migrations() -> list[Traversable]:
    return sorted((files("bot.storage") / "migrations").iterdir(), key=lambda file: file.name)


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    version = format_of(connection, path)
    connection.executescript(_PRAGMAS)
    for number, script in enumerate(_migrations()[version:], version + 1):
        connection.executescript(
            f"BEGIN IMMEDIATE; {script.read_text('utf-8')} PRAGMA user_version = {number}; COMMIT;"
        )
