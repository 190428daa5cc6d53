"""Overlapping work that releases the GIL."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
#: More threads than this would only wait for the GIL.
THREADS = min(os.cpu_count() or 1, 3)


def map_together(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Like `map`, but this thread and a few others share the items."""
    if len(items) < 2 or THREADS < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(THREADS - 1) as helpers:
        theirs = helpers.map(function, [item for at, item in enumerate(items) if at % THREADS])
        own = iter(list(map(function, items[::THREADS])))
        return [next(theirs if at % THREADS else own) for at in range(len(items))]


def map_ahead(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """Like `map`, but another thread works on the next item while the caller uses this one."""
    if len(items) < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(1) as helper:
        upcoming = helper.submit(function, items[0])
        for item in items[1:]:
            current, upcoming = upcoming, helper.submit(function, item)
            yield current.result()
        yield upcoming.result()
