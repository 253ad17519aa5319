"""The player in a real browser, against numbers computed here."""

import html
import re
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from es_lab.data.points import MOST_POINTS, read_points
from es_lab.data.words import opening_prompt, phrase_inputs
from es_lab.experiment import run_experiment, with_patience
from es_lab.figures.style import CLASS_COLOURS
from es_lab.playground.plane import plane_for
from es_lab.playground.predictions import confusion
from es_lab.playground.verdict import verdict
from es_lab.scenarios import SCENARIOS
from es_lab.settings import Settings
from es_lab.sharing import links
from es_lab.sharing.offline_player import offline_chart, offline_player
from tests.browser import (
    LAPTOP,
    PHONE,
    PROJECTOR,
    download,
    metric,
    nudge,
    overflow,
    settled,
    slider,
)
from tests.test_timeline import probabilities

RUN = run_experiment(Settings())
RGB = np.array([list(bytes.fromhex(colour[1:])) for colour in CLASS_COLOURS])


def field(page, name):
    return page.locator(f'[data-field="{name}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def layout(page, index):
    return page.locator(".es-plot").nth(index).evaluate("plot => plot.layout")


def x_of(page, epoch):
    box, (low, high) = page.locator(".es-overlay").bounding_box(), layout(page, 0)["xaxis"]["range"]
    share = (np.log1p(epoch / 10) - low) / (high - low)
    return box["x"] + box["width"] * share, box["y"] + box["height"] / 2


def seek(page, epoch):
    page.get_by_role("slider", name="Epoch", exact=True).fill(str(epoch))
    expect(page.locator('.es-panel[aria-busy="true"]')).to_have_count(0)


def titles(page):
    return page.locator(".es-panel .es-title")


def link(settings):
    return f"?{urlencode(links.to_query(settings))}"


def linked(page):
    return links.from_query(dict(parse_qsl(urlsplit(page.url).query)))[0]


def drag_handle(page, best, start, end):
    box = page.locator(".es-handle").bounding_box()
    height = box["y"] + box["height"] / 2
    drag(page, *((x_of(page, best + patience)[0], height) for patience in (start, end)))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)


def pixels_in(data_url):
    return np.array(Image.open(urlopen(data_url))).reshape(-1, 4).astype(int)


def assert_regions(page, panel, epoch, run=RUN, misdrawn=0):
    """Away from the borders, every pixel has the colour of the class that Python predicts."""
    pixels = pixels_in(page.locator("canvas").nth(panel).evaluate("c => c.toDataURL()"))
    side = round(len(pixels) ** 0.5)
    (left, right), (bottom, top) = (layout(page, 1 + panel)[f"{a}axis"]["range"] for a in "xy")
    centres = (np.arange(side) + 0.5) / side
    grid = np.meshgrid(left + centres * (right - left), top - centres * (top - bottom))
    inputs = plane_for(run.data).inputs_at(np.stack(grid, axis=-1).reshape(-1, 2))
    shares = probabilities(run, epoch, run.data.to_features(inputs))
    second, first = np.sort(shares)[:, -2:].T
    clear = (first - second > 0.1) & (pixels[:, 3] < 200)
    drawn = np.abs(pixels[:, None, :3] - RGB[: shares.shape[1]]).sum(axis=2).argmin(axis=1)
    assert clear.mean() > 0.5 and (drawn != shares.argmax(axis=1))[clear].mean() <= misdrawn
    assert np.corrcoef(pixels[clear, 3], first[clear])[0, 1] > 0.99


