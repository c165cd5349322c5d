import numpy as np
import pytest
from playwright.sync_api import expect

from recsight_widgets import BeamExplorer
from widgets.samples import MARKUP, TOY, random_trees

TREES = random_trees()


def line(widget, step):
    return widget.get_by_role("slider", name=f"Width of step {step}")


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()


def state(tab, name):
    return tab.page.evaluate("(name) => model.get(name)", name)


def fates(widget):
    return widget.locator(".be-item small").all_inner_texts()


def test_every_control_works_in_jupyterlab(lab):
    notebook = lab.run(
        "from recsight_widgets import BeamExplorer\nw = BeamExplorer()\nw",
        f"toy = BeamExplorer.from_probabilities({TOY}, (2, 2, 3))\ntoy",
    )
    toy_before = notebook.widget(1).inner_text()
    widget = notebook.widget(0)
    canvas = widget.locator("canvas")

    with notebook.constant_height(widget):
        for step in (1, 2, 3, 4):
            with notebook.changes(canvas):
                notebook.drag(line(widget, step), dy=-60)
            notebook.expect(f"w.widths[{step - 1}] < 30", True)
        with notebook.changes(canvas):
            press(widget, "Front-151")
        notebook.expect("w.widths", (100, 30, 20, 10))
        widget.get_by_label("Lock budget").check()
        line(widget, 1).press("PageUp")
        line(widget, 1).press("ArrowUp")
        notebook.expect("w.widths, w.locked", ((89, 37, 24, 10), True))

        press(widget, "Beam-50")
        with notebook.changes(canvas):
            widget.get_by_label("User").select_option("1")
        notebook.expect("w.user", 1)
        press(widget, "Show one that loses")
        notebook.expect("w.user != 1 and w.outcome.search_recall < 1", True)
        with notebook.changes(canvas):
            press(widget, "Back")
        notebook.expect("w.step", 3)
        press(widget, "Step")
        notebook.expect("w.step", 4)
        press(widget, "Play")
        expect(widget.get_by_role("status")).to_contain_text("Step 1", timeout=20_000)
        press(widget, "Pause")

    notebook.evaluate("setattr(w, 'widths', (7, 8, 9, 10))")
    expect(line(widget, 2)).to_have_attribute("aria-valuenow", "8")
    assert notebook.widget(1).inner_text() == toy_before
    notebook.set_theme("dark")
    expect(widget).to_have_css("color-scheme", "dark")
    notebook.set_width(700)
    assert notebook.low_contrast(notebook.widget(0)) + notebook.clipped(widget) == []

    # A busy kernel doesn't hold up the picture.
    notebook.page.evaluate(
        """void jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({ code: "import time; time.sleep(600)" })"""
    )
    with notebook.changes(canvas):
        press(widget, "Beam-100")


def test_dragging_past_a_lost_item_brings_it_back(browser):
    tab = browser.open(BeamExplorer.from_probabilities(TOY, (2, 3, 3)))
    widget = tab.widget()
    assert fates(widget) == ["✕ step 1, rank 3", "✓ found", "✓ found"]
    tab.drag(line(widget, 2), dy=80)
    assert fates(tab.settle(widget))[0] == "✕ step 1, rank 3"
    tab.drag(line(widget, 1), dy=38)
    assert state(tab, "widths") == [3, 5, 3]
    assert fates(tab.settle(widget)) == ["✓ found"] * 3
    assert len(tab.requests) == 2 and all(
        url.startswith(("file:", "blob:")) for url in tab.requests
    )


def test_what_it_shows_is_what_python_computes(browser):
    tab = browser.open(BeamExplorer(TREES), reduced_motion="reduce")
    rng = np.random.default_rng(0)
    for user in range(len(TREES)):
        widths = rng.integers(2, 20, 3).tolist()
        tab.page.evaluate(
            "([w, u]) => { model.set('widths', w); model.set('user', u) }", [widths, user]
        )
        outcome = TREES.replay(widths)
        assert fates(tab.widget()) == [
            f"✕ step {step}, rank {rank}" if step else "✓ found"
            for step, rank in zip(outcome.fell_at[user], outcome.fell_rank[user], strict=True)
        ]
        assert tab.widget().locator(".rs-stat strong").all_inner_texts() == [
            str(outcome.budget),
            f"{outcome.user_recall[user]:.2f}",
            f"{outcome.search_recall:.3f}",
        ]


