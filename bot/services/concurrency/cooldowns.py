"""Limiting how often something may happen."""

import math
from collections.abc import Callable

from cachetools import TTLCache


class Cooldown:
    """For each key, `burst` turns at once, and then one every `seconds`."""

    def __init__(self, clock: Callable[[], float], seconds: float, burst: int = 1) -> None:
        self._clock = clock
        self._seconds = seconds
        self._burst = burst
        #: When each key will have all its turns back.
        self._rested_at = TTLCache[int, float](math.inf, burst * seconds, clock)

    def wait(self, key: int) -> float:
        """Take a turn and return 0, or else return the seconds until there is one."""
        now = self._clock()
        rested_at = max(self._rested_at.get(key, now), now) + self._seconds
        if (excess := rested_at - now - self._burst * self._seconds) > 1e-3:
            return excess
        self._rested_at[key] = rested_at
        return 0
