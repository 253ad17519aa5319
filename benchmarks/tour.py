"""Every page, control, export and command once, on small and large inputs, with nothing cached."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import es_core
import es_lab
from benchmarks import plain_trainer
from benchmarks.common import ms, seconds, show
from benchmarks.load import HEAVY
from benchmarks.tables import table_of
from es_lab.experiment import run_experiment
from es_lab.lessons import LESSONS
from es_lab.settings import Settings
from es_lab.sharing.offline_player import offline_player
from tests.browser import chromium, nudge, serve

NAME = "train_with_early_stopping"
Steps = Iterator[tuple[str, float]]
# `done()` is true once the page has changed and its script has ended. A very short run may never
# show as running, so this also watches the title.
ARM = """() => {
    const app = document.querySelector('.stApp'), title = document.querySelector('h1').textContent;
    let ran = false;
    const watched = {attributeFilter: ['data-test-script-state']};
    new MutationObserver(() => ran = true).observe(app, watched);
    window.done = () => app.dataset.testScriptState === 'notRunning'
        && (ran || document.querySelector('h1')?.textContent !== title);
}"""


def timed(page: Any, action: Callable[[], Any]) -> float:
    page.wait_for_timeout(600)
    page.evaluate(ARM)
    return seconds(lambda: (action(), page.wait_for_function("done()")))


def go(page: Any, name: str) -> float:
    return timed(page, page.get_by_role("link", name=name, exact=True).click)


def wait_for(page: Any, selector: str) -> float:
    return seconds(partial(page.wait_for_selector, selector))


def open_page(browser: Any, address: str, ready: str) -> tuple[Any, float]:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(90_000)
    return page, seconds(lambda: (page.goto(address), page.wait_for_selector(ready)))


def playground(page: Any) -> Steps:
    for label in "Learning rate (lr)", "Patience", "Max epochs":
        yield label, timed(page, partial(nudge, page, label, "ArrowLeft"))
    yield "one more hidden layer", timed(page, partial(nudge, page, "Hidden layers"))
    yield "Seed", timed(page, page.get_by_role("button", name="Increment").click)
    yield "confusion matrices", timed(page, page.get_by_text("Confusion matrices").click)
    yield "open Export", timed(page, page.get_by_role("button", name="Export").click)

    def save(name: str) -> None:
        with page.expect_download() as started:
            page.get_by_role("button", name=name).first.click()
        started.value.path()

    names = "Python script", "Notebook", "History", "Best weights", "Offline player", "as PNG"
    yield "slowest export", max(seconds(partial(save, name)) for name in names)
    page.locator("h1").click()  # closes the menu
    explore = page.get_by_role("link", name="Explore", exact=True)
    yield "Explore's first map", seconds(explore.click) + wait_for(page, ".es-map button")


def with_link(browser: Any, url: str, query: str) -> Steps:
    page, took = open_page(browser, f"{url}/?{query}", ".es-player[data-run]")
    yield "open, or upload", took
    yield from playground(page)
    page.close()


def with_table(browser: Any, url: str, file: Path) -> Steps:
    page, _ = open_page(browser, f"{url}/?data=table", "[data-testid=stAlert]")
    upload = partial(page.locator("input[type=file]").set_input_files, file)
    yield "open, or upload", seconds(upload) + wait_for(page, ".es-player[data-run]")
    yield from playground(page)
    page.close()


def other_pages(browser: Any, url: str, logs: list[Path]) -> Steps:
    for file in logs:
        page, _ = open_page(browser, f"{url}/rules?curve=log", "input[type=file] >> xpath=..")
        upload = partial(page.locator("input[type=file]").set_input_files, file)
        yield f"Rules: upload a {file.stem}", seconds(upload) + wait_for(page, ".js-plotly-plot")
        box = page.get_by_role("spinbutton", name="Patience")
        box.fill("13")
        yield "Rules: then change Patience, " + file.stem, timed(page, partial(box.press, "Enter"))
        page.close()
    votes, took = ".st-key-lesson-vote button", {}
    for name in LESSONS:
        page, _ = open_page(browser, f"{url}/lessons?lesson={name}&seed=77", votes)
        took[name] = timed(page, page.locator(votes).first.click)
        page.close()
    slowest = max(took, key=took.__getitem__)
    yield f"the slowest lesson after a vote ({slowest})", took[slowest]
    page, opening = open_page(browser, f"{url}/?mode=game&seed=77", ".es-game[data-phase=ready]")
    yield "You be the rule: open", opening
    yield "Lessons: open the overview", go(page, "Lessons")
    yield "How it works: open", go(page, "How it works")
    yield "How it works: move a logit", timed(page, partial(nudge, page, "Logit of A"))
    page.close()


def commands(tables: list[Path], logs: list[Path]) -> Steps:
    def run(*arguments: object) -> float:
        command = [Path(sys.executable).with_name("es-lab"), *arguments]
        return seconds(partial(subprocess.run, command, check=True, capture_output=True))

    for file in tables:
        yield f"`es-lab train`, {file.stem}", run("train", file)
        network = "--hidden-layers=2", "--optimizer=adam"
        yield f"`es-lab train`, a network, {file.stem}", run("train", file, *network)
    for file in logs:
        yield f"`es-lab replay`, {file.stem}", run("replay", file)
    solution = tables[0].with_name("solution.py")
    solution.write_text(
        Path(plain_trainer.__file__).read_text().replace("def train(", f"def {NAME}(")
    )
    yield "`es-lab check`, one file", run("check", solution)


def in_python() -> Steps:
    with redirect_stdout(None):
        took = seconds(partial(es_lab.check, es_core.train_with_early_stopping))
    yield "`es_lab.check`", took
    for name, settings in {
        "moons, 8 units": Settings(data="moons", hidden_layers=1, width=8),
        "1,000 points, 3 × 64 units": Settings(n_train=1000, hidden_layers=3, width=64, lr=0.1),
    }.items():
        yield f"`run_experiment`, {name}", seconds(partial(run_experiment, settings))
        yield (
            f"its offline player, {name}",
            seconds(partial(offline_player, run_experiment(settings))),
        )


def write_files(folder: Path) -> tuple[list[Path], list[Path]]:
    tables, logs = [], []
    for rows, features, classes in (300, 7, 3), (25_000, 45, 12):
        tables.append(folder / f"{rows:,} × {features} table.csv")
        table_of(rows, features, classes).to_csv(tables[-1], index=False)
    for lines in 40, 100_000:
        logs.append(folder / f"printed log of {lines:,} lines.txt")
        with logs[-1].open("w") as file:
            for epoch in range(1, lines + 1):  # it keeps falling, so no rule stops: the most work
                print(
                    f"epoch {epoch} loss {0.5 / epoch**0.1:.8f} val loss {epoch**-0.1:.8f}",
                    file=file,
                )
    return tables, logs


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, serve() as (url, _), chromium() as browser:
        tables, logs = write_files(Path(folder))
        open_page(browser, url, ".es-player[data-run]")[0].close()  # the server's imports
        links = {
            "moons": "data=moons&seed=41",
            "digits": "scenario=wrong-labels&seed=41",
            "heaviest shapes": f"{HEAVY}&max_epochs=2000".replace("batch_size=4", "batch_size=256"),
        }
        columns = {name: dict(with_link(browser, url, query)) for name, query in links.items()}
        columns |= {file.stem: dict(with_table(browser, url, file)) for file in tables}
        rows = [[step, *(ms(took[step]) for took in columns.values())] for step in columns["moons"]]
        show(["", *columns], rows)
        steps = [*other_pages(browser, url, logs), *commands(tables, logs), *in_python()]
        show(["", "time"], [(step, ms(took)) for step, took in steps])
