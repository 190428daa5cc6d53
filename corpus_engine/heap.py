"""When freed memory goes back to the system."""

import ctypes
import platform

import numpy as np

_LARGE = 4_000_000


def trim_heap() -> None:
    """glibc keeps what is freed below anything still in use, such as a whole download."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def trim_heap_after(nbytes: int) -> None:
    """Trim once something of this size has been built, if its scratch space is worth the time."""
    if nbytes > _LARGE:
        trim_heap()


def keep_heap(nbytes: int) -> None:
    """Spare a loop that frees up to this much in each round from faulting it in again.

    glibc keeps twice as much free memory as the largest block that it has had to unmap.
    """
    np.empty(nbytes // 2, np.uint8)