def test_numbers_and_regions_match_python_with_no_rerun(visit):
    page, curves = visit(), RUN.trajectory
    page.evaluate("() => { WebSocket.prototype.send = () => { throw Error('a rerun') } }")
    assert_regions(page, 0, RUN.best_epoch)
    for epoch, event in [
        (3, "new best: weights saved"),
        (RUN.best_epoch + 3, "miss 3 of 30"),
        (RUN.stop_epoch, "miss 30 of 30: stop"),
        (333, f"stopped at {RUN.stop_epoch}: this is what would follow"),
        (500, f"stopped at {RUN.stop_epoch}: this is what would follow"),
    ]:
        seek(page, epoch)
        best = min(epoch, RUN.best_epoch)
        expect(field(page, "event")).to_have_text(event)
        expect(field(page, "train")).to_have_text(f"training loss {curves.train_loss[epoch]:.3f}")
        expect(field(page, "val")).to_have_text(f"validation loss {curves.val_loss[epoch]:.3f}")
        expect(field(page, "best")).to_have_text(
            f"best {curves.val_loss[best]:.3f} at epoch {best}"
        )
        expect(titles(page).last).to_have_text(re.compile(rf"Epoch {epoch}$|\({epoch}\)$"))
        assert_regions(page, 1, epoch)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"hidden_layers": 2, "features": "raw", "optimizer": "adam", "lr": 0.01},
        {"hidden_layers": 3, "width": 8, "activation": "tanh", "classes": 4},
        {"hidden_layers": 1, "data": "wine", "features": "polynomial", "lr": 0.05},
    ],
)
def test_the_forward_pass_gives_the_true_probabilities_and_regions(visit, changes):
    run = run_experiment(Settings(max_epochs=40, **changes))
    page = visit(link(run.settings))
    seek(page, 17)
    assert_regions(page, 1, 17, run, misdrawn=0.002)  # ReLU has corners between the grid's nodes
    box = page.locator("canvas").last.bounding_box()
    a, b = (np.linspace(*layout(page, 2)[f"{axis}axis"]["range"], 46) for axis in "xy")
    for column, row in (30, 25), (20, 22):
        page.mouse.move(
            box["x"] + box["width"] * column / 45, box["y"] + box["height"] * (1 - row / 45)
        )
        inputs = plane_for(run.data).inputs_at(np.array([[a[column], b[row]]]))
        (shares,) = probabilities(run, 17, run.data.to_features(inputs))
        for label, share in zip(run.data.classes, shares, strict=True):
            expect(page.locator(".es-tip").last).to_contain_text(f"class {label}: {share:.1%}")


def test_a_large_network_is_rough_while_it_moves_and_exact_at_rest(visit):
    run = run_experiment(Settings(hidden_layers=2, width=64, features="raw", lr=0.1, max_epochs=9))
    page = visit(link(run.settings))
    seek(page, 3)
    moving = page.evaluate("""() => {
        const input = document.querySelector('.es-transport input');
        for (input.value of [4, 5]) input.dispatchEvent(new Event('input'));
        return [...document.querySelectorAll('canvas')].at(-1).toDataURL();
    }""")
    changed = "moving => [...document.querySelectorAll('canvas')].at(-1).toDataURL() !== moving"
    page.wait_for_function(changed, arg=moving)
    assert_regions(page, 1, 5, run)
    exact = pixels_in(page.locator("canvas").last.evaluate("c => c.toDataURL()"))
    assert (np.abs(pixels_in(moving) - exact).max(axis=1) < 20).mean() > 0.95


def test_an_overflowed_network_says_so(visit):
    page = visit("?hidden_layers=3&features=raw&lr=1000&weight_decay=1&max_epochs=150")
    expect(page.get_by_text("The weights have overflowed.").last).to_be_visible()
    expect(field(page, "val")).to_have_text("validation loss ∞")


def test_a_rule_that_watches_accuracy_opens_on_accuracy(visit):
    run = run_experiment(Settings(monitor="accuracy", max_epochs=80))
    page, seen = visit(link(run.settings)), run.trajectory.val_accuracy[: run.stop_epoch]
    assert layout(page, 0)["yaxis"]["title"]["text"] == "Accuracy"
    expect(field(page, "best")).to_have_text(
        f"best {seen[1:].max():.1%} at epoch {seen[1:].argmax() + 1}"
    )