def test_a_locked_drag_there_and_back_changes_nothing(browser):
    tab = browser.open(BeamExplorer(random_trees((9, 9, 9, 9)), (20, 31, 7, 10), locked=True))
    handle = line(tab.widget(), 1)
    handle.hover()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.page.mouse.down()
    tab.page.mouse.move(x, y + 300, steps=5)
    assert state(tab, "widths") == [56, 1, 1, 10]
    tab.page.mouse.move(x, y, steps=5)
    assert state(tab, "widths") == [20, 31, 7, 10]


def test_pointer_and_keyboard_tell_what_lives_under_a_prefix(browser):
    items = {(MARKUP, "a"): 0.5, (MARKUP, "b"): 0.1, ("soap", "c"): 0.4}
    explorer = BeamExplorer.from_probabilities(items, (1, 1))
    tab = browser.open(explorer)
    widget = tab.widget()
    tooltip = widget.get_by_role("tooltip")
    heading = widget.get_by_text("Step 1", exact=True).bounding_box()
    tab.page.mouse.move(heading["x"] + 20, heading["y"] + 58)
    for text in (MARKUP, "Rank 1 of 2, kept", "probability 0.60", "2 items under it"):
        expect(tooltip).to_contain_text(text)
    assert widget.locator("img").count() == 0
    widget.locator("canvas").press("ArrowDown")
    widget.locator("canvas").press("ArrowDown")
    expect(tooltip).to_contain_text("Rank 2 of 2, pruned")
    widget.locator(".be-item").nth(1).focus()
    expect(tooltip).to_contain_text("Step 2: Never scored")


def test_a_step_shows_its_candidates_and_then_cuts_them(browser):
    tab = browser.open(BeamExplorer.from_probabilities(TOY, (2, 2, 3), step=0))
    widget = tab.widget()
    assert fates(widget) == ["still in the beam"] * 3
    press(widget, "Step")
    assert "Step 1 keeps 2 of 3 candidates" in tab.settle(widget).inner_text()
    assert fates(widget) == ["✕ step 1, rank 3", "still in the beam", "still in the beam"]


def test_a_removed_view_stops_playing(browser):
    tab = browser.open(BeamExplorer.from_probabilities(TOY))
    tab.page.clock.install()
    press(tab.widget(), "Play")
    tab.page.clock.run_for(2000)
    step = tab.page.evaluate("removeView(), model.get('step')")
    tab.page.clock.run_for(10_000)
    assert 1 <= step == state(tab, "step") < 3


@pytest.mark.parametrize(("motion", "cascades"), [("no-preference", True), ("reduce", False)])
def test_a_cut_is_animated_unless_motion_is_reduced(browser, motion, cascades):
    tab = browser.open(BeamExplorer(TREES), reduced_motion=motion)
    moving = tab.widget().evaluate(
        """async (root) => {
            model.set("widths", [3, 50, 50]);
            await new Promise(requestAnimationFrame);
            return !root.hasAttribute("data-settled");
        }"""
    )
    assert moving == cascades


@pytest.mark.parametrize(
    "make",
    [
        BeamExplorer,
        lambda: BeamExplorer(widths=(3, 256, 256, 256), k=20),
        lambda: BeamExplorer.from_probabilities(TOY, (2, 2, 3)),
        lambda: BeamExplorer(random_trees((3,) * 8), (4,) * 8),
        lambda: BeamExplorer(random_trees((30,))),
    ],
    ids=["beauty", "wide", "toy", "deep", "flat"],
)
def test_it_is_legible_in_both_themes_narrow_and_zoomed(browser, make):
    tab = browser.open(make(), device_scale_factor=1.5, reduced_motion="reduce")
    for theme, width in [("light", 1300), ("dark", 700), ("light", 560)]:
        tab.set_theme(theme)
        tab.set_width(width)
        widget = tab.widget()
        assert tab.low_contrast(widget) + tab.clipped(widget) + tab.overlapping(widget) == []
