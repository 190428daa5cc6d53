"""Stopping work whose cost depends on luck or on the text, and so cannot be known beforehand."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from corpus_engine.errors import EngineError

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Limit this thread's processor time, of which waiting on a busy machine uses none."""
    token = _deadline.set(time.thread_time() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    """Call this in any loop that can run long, at a point where stopping does no harm."""
    if (deadline := _deadline.get()) is not None and time.thread_time() >= deadline:
        raise EngineError("That takes too long. Try fewer words, a lower order or less text.")