def test_playing_hides_all_that_has_not_been_reached(visit):
    page = visit()
    sentence, labels = page.get_by_text("Stopped in time"), page.locator(".es-overlay span:visible")
    numbers = page.locator('[data-testid="stMetricValue"]:visible')
    press(page, "Play")
    for epoch, marks, count in [
        (9, ["best 9"], 0),
        (RUN.stop_epoch - 1, [f"best {RUN.best_epoch}"], 0),
        (RUN.stop_epoch, [f"best {RUN.best_epoch}", f"stop {RUN.stop_epoch}"], 3),
    ]:
        seek(page, epoch)
        expect(labels).to_have_text(marks)
        expect(numbers).to_have_count(count)
        expect(sentence).to_be_hidden()
        curtain = page.locator(".es-curtain").bounding_box()
        assert curtain["x"] == pytest.approx(x_of(page, epoch)[0], abs=1)
        assert curtain["x"] + curtain["width"] >= x_of(page, 500)[0]
        assert_regions(page, 0, min(epoch, RUN.best_epoch))
    press(page, "Show all")
    expect(numbers).to_have_count(5)
    expect(sentence).to_be_visible()
    expect(page.locator(".es-curtain")).to_be_hidden()


def test_the_loss_axis_gives_nothing_away_while_playing(visit):
    run = run_experiment(SCENARIOS["network"].settings)
    page, val = visit("?scenario=network"), run.trajectory.val_loss
    whole = layout(page, 0)["yaxis"]["range"]
    press(page, "Play")
    for epoch in 5, 290:
        seek(page, epoch)
        highest, (bottom, top) = val[: epoch + 1].max(), layout(page, 0)["yaxis"]["range"]
        assert bottom == 0 and highest <= top < 1.5 * highest
    press(page, "Show all")
    assert layout(page, 0)["yaxis"]["range"] == whole


def test_the_digits_follow_the_cursor(visit):
    run = run_experiment(Settings(data="digits", hidden_layers=1, lr=0.1, max_epochs=20))
    page, (x, y) = visit(link(run.settings)), run.data.test
    for epoch in 2, 20:
        seek(page, epoch)
        answers = probabilities(run, epoch, x[:30]).argmax(axis=1)
        written = [str(a) if a == true else f"✗{a}" for a, true in zip(answers, y, strict=False)]
        expect(page.locator(".es-digits").last.locator("span")).to_have_text(written)
        expect(titles(page).last).to_contain_text(f"{sum(answers != y[:30])} wrong")


def test_the_next_words_follow_the_cursor_and_the_phrase(visit):
    run = run_experiment(Settings(data="words", lr=2, max_epochs=30))
    page, classes = visit(link(run.settings)), run.data.classes
    for phrase, epoch in (opening_prompt(run.data.sample, 2), 7), ("a small", 30):
        page.get_by_role("textbox", name="Type the start").fill(phrase)
        page.keyboard.press("Enter")
        expect(page.locator(".es-legend")).to_contain_text(phrase)
        seek(page, epoch)
        features = run.data.to_features(phrase_inputs(phrase, classes, 2))
        (shares,) = probabilities(run, epoch, features)
        rows = [f"{classes[word]}{shares[word]:.1%}" for word in np.argsort(-shares)[:3]]
        expect(page.locator(".es-words").last.locator("div")).to_contain_text(rows)


def test_points_are_added_only_in_their_mode_and_can_be_undone(visit):
    page = visit("?max_epochs=40")
    box = page.locator("canvas").last.bounding_box()
    spot = box["x"] + 0.75 * box["width"], box["y"] + 0.5 * box["height"]
    (left, right), (bottom, top) = (layout(page, 2)[f"{a}axis"]["range"] for a in "xy")
    page.mouse.click(*spot)
    press(page, "Add a point")
    press(page, "Class 2")
    page.mouse.click(*spot)
    page.mouse.click(spot[0] - 40, spot[1])  # before Python has answered
    page.wait_for_url(re.compile("points=.*(,|%2C)"))
    first, _ = read_points(linked(settled(page)).points)
    assert first == pytest.approx((left + 0.75 * (right - left), (bottom + top) / 2, 2), abs=0.1)
    assert_regions(page, 1, 40, run_experiment(linked(page)))
    press(page, "Undo")
    page.wait_for_url(re.compile("points=[^,%]*$"))
    assert read_points(linked(page).points) == [first]
    press(page, "Undo")
    page.wait_for_url(lambda url: "points" not in url)


