import pytest
from playwright.sync_api import expect

from recsight import pretrained
from recsight.pretrained import frontiers
from recsight_widgets import ScheduleTuner
from widgets.samples import random_trees

TREES = random_trees(users=20)
KEEP_BUSY = """void jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({ code: "import time; time.sleep(600)" })"""


def grip(widget, step):
    return widget.get_by_role("slider", name=f"Width of step {step}")


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()


def state(tab, name):
    return tab.page.evaluate("(name) => model.get(name)", name)


def shows(widget, outcome):
    losses = [f"{lost:,}" if lost else "none" for lost in outcome.lost_at_step]
    expect(widget.locator(".st-loss")).to_have_text(losses, timeout=60_000)
    figures = [f"{outcome.budget:,}", f"{outcome.search_recall:.4f}"]
    expect(widget.locator(".rs-stat strong")).to_have_text(figures, timeout=60_000)


def test_every_control_works_in_jupyterlab_even_with_a_busy_kernel(lab):
    notebook = lab.run(
        "from recsight_widgets import ScheduleTuner\nw = ScheduleTuner()\nw",
        "ScheduleTuner(w.recording[:20], max_budget=40)",
        permissions=["clipboard-read"],
    )
    other_before = notebook.widget(1).inner_text()
    widget = notebook.widget(0)

    with notebook.constant_height(widget):
        for step in (1, 2, 3, 4):
            notebook.drag(grip(widget, step), dx=-50)
            notebook.expect(f"w.widths[{step - 1}] < 40", True)
        with notebook.changes(widget.get_by_role("img")):
            press(widget, "Front-151")
        press(widget, "+ Pin this schedule")
        widget.get_by_label("Lock budget").check()
        grip(widget, 1).press("PageDown")
        grip(widget, 1).press("ArrowLeft")
        notebook.expect("w.widths, w.pins", ((89, 37, 24, 10), ((100, 30, 20, 10),)))
        press(widget, "Copy as Python")
        copied = notebook.page.evaluate("navigator.clipboard.readText()")
        assert copied.startswith("widths = (89, 37, 24, 10)  # budget 151")

        notebook.page.evaluate(KEEP_BUSY)
        widget.get_by_label("Model").select_option("Sports RQ-VAE")
        press(widget, "Top 5")
        sports = pretrained.recording("sports", "rq-vae")
        shows(widget, sports.replay((89, 37, 24, 10), k=5))
        press(widget, "Best for this budget")
        best = tuple(frontiers.load("sports", "rq-vae")[5]["tuned"][151 - 4, :-1].tolist())
        expect(widget.locator("code")).to_contain_text(str(best), timeout=60_000)

    notebook.command("notebook:interrupt-kernel")
    notebook.expect("w.setting, w.k, w.widths", (("sports", "rq-vae"), 5, best))
    notebook.evaluate("setattr(w, 'widths', (7, 8, 9, 10))")
    shows(widget, sports.replay((7, 8, 9, 10), k=5))
    assert notebook.widget(1).inner_text() == other_before

    curve = widget.locator(".st-tuned")
    drawn = curve.get_attribute("points")
    notebook.set_theme("dark")
    notebook.widget(0)
    expect(curve).to_have_attribute("points", drawn)


def test_the_offline_page_holds_every_model_and_is_legible(browser):
    pins = [(100, 30, 20, 10), (30, 100, 20, 10), (256, 256, 256, 256)]
    tab = browser.open(ScheduleTuner(widths=(25, 15, 10, 8), pins=pins))
    widget = tab.widget()
    with tab.constant_height(widget):
        for index, setting in enumerate((*pretrained.SETTINGS, pretrained.EARLY)):
            widget.get_by_label("Model").select_option(index=index)
            shows(widget, pretrained.recording(*setting).replay((25, 15, 10, 8)))
            assert tab.overlapping(tab.settle(widget)) == []
    for theme, width in (("light", 1000), ("dark", 700), ("light", 520)):
        tab.set_theme(theme)
        tab.set_width(width)
        tab.settle(widget)
        assert tab.low_contrast(widget) + tab.clipped(widget) + tab.overlapping(widget) == []
    assert all(url.startswith(("file:", "blob:", "data:")) for url in tab.requests)


