"""The log. It has IDs and counts, and never a failure's message, which may quote somebody."""

import logging
import traceback
from collections.abc import Awaitable

log = logging.getLogger("bot")

# Where Discord, SQLite and the operating system give their reasons as codes.
_CODES = ("status", "code", "sqlite_errorname", "errno", "strerror")


def log_failure(doing: str, error: BaseException) -> None:
    lines = [f"{doing} failed."]
    cause: BaseException | None = error
    seen: set[int] = set()
    while cause and id(cause) not in seen:
        seen.add(id(cause))
        codes = [f"{name}={value}" for name in _CODES if (value := getattr(cause, name, None))]
        frames = "".join(traceback.format_tb(cause.__traceback__))
        lines.append(f"{frames}{type(cause).__name__} {' '.join(codes)}".rstrip())
        cause = cause.__cause__ or cause.__context__
    log.error("\n".join(lines))


async def attempted(doing: str, work: Awaitable[None]) -> None:
    """For work that has nobody to raise to."""
    try:
        await work
    except Exception as error:
        log_failure(doing, error)