def test_no_point_is_added_past_the_limit(visit):
    page = visit(f"?max_epochs=10&points={','.join(['1_1_0'] * MOST_POINTS)}")
    press(page, "Add a point")
    page.locator(".es-catcher").last.click()
    expect(page.locator(".es-adder")).to_contain_text("That is the limit: 50 of 50.")


def test_buttons_keys_and_a_click_on_the_curve(visit):
    page = visit()
    epoch = field(page, "epoch")
    for name, expected in [
        ("Jump to the best epoch", RUN.best_epoch),
        ("One epoch forward", RUN.best_epoch + 1),
        ("Jump to the stop", RUN.stop_epoch),
        ("One epoch back", RUN.stop_epoch - 1),
    ]:
        press(page, name)
        expect(epoch).to_have_text(f"Epoch {expected}")
    for key, expected in [
        ("b", RUN.best_epoch),
        ("ArrowLeft", RUN.best_epoch - 1),
        ("S", RUN.stop_epoch),
        ("B", RUN.best_epoch),
    ]:
        page.keyboard.press(key)
        expect(epoch).to_have_text(f"Epoch {expected}")
    page.mouse.click(*x_of(page, 300))
    expect(epoch).to_have_text(re.compile("Epoch (29[6-9]|30[0-4])"))
    press(page, "Play")
    expect(epoch).to_have_text("Epoch 500")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_reduced_motion_plays_in_a_few_still_pictures(visit):
    page = visit("?max_epochs=20", reduced_motion="reduce")
    page.evaluate("""() => {
        const player = document.querySelector('.es-player');
        window.seen = new Set();
        const note = () => seen.add(player.dataset.epoch);
        new MutationObserver(note).observe(player, {attributes: true});
    }""")
    press(page, "Play")
    page.wait_for_function("seen.has('20')")
    assert page.evaluate("seen.size") <= 4


def test_dragging_the_window_moves_the_stop_live_and_then_the_slider(visit):
    page = visit("?max_epochs=100")
    drag_handle(page, RUN.best_epoch, 30, 50)
    stop = with_patience(RUN, 50).stop_epoch
    expect(page.locator(".es-curve")).to_contain_text(f"stop {stop}")
    assert "patience=30" in page.url
    expect(metric(page, 1)).to_be_hidden()
    page.mouse.up()
    page.wait_for_url("**patience=50**")
    expect(slider(page, "Patience")).to_have_value("50")
    expect(metric(page, 1)).to_have_text(str(stop))
    expect(metric(page, 1)).to_be_visible()
    for _ in range(10):
        page.locator(".es-handle").press("ArrowLeft")
    page.wait_for_url("**patience=40**")


def test_a_drag_that_python_never_hears_of_goes_back(visit):
    page = visit("?max_epochs=100")
    page.evaluate("() => { WebSocket.prototype.send = () => {} }")
    drag_handle(page, RUN.best_epoch, 30, 3)
    expect(page.locator(".es-curve")).to_contain_text(f"stop {RUN.best_epoch + 3}")
    page.mouse.up()
    expect(metric(page, 1)).to_be_visible()
    expect(metric(page, 1)).to_have_text(str(RUN.stop_epoch))
    expect(page.locator(".es-curve")).to_contain_text(f"stop {RUN.stop_epoch}")


