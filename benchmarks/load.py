"""A class on one server, beside the plain app with 10 visitors.

Each visitor moves a slider about every 3 s. `python -m benchmarks.load WORD...` runs only the cases
that have one of the words in their names.
"""

import asyncio
import random
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle

import numpy as np

from benchmarks.classroom import APP, Group, Result, chosen, measure
from benchmarks.common import ms, show, times
from benchmarks.tables import table_of
from benchmarks.visitor import Visitor, connected
from es_lab.lessons import LESSONS
from es_lab.settings import CONTROLS
from tests.browser import serve

SECONDS = 25
PLAIN_APP = APP.parent / "benchmarks" / "plain_app.py"
LR = CONTROLS["lr"].label
HEAVY = "n_train=1000&n_val=1000&classes=10&n_fourier=300&batch_size=4"


async def move_plain_lr(visitor: Visitor, rng: random.Random) -> float:
    return await visitor.set("lr", double_array_value={"data": [rng.randint(1, 200) / 100]})


async def move_lr(visitor: Visitor, rng: random.Random) -> float:
    options = visitor.widgets[LR][0].options
    return await visitor.set(LR, string_array_value={"data": [rng.choice(options)]})


async def own_seed(visitor: Visitor, rng: random.Random) -> float:
    """With a new seed every few moves, nearly every run is new to the cache."""
    if rng.random() < 0.1:
        settings = visitor.query.replace("seed=", "old=")
        return await visitor.open("", f"{settings}&seed={rng.randrange(10_000)}")
    return await move_lr(visitor, rng)


async def wander(visitor: Visitor, rng: random.Random) -> float:
    """One move in five goes to a random page with a random seed."""
    if not visitor.page and rng.random() < 0.8:
        return await own_seed(visitor, rng)
    page = rng.choice(["lessons", "explore", "rules", "how_it_works"]) if not visitor.page else ""
    return await open_and_vote(visitor, rng, page, rng.choice(list(LESSONS)))


async def slowest_lesson(visitor: Visitor, rng: random.Random) -> float:
    return await open_and_vote(visitor, rng, "lessons", "clock")


async def open_and_vote(visitor: Visitor, rng: random.Random, page: str, lesson: str) -> float:
    took = await visitor.open(page, f"seed={rng.randrange(10_000)}&lesson={lesson}")
    if vote := next((label for label in visitor.widgets if label.startswith("**A**")), None):
        took += await visitor.set(vote, trigger_value=True)
    return took


async def explore(visitor: Visitor, rng: random.Random) -> float:
    return await visitor.open("explore", visitor.query)


async def small_run(visitor: Visitor, rng: random.Random) -> float:
    """Iris, next word or an upload of 300 rows, with settings that no one has had before."""
    data = rng.choice(["iris", "words&max_epochs=150", "table"])
    took = await visitor.open("", f"data={data}&lr={rng.random():.4f}")
    if data == "table":
        return await visitor.upload("small.csv", table_of(300, 6, 3).to_csv(index=False).encode())
    return took


def heaviest_visitor() -> Group:
    """Asks for the heaviest run and sweep, by turns."""
    pages = cycle(["", "explore"])

    async def move(visitor: Visitor, rng: random.Random) -> float:
        query = f"{HEAVY}&max_epochs=2000&seed={rng.randrange(10_000)}"
        with suppress(TimeoutError):
            await asyncio.wait_for(visitor.open(next(pages), query), SECONDS / 2)
        return 0.0

    return Group(1, move)


OWN = "seed={seed}"
CASES = {  # the answers to the first group count
    "100, the same seed": [Group(100, move_lr)],
    "30, own seeds": [Group(30, own_seed, OWN)],
    "60, own seeds": [Group(60, own_seed, OWN)],
    "100, own seeds": [Group(100, own_seed, OWN)],
    "30, own seeds, networks": [Group(30, own_seed, f"scenario=network&{OWN}")],
    "30, own seeds, noisy networks": [Group(30, own_seed, f"scenario=noisy&{OWN}")],
    "30, own seeds, beside the heaviest visitor": [Group(30, own_seed, OWN), heaviest_visitor()],
    "3 with small runs, beside 30 who open Explore": [
        Group(3, small_run, "data=iris"),
        Group(30, explore, f"scenario=plateau&{OWN}", once=True),
    ],
    "3 with small runs, beside 30 in the slowest lesson": [
        Group(3, small_run, "data=iris"),
        Group(30, slowest_lesson, once=True),
    ],
}


async def change_of_mind(url: str) -> float:
    """The wait after moving Max epochs to 2000, which is seconds of work, and straight back."""
    label = CONTROLS["max_epochs"].label
    async with connected(url) as visitor:
        await visitor.open("", f"{HEAVY}&max_epochs=10")
        with suppress(TimeoutError):
            await asyncio.wait_for(visitor.set(label, double_array_value={"data": [2000]}), 0.3)
        return await visitor.set(label, double_array_value={"data": [10]})


def p95(result: Result) -> float:
    return float(np.percentile(result.answers[0], 95))


def row(name: str, result: Result) -> list[object]:
    for error in set(result.errors):
        print(f"{name}: {error}", file=sys.stderr)
    waits = ms(float(np.median(result.answers[0]))), ms(p95(result))
    return [name, *waits, f"{max(result.megabytes):.0f} MB", len(result.errors)]


HEADER = ["visitors", "median", "p95", "peak memory", "errors"]


def main(names: Sequence[str] = tuple(CASES)) -> None:
    plain = measure([Group(10, move_plain_lr)], SECONDS, script=PLAIN_APP)
    results = {"plain app, 10": plain} | {name: measure(CASES[name], SECONDS) for name in names}
    rows = [[*row(name, each), times(p95(each) / p95(plain))] for name, each in results.items()]
    show([*HEADER, "p95 over the plain app's"], rows)
    with serve() as (url, _):
        waits = {"Max epochs to 2000 and straight back": asyncio.run(change_of_mind(url))}
    for result in results.values():
        if result.first_maps:
            waits[f"the last of {len(result.first_maps)} first maps"] = max(result.first_maps)
    rows = [[name, ms(wait), times(wait / p95(plain))] for name, wait in waits.items()]
    show(["wait", "time", "over the plain app's p95"], rows)


if __name__ == "__main__":
    main(chosen(CASES) or list(CASES))
