"""Measuring memory, and keeping the server's near what it really holds."""

import ctypes
import platform
import sys
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from typing import Any

import numpy as np
import psutil

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # see `man mallopt`
OBJECT_BYTES = 100  # about what Python spends on an object, beside its content


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune_allocator() -> None:
    """By default glibc gives threads heaps of their own, and keeps freed arrays of up to 32 MB in
    each. With one heap, and large arrays kept off it, the server needs far less."""
    if glibc := _glibc():
        glibc.mallopt(M_ARENA_MAX, 1)
        glibc.mallopt(M_MMAP_THRESHOLD, 4 << 20)
        glibc.mallopt(M_TRIM_THRESHOLD, 4 << 20)


def release() -> None:
    """Hand freed memory back to the system."""
    if glibc := _glibc():
        glibc.malloc_trim(0)
    if "pyarrow" in sys.modules:  # it has a heap of its own
        import pyarrow

        pyarrow.default_memory_pool().release_unused()


@cache
def _process() -> psutil.Process:
    return psutil.Process()


def in_use() -> int:
    return _process().memory_info().rss


def in_use_with_helpers(server: psutil.Process | None = None) -> int:
    server = server or _process()
    total = server.memory_info().rss
    for child in server.children():
        with suppress(psutil.NoSuchProcess):
            # Until it has started, a child shows its parent's memory as its own.
            total += child.memory_info().rss if child.cmdline() != server.cmdline() else 0
    return total


def size_of(value: Any) -> int:
    """Roughly the bytes that a result holds."""
    if isinstance(value, np.ndarray):
        if value.dtype != object or not value.size:
            return value.nbytes + OBJECT_BYTES
        if isinstance(value.flat[0], list):  # a network's weights, the same size at every epoch
            return value.size * size_of(value.flat[0])
        return size_of(list(value.flat))
    if isinstance(value, str | bytes):
        return len(value) + OBJECT_BYTES
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value)) + OBJECT_BYTES
    if hasattr(value, "memory_usage"):  # pandas
        return int(np.sum(value.memory_usage(deep=True)))
    return size_of(vars(value)) if is_dataclass(value) else OBJECT_BYTES // 2