def test_a_panel_names_its_own_epoch_if_the_frames_cannot_be_fetched(visit):
    page = visit()
    page.route("**/media/**", lambda route: route.abort())
    nudge(page, "Max epochs")
    expect(titles(page).last).to_have_text("Last epoch (510)")
    seek(page, 200)
    expect(titles(page).last).to_have_text(f"Epoch 200, drawn at {RUN.stop_epoch}")


def test_the_end_stays_the_end_and_an_empty_zoom_is_dropped(visit):
    page = visit("?max_epochs=60")
    seek(page, 57)
    press(page, "Play")
    expect(titles(page).last).to_have_text("Last epoch (60)")
    nudge(page, "Max epochs")
    expect(titles(page).last).to_have_text("Last epoch (70)")
    drag(page, x_of(page, 61), x_of(page, 69))
    page.mouse.up()
    expect(page.get_by_role("button", name="Zoom out")).to_be_visible()
    nudge(page, "Max epochs", "ArrowLeft")
    expect(titles(page).last).to_have_text("Last epoch (60)")
    assert layout(page, 0)["xaxis"]["range"] == pytest.approx([0, np.log1p(6)])


def test_zoom_epoch_and_a_pinned_run_survive_a_slider(visit):
    page = visit()
    page.get_by_text("View", exact=True).click()
    press(page, "Pin this run")
    page.get_by_label("Log scale").check()
    drag(page, x_of(page, 5), x_of(page, 200))
    page.mouse.up()
    box = page.locator("canvas").first.bounding_box()
    drag(page, (box["x"] + 50, box["y"] + 50), (box["x"] + 190, box["y"] + 190))
    page.mouse.up()
    seek(page, 9)
    page.locator(".es-player").evaluate("player => player.marked = true")
    zoom = [layout(page, index)["xaxis"]["range"] for index in range(3)]
    assert zoom[0][1] < np.log1p(21) and zoom[1] == zoom[2]

    nudge(page, "Learning rate (lr)")
    expect(page.locator(".es-player")).to_have_attribute("data-run", "lr 1, seed 5")
    nudge(page, "Max epochs")
    expect(page.get_by_role("slider", name="Epoch", exact=True)).to_have_attribute("max", "510")
    assert [layout(page, index)["xaxis"]["range"] for index in range(3)] == zoom
    assert page.locator(".es-player").evaluate("player => player.marked")
    assert layout(page, 0)["yaxis"]["type"] == "log"
    expect(field(page, "epoch")).to_have_text("Epoch 9")
    expect(page.locator('.es-panel[aria-busy="true"]')).to_have_count(0)
    assert_regions(page, 1, 9, run_experiment(Settings(lr=1)))
    pinned = page.locator(".es-plot").first.evaluate("plot => [...plot.data[0].y]")
    np.testing.assert_allclose(pinned, RUN.trajectory.val_loss)
    expect(page.locator(".es-key")).to_contain_text("Pinned: lr 0.5, max_epochs 500")
    page.mouse.dblclick(*x_of(page, 100))
    expect(page.get_by_role("button", name="Zoom out")).to_be_hidden()
    expect(field(page, "epoch")).to_have_text("Epoch 9")


def test_the_other_curves_and_an_even_axis(visit):
    page = visit()
    assert x_of(page, RUN.stop_epoch)[0] - x_of(page, RUN.best_epoch)[0] > 50
    page.get_by_text("View", exact=True).click()
    page.get_by_label("Evenly spaced epochs").check()
    for title, name in ("Accuracy", "val_accuracy"), ("Weight norm", "weight_norm"):
        page.locator(".es-menu select").select_option(label=title)
        x, y = page.locator(".es-plot").first.evaluate(
            "p => ['x', 'y'].map(a => [...p.data.at(-1)[a]])"
        )
        assert x == list(range(501))
        np.testing.assert_allclose(y, getattr(RUN.trajectory, name))


