"""Opening the file: its key, its settings and its migrations."""

import sqlite3
from importlib.resources import files
from pathlib import Path
from typing import cast

import sqlcipher3

from bot.errors import SetupError
from bot.settings import KEY_VARIABLE
from bot.storage.identity import who

_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
"""


def connect(path: Path, key: str | None) -> sqlite3.Connection:
    """Open or create the database. A file that cannot be read is left as it is."""
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        connection = cast(
            sqlite3.Connection,
            sqlcipher3.connect(path, isolation_level=None, check_same_thread=False),
        )
        try:
            _unlock(connection, path, key)
            connection.create_function("who", 2, who, deterministic=True)
            _migrate(connection, path)
        except BaseException:
            connection.close()
            raise
    except (OSError, sqlcipher3.Error) as error:
        raise SetupError(f"Cannot open {path}: {error}. Check SMARG_DATABASE.") from None
    return connection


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


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    scripts = sorted((files("bot.storage") / "migrations").iterdir(), key=lambda file: file.name)
    [(version,)] = connection.execute("PRAGMA user_version").fetchall()
    if version > len(scripts):
        raise SetupError(f"{path} was made by a newer Smarg. Upgrade Smarg to open it.")
    connection.executescript(_PRAGMAS)
    for number, script in enumerate(scripts[version:], version + 1):
        connection.executescript(
            f"BEGIN IMMEDIATE; {script.read_text('utf-8')} PRAGMA user_version = {number}; COMMIT;"
        )
