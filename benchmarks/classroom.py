"""Many visitors on one server, each with a habit, and what they and the server went through."""

import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.visitor import Visitor, connected
from es_ui.server.memory import in_use_with_helpers
from tests.browser import ROOT, serve

APP = ROOT / "app.py"
PAUSE = 3  # seconds between a visitor's moves, on average
Move = Callable[[Visitor, random.Random], Awaitable[float]]  # gives the seconds that it waited


@dataclass(frozen=True)
class Group:
    visitors: int
    move: Move
    query: str = ""  # what they open first; {seed} is different for each
    once: bool = False  # they all make their move at the same moment, and no other


@dataclass
class Result:
    answers: list[list[float]]  # for each group
    first_maps: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)  # twenty readings a second


def measure(
    groups: Sequence[Group], seconds: float, linger: float = 0, script: Path = APP
) -> Result:
    """The lesson lasts `seconds`, or less if every move is made once and has been answered."""
    with serve(script) as (url, process):
        return asyncio.run(lesson(url, psutil.Process(process.pid), groups, seconds, linger))


async def lesson(
    url: str, server: psutil.Process, groups: Sequence[Group], seconds: float, linger: float
) -> Result:
    result = Result([[] for _ in groups])
    seats = [
        seat for seat in zip(groups, result.answers, strict=True) for _ in range(seat[0].visitors)
    ]
    seated = asyncio.Barrier(len(seats))

    async def attend(number: int, group: Group, answers: list[float]) -> None:
        rng = random.Random(number)
        async with connected(url) as visitor:
            await visitor.open("", group.query.format(seed=100 + 10 * number))
            await seated.wait()
            start = time.perf_counter()
            if group.once:
                with suppress(TimeoutError):
                    answers.append(await asyncio.wait_for(group.move(visitor, rng), seconds))
            while not group.once and time.perf_counter() < start + seconds:
                await asyncio.sleep(rng.uniform(0, 2 * PAUSE))
                answers.append(await group.move(visitor, rng))
            if group.once and "heat_map" in visitor.first_drawn:
                result.first_maps.append(visitor.first_drawn["heat_map"] - start)
            result.errors += visitor.errors

    async def watch() -> None:
        while True:
            result.megabytes.append(in_use_with_helpers(server) / 1e6)
            await asyncio.sleep(0.05)

    watcher = asyncio.create_task(watch())
    await asyncio.gather(*(attend(number, *seat) for number, seat in enumerate(seats)))
    await asyncio.sleep(linger)
    watcher.cancel()
    return result


def chosen(cases: Iterable[str]) -> list[str]:
    """For `python -m benchmarks.load explore`: the cases whose names hold any of the words."""
    return [name for name in cases if any(word in name for word in sys.argv[1:])]
