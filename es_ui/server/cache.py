"""The results that all sessions share, within a limit in bytes."""

from bisect import bisect
from collections.abc import Hashable
from operator import attrgetter
from threading import Lock
from typing import Any, NamedTuple

from cachetools import TTLCache

LIMIT = 210_000_000  # three of the largest data sets, each with a run
# Tiny and large results are kept apart, or a class's many runs would push them out.
TINY, LARGE = 250_000, 8_000_000
WORTH_OF_A_SECOND = 1_000_000  # what was slow to make counts as tiny up to a larger size
MOST_FOR_TINY, LEAST_FOR_SMALL, MOST_FOR_SMALL = 10_000_000, 15_000_000, 70_000_000


class Result(NamedTuple):
    value: Any
    size: int
    seconds: float = 0.0  # that it took of the server's own time; a helper's are not counted


class Cache:
    def __init__(self, limit: int = LIMIT) -> None:
        self.limit, size = limit, attrgetter("size")
        most_for_large = limit - MOST_FOR_TINY - LEAST_FOR_SMALL
        self.tiny: TTLCache = TTLCache(MOST_FOR_TINY, ttl=30 * 60, getsizeof=size)
        self.small: TTLCache = TTLCache(MOST_FOR_SMALL, ttl=30 * 60, getsizeof=size)
        self.large: TTLCache = TTLCache(most_for_large, ttl=10 * 60, getsizeof=size)
        self.parts = self.tiny, self.small, self.large
        self.set_aside = 0  # bytes of the limit that are in use outside the cache
        self.lent = 0  # the same, for the length of one job
        self.lock = Lock()

    def size(self) -> int:
        return int(sum(part.currsize for part in self.parts))

    def unused(self) -> int:
        return self.limit - min(self.set_aside, self.limit // 2) - self.lent - self.size()

    def can_shrink(self) -> bool:
        return self.small.currsize > LEAST_FOR_SMALL or bool(self.large)

    def get(self, key: Hashable) -> Result | None:
        with self.lock:
            return self.tiny.get(key) or self.small.get(key) or self.large.get(key)

    def put(self, key: Hashable, result: Result) -> None:
        tiny = min(TINY + WORTH_OF_A_SECOND * result.seconds, MOST_FOR_TINY / 4)
        part = self.parts[bisect([tiny, LARGE], result.size)]
        if result.size <= part.maxsize:
            with self.lock:
                part[key] = result
            self.leave_room(0)

    def leave_room(self, size: int) -> None:
        """Drop the results used longest ago, until `size` more bytes fit within the limit."""
        with self.lock:
            while self.unused() < size and self.can_shrink():
                if self.small.currsize > LEAST_FOR_SMALL:
                    self.small.popitem()
                else:
                    self.large.popitem()

    def expire(self) -> None:
        with self.lock:
            for part in self.parts:
                part.expire()

    def forget(self, name: str) -> None:
        """Drop every result whose key mentions `name`."""
        with self.lock:
            for part in self.parts:
                for key in [key for key in part if name in repr(key)]:
                    part.pop(key, None)
