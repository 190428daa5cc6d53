"""Giving freed memory back to the system."""

import ctypes
import platform


def trim_heap() -> None:
    """glibc keeps what is freed below anything still in use, such as a whole download."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
