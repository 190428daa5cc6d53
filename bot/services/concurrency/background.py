"""Work that only improves later answers, and so can be refused."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

# Each waiting job keeps a model in memory, even one that the cache has let go.
MOST_WAITING = 4
# To leave the processor to commands, the thread rests this many times as long as it has worked,
# up to so many seconds.
_REST, _LONGEST_REST = 4, 2


class Background:
    """One thread with a short queue. Whoever is refused asks again when it next matters."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "background")
        self._room = threading.Semaphore(1 + MOST_WAITING)
        self._closed = threading.Event()

    def offer(self, job: Callable[[], None]) -> bool:
        """Return whether the job was taken. Any thread may call this."""
        if not self._room.acquire(blocking=False):
            return False
        self._thread.submit(self._run, job)
        return True

    def close(self) -> None:
        self._closed.set()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _run(self, job: Callable[[], None]) -> None:
        start = time.thread_time()
        try:
            job()
        finally:
            self._room.release()
            self._closed.wait(min(_REST * (time.thread_time() - start), _LONGEST_REST))
