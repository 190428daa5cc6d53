"""Limiting how often something may happen."""

from collections import OrderedDict
from collections.abc import Callable


class Cooldown:
    """For each key, `burst` turns at once, and then one every `seconds`."""

    def __init__(self, clock: Callable[[], float], seconds: float, burst: int = 1) -> None:
        self._clock = clock
        self._seconds = seconds
        self._burst = burst
        #: When each key will have all its turns back, least recently used first.
        self._rested_at: OrderedDict[int, float] = OrderedDict()

    def wait(self, key: int) -> float:
        """Take a turn and return 0, or else return the seconds until there is one."""
        now = self._clock()
        while self._rested_at and next(iter(self._rested_at.values())) <= now:
            self._rested_at.popitem(last=False)
        rested_at = max(self._rested_at.get(key, now), now) + self._seconds
        if (excess := rested_at - now - self._burst * self._seconds) > 1e-3:
            return excess
        self._rested_at[key] = rested_at
        self._rested_at.move_to_end(key)
        return 0