def test_a_phone_has_the_sliders_and_the_curves_in_view_and_takes_taps(visit):
    page = visit(size=PHONE, has_touch=True, is_mobile=True)
    curve = page.locator(".es-curve").bounding_box()
    assert 0 < slider(page, "Learning rate (lr)").bounding_box()["y"] < curve["y"]
    assert curve["y"] + curve["height"] < PHONE[1] and overflow(page)[0] == 0
    page.get_by_role("button", name="Jump to the best epoch").tap()
    expect(field(page, "epoch")).to_have_text(f"Epoch {RUN.best_epoch}")
    page.touchscreen.tap(*x_of(page, 250))
    expect(field(page, "epoch")).to_have_text(re.compile(r"Epoch 2[45]\d"))


def test_a_tablet_and_the_full_screen_give_the_panels_room(visit):
    page = visit("?lr=2&patience=7&max_epochs=40", size=(820, 1000))
    assert min(canvas.bounding_box()["width"] for canvas in page.locator("canvas").all()) > 180
    press(page, "Full screen")
    expect(page.get_by_text("Learning rate 2 · Patience 7 · Max epochs 40")).to_be_visible()


def test_new_data_and_a_return_from_another_page_redraw_the_regions(visit):
    page = visit()
    page.get_by_text("More about the data", exact=True).click()
    nudge(page, "Overlap")
    page.wait_for_url("**overlap=0.65**")
    run = run_experiment(Settings(overlap=0.65))
    assert_regions(settled(page), 1, 500, run)
    for name, title in ("How it works", "How it works"), ("Playground", "Early Stopping Lab"):
        page.get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_have_text(title)
    assert_regions(settled(page), 1, 500, run)


@pytest.mark.parametrize("size", [LAPTOP, PROJECTOR])
def test_the_first_screen_needs_no_scrolling(visit, size):
    assert overflow(visit(size=size)) == [0, 0]


def test_charts_and_files_are_saved(visit):
    page = visit()
    page.get_by_role("button", name="Export").click()
    svg = download(page, "Save Regions at the best epoch as SVG").path().read_text()
    assert re.match("<svg.*data:image/png", svg)
    assert f"Best epoch ({RUN.best_epoch})" in svg and svg.count('class="legendtext"') == 3
    assert download(page, "Save Curves as PNG").path().read_bytes().startswith(b"\x89PNG")
    assert len(download(page, "History").path().read_text().splitlines()) == 501


def test_the_offline_player_fits_its_frame_and_its_sentence_follows_the_handle(visit, tmp_path):
    run = run_experiment(SCENARIOS["noisy"].settings)
    views = offline_player(run), offline_chart(confusion(run, "best", run.best_w))
    frames = [f'<iframe width="900" srcdoc="{html.escape(view)}"></iframe>' for view in views]
    (tmp_path / "both.html").write_text("<meta charset=utf-8>" + "".join(frames), "utf-8")
    page = visit("both.html", base=tmp_path.as_uri(), offline=True)
    player, chart = (page.locator("iframe").nth(index).content_frame for index in range(2))
    player.locator(".es-player[data-run]").wait_for()
    expect(player.locator(".es-sentence")).to_contain_text(verdict(run).sentence)
    player.locator(".es-handle").press("End")
    expect(player.locator(".es-sentence")).to_contain_text(
        verdict(with_patience(run, 100)).sentence
    )
    seek(player, 77)
    expect(titles(player).last).to_have_text("Epoch 77")
    chart.locator(".heatmaplayer image").wait_for()
    for frame in page.frames[1:]:
        frame.wait_for_function("document.documentElement.scrollHeight <= innerHeight")


def test_the_server_spends_no_time_compressing_frames(visit):
    page = visit()
    with page.expect_response("**/media/**") as fetched:
        page.get_by_role("button", name="Increment").click()  # the seed, and so a new scene
    assert fetched.value.ok and "content-encoding" not in fetched.value.headers
    assert len(fetched.value.body()) % (501 * 3 * 4) == 0  # epochs, classes, bytes
