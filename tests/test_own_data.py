import gc

import pytest

from es_lab import tables
from es_lab.data import Table
from es_lab.experiment import run_experiment
from es_lab.explore.survey import Row
from es_lab.features import Prepared
from es_lab.playground.backdrop import Probe
from es_lab.settings import Settings
from es_lab.sharing import exports
from es_ui.server import process
from es_ui.widgets.uploads import Upload
from tests.app_test import opened, ran
from tests.test_export import AWKWARD
from tests.test_tables import workbook


def test_one_visitors_table_reaches_no_other():
    owner = opened(state={"own table": Upload("mine.csv", AWKWARD)}, data="table")
    assert owner.dataframe[0].value.shape == (8, 4) and not owner.error
    other = opened(**owner.query_params)
    assert "Upload a table" in other.info[0].value and not other.dataframe


@pytest.mark.parametrize("page", ["playground", "explore", "rules"])
def test_every_page_works_on_an_upload_and_names_a_bad_one(page):
    assert not opened(page, {"own table": Upload("t.csv", AWKWARD)}, data="table").error
    assert "empty" in opened(page, {"own table": Upload("t.csv", b"")}, data="table").error[0].value


def live_results():
    gc.collect()
    return {id(each): each for each in gc.get_objects() if type(each) in (Prepared, Probe, Row)}


@pytest.mark.parametrize("page", ["playground", "explore", "rules"])
def test_no_result_outlasts_its_table(page):
    before, query = live_results(), {"curve": "playground"} if page == "rules" else {}
    app = opened(page, {"own table": Upload("t.csv", AWKWARD)}, data="table", **query)
    assert live_results().keys() > before.keys()
    ran(next(button for button in app.button if button.label.startswith("Remove")).click())
    gc.collect()
    process.tidy()
    assert live_results().keys() == before.keys()


def test_an_exercise_has_its_uploader_in_view_until_there_is_a_table():
    app = opened(data="table", show="lr")
    assert app.main.get("file_uploader") and not app.sidebar.get("file_uploader")
    app = opened(state={"own table": Upload("t.csv", AWKWARD)}, data="table", show="lr")
    assert app.sidebar.get("file_uploader") and not app.main.get("file_uploader")


def sheet(header, rows):
    return [header, *([n / 7, n % 2, "abc"[n % 3]] for n in range(rows))]


BOOK = workbook(sheet(["x", "y", "kind"], 12), sheet(["x", "survived", "class"], 30))


def box(app, label):
    return next(box for box in [*app.selectbox, *app.multiselect] if box.label == label)


def captions(app):
    return " ".join(caption.value for caption in app.caption)


def test_the_sheet_is_named_and_can_be_changed_and_two_likely_labels_are_asked_about():
    app = opened(state={"own table": Upload("t.xlsx", BOOK)}, data="table")
    assert "sheet 'Sheet' (not 'Sheet1'), column names from row 1" in captions(app)
    assert list(app.dataframe[0].value) == ["x (number)", "y (number)", "kind (label)"]
    ran(box(app, "Sheet").set_value("Sheet1"))
    assert "'survived' or 'class'" in app.info[0].value
    ran(box(app, "Label column").set_value("class"))
    ran(box(app, "Read as text").set_value(["survived"]))
    assert list(app.dataframe[0].value) == ["x (number)", "survived (text)", "class (label)"]
    assert not app.error and not app.info
    ran(box(app, "Column names in").set_value(0))  # choices of the old columns are forgotten
    assert "The label is 'column 3'" in captions(app) and not app.error


@pytest.mark.parametrize("page", ["playground", "explore"])
def test_a_failed_reading_can_be_seen_and_corrected(page):
    data = "\n".join(["x;kind", *(f"1,{n}00;{n % 2}" for n in range(10))]).encode()
    app = opened(page, {"own table": Upload("t.csv", data)}, data="table", max_epochs=10)
    assert "decimal mark" in app.error[0].value
    assert app.dataframe[0].value.loc[2].tolist() == ["1,000", "0"]
    assert not ran(box(app, "Decimal mark").set_value(",")).error


def test_moving_patience_reads_nothing_again(monkeypatch):
    app = opened(state={"own table": Upload("t.xlsx", BOOK)}, data="table")
    monkeypatch.setattr(tables, "read_columns", lambda *_: pytest.fail("read again"))
    ran(app.slider(key="patience").set_value(3))
    assert app.session_state.settings.patience == 3 and not app.error


def test_corrections_reach_the_exported_script(tmp_path, monkeypatch):
    corrections = {"sheet": "Sheet1", "header_row": 1, "text": ("survived",)}
    own = Table(tables.read_table(BOOK, **corrections), "class", None, corrections)
    run = run_experiment(Settings(data="table"), own)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.xlsx").write_bytes(BOOK)
    exec(exports.script(run, own, "t.xlsx"), names := {})
    assert names["data"].sample.inputs == ("x", "survived = 0", "survived = 1")
    assert names["run"].best_epoch == run.best_epoch
