"""One writer behind a lock, and one reader that never waits for it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import aiosqlite
import msgspec
import sqlcipher3

from bot.storage.connection import connect
from bot.storage.errors import is_damage

DatabaseError: type[Exception] = sqlcipher3.Error

_ROWS_PER_FETCH = 64
_CHECKPOINT_ATTEMPTS = 20
_SYNCHRONOUS = {True: "PRAGMA synchronous = FULL", False: "PRAGMA synchronous = NORMAL"}


class Database:
    """Keep every read and every transaction short: all channels share the two connections.

    SQLCipher refuses everything on a connection that has met a damaged page, so it is replaced.
    """

    _writer: aiosqlite.Connection
    _reader: aiosqlite.Connection

    def __init__(self, path: Path, key: str | None, pause: float) -> None:
        """`pause` is how long to wait after each transaction, in seconds."""
        self._pause = pause
        self._connect = partial(connect, path, key)
        self._writing = asyncio.Lock()
        self._replacing_reader = asyncio.Lock()
        # The last run may have stopped between blanking and emptying the log.
        self._log_holds_blanked = True

    async def open(self) -> None:
        self._writer = await self._connection()
        try:
            self._reader = await self._connection()
        except BaseException:
            await self._writer.close()
            raise

    async def close(self) -> None:
        async with self._writing:
            await self._reader.close()
            await self._writer.close()

    async def read(self, sql: str, *parameters: object) -> list[Any]:
        while True:
            reader = self._reader
            try:
                return list(await reader.execute_fetchall(sql, parameters))
            except DatabaseError as error:
                if not is_damage(error):
                    raise
                # The first to fail met the damage. Those in line behind it try again.
                async with self._replacing_reader:
                    if reader is self._reader:
                        self._reader = await self._connection()
                        await reader.close()
                        raise

    @asynccontextmanager
    async def transaction(self, *, durable: bool = True) -> AsyncIterator["Transaction"]:
        """One that is not `durable` survives a power cut only once a later one has committed."""
        async with self._turn_to_write():
            try:
                await self._writer.executescript(f"{_SYNCHRONOUS[durable]}; BEGIN IMMEDIATE")
                yield (transaction := Transaction(self._writer))
                self._log_holds_blanked |= transaction.has_blanked
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise
            await asyncio.sleep(self._pause)

    async def write(self, sql: str, *parameters: object, durable: bool = True) -> list[Any]:
        """Run one statement as a transaction of its own."""
        async with self._turn_to_write():
            await self._writer.execute_fetchall(_SYNCHRONOUS[durable])
            return await Transaction(self._writer).run(sql, *parameters)

    async def empty_log(self) -> bool:
        """Move the write-ahead log into the file, so that no copy of what was blanked survives.

        Returns False if a reader, such as a backup, stayed in the way.
        """
        for _ in range(_CHECKPOINT_ATTEMPTS):
            # Waiting for that reader would hold up every write, so each attempt is brief.
            async with self._writing:
                if not self._log_holds_blanked:
                    return True
                try:
                    await self._writer.execute_fetchall("PRAGMA busy_timeout = 50")
                    [result] = await self._writer.execute_fetchall(
                        "PRAGMA wal_checkpoint(TRUNCATE)"
                    )
                finally:
                    await self._writer.execute_fetchall("PRAGMA busy_timeout = 5000")
                self._log_holds_blanked = bool(result[0])
        return not self._log_holds_blanked

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        async with self._writing:
            try:
                yield
            except DatabaseError as error:
                if is_damage(error):
                    spoiled, self._writer = self._writer, await self._connection()
                    await spoiled.close()
                raise

    async def _connection(self) -> aiosqlite.Connection:
        # Opened first: if aiosqlite's own attempt fails, its thread outlives the event loop.
        connection = await asyncio.to_thread(self._connect)
        return await aiosqlite.Connection(lambda: connection, _ROWS_PER_FETCH)


class Transaction:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self.has_blanked = False

    def mark_blanked(self) -> None:
        self.has_blanked = True

    async def run(self, sql: str, *parameters: object) -> list[Any]:
        return list(await self._connection.execute_fetchall(sql, parameters))


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
