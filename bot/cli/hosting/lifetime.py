"""Running until told to stop."""

import asyncio
import gc
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

STARTING = "Starting. The first start after an install takes half a minute to compile the engine."


def run_until_stopped(main: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine, cancelling it on Ctrl-C or SIGTERM so that it can clean up."""

    async def cancel_on_sigterm() -> None:
        task = asyncio.ensure_future(main)
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(
                signal.SIGTERM, lambda: task.cancelling() or task.cancel()
            )
        await task

    print(STARTING, flush=True)
    with suppress(asyncio.CancelledError, KeyboardInterrupt):
        asyncio.run(cancel_on_sigterm())


def favour_the_event_loop() -> None:
    """Call once start-up is over."""
    # Numba leaves so many objects that a full collection would pause every thread.
    gc.freeze()
    # At the default of 700, a flood of messages brings a full collection every two seconds.
    gc.set_threshold(10_000)
    # A command changes threads a dozen times, and waits this long each time that one is busy.
    sys.setswitchinterval(0.0005)
