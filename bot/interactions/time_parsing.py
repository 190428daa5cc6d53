"""A time in the past, as a moderator types it."""

import re

from bot.errors import UserError
from bot.storage.identity import snowflake_at
from corpus_engine.identity import discord_id
from corpus_engine.readers.timestamps import seconds

_SECONDS = {
    "s|secs?|seconds?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "d|days?": 86_400,
    "w|weeks?": 604_800,
}
_AMOUNT = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([a-z]+) ?", re.ASCII)
_TIMESTAMP = re.compile(r"<t:(\d{1,11})(?::\w)?>", re.ASCII)


def moment_of(typed: str, now: float) -> int:
    """Return it as a snowflake. A message's link or ID means that very message."""
    typed = typed.strip()
    moment = discord_id(re.split("[/-]", typed)[-1])
    if moment is None:
        stamp = _TIMESTAMP.fullmatch(typed)
        ago = _duration(typed.lower().removesuffix("ago"))
        time = now - ago if ago else seconds(stamp[1] if stamp else typed)
        if time is None:
            raise UserError(
                "I cannot tell when that is. Type 30m, 2h or 3d, a time in UTC such as "
                "2026-03-01 14:00, or a link to the first message to forget."
            )
        moment = snowflake_at(time)
    if moment >= snowflake_at(now + 1):
        raise UserError("That is in the future. A time with no zone is in UTC.")
    return moment


def _duration(typed: str) -> float:
    total = 0.0
    for number, unit in [] if _AMOUNT.sub("", typed) else _AMOUNT.findall(typed):
        if not (sizes := [size for names, size in _SECONDS.items() if re.fullmatch(names, unit)]):
            return 0
        total += float(number) * sizes[0]
    return total
