"""How far a long experiment has got."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from corpus_engine.time_limit import check_time

_Item = TypeVar("_Item")


@dataclass
class Meter:
    """Written by the thread that works, and read by any other."""

    done: int = 0
    total: int = 0

    def start(self, total: int) -> None:
        self.done, self.total = 0, total

    def track(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for item in items:
            check_time()
            yield item
            self.done += 1
