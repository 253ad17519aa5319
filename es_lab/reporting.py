"""Reporting progress from a loop, which also lets a shared server give others a turn."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from es_core.history import Progress

T = TypeVar("T")


def reporting(items: Collection[T], progress: Progress | None) -> Iterator[T]:
    for done, item in enumerate(items):
        if progress:
            progress(done / len(items))
        yield item