@pytest.mark.parametrize(("sizes", "k"), [((30,), 3), ((9, 9), 1), ((3,) * 6, 20)])
def test_a_recording_of_any_depth_and_k(browser, sizes, k):
    trees = random_trees(sizes, items=200, users=6)
    tab = browser.open(ScheduleTuner(trees, (2,) * len(sizes), k), width=700)
    widget = tab.widget()
    grip(widget, 1).press("Home")
    shows(widget, trees.replay((1, *(2,) * (len(sizes) - 1)), k))
    press(widget, "Best for this budget")
    assert tuple(state(tab, "widths")) == trees.tune(max(1, 2 * len(sizes) - 2), k)
    assert "NaN" not in tab.settle(widget).inner_html()
    assert tab.clipped(widget) + tab.overlapping(widget) == []


def test_pins_come_back_and_follow_k(browser):
    tab = browser.open(ScheduleTuner(TREES, (6, 7, 5), k=10))
    widget = tab.widget()
    for _ in range(2):
        widget.get_by_role("button", name="Pin this").press("Enter")
    assert state(tab, "pins") == [[6, 7, 5]]
    press(widget, "Beam-10")
    press(widget, "Top 5")
    pin = widget.locator(".st-pin").first
    expect(pin).to_contain_text(f"{TREES.replay((6, 7, 5), k=5).search_recall:.4f}")
    pin.get_by_text("6, 7, 5").click()
    assert state(tab, "widths") == [6, 7, 5]
    press(widget, "Top 10")
    assert state(tab, "widths") == [6, 7, 10]
    press(widget, "Unpin A")
    assert state(tab, "pins") == []


def test_a_locked_drag_holds_the_budget_and_the_chart_can_be_clicked(browser):
    tab = browser.open(ScheduleTuner(TREES, (12, 12, 10), locked=True))
    widget = tab.widget()
    tab.drag(grip(widget, 1), dx=40)
    first, second, last = state(tab, "widths")
    assert first > 12 and (first + second, last) == (24, 10)

    grip(widget, 2).hover()
    tab.page.mouse.down()
    tab.page.mouse.move(0, 0)
    shows(widget, TREES.replay((23, 1, 10)))  # before the button is let go
    tab.page.wait_for_function("model.get('widths')[1] === 1")
    tab.page.mouse.up()

    widget.locator(".st-mark").last.click(force=True)
    expect(widget.get_by_role("tooltip")).to_contain_text("Beam-10")
    assert state(tab, "widths") == [10, 10, 10]


def test_a_name_steps_aside_for_the_readers_dot(browser):
    widget = browser.open(ScheduleTuner(widths=(76, 50, 50, 50))).widget()
    marks = widget.locator(".st-now"), widget.locator(".st-name", has_text="Front-151")
    dot, name = (mark.evaluate("(mark) => mark.getBoundingClientRect().toJSON()") for mark in marks)
    assert name["left"] < dot["left"] < name["right"] and name["bottom"] <= dot["top"]


def test_the_chart_keeps_its_width_when_redrawn_out_of_sight(browser):
    tab = browser.open(ScheduleTuner())
    widget = tab.widget()
    curve = widget.locator(".st-tuned")
    drawn = curve.get_attribute("points")

    widget.evaluate("""async (root) => {
        const frame = () => new Promise(requestAnimationFrame);
        document.body.setAttribute("theme", "light");  // asks for a redraw in the next frame
        root.hidden = true;
        await null;
        await frame();
        root.hidden = false;  // before any observer has seen it go
    }""")
    tab.settle(widget)
    expect(curve).to_have_attribute("points", drawn)
