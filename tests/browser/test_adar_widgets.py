from itertools import product

import numpy as np
import pytest
from playwright.sync_api import expect

from recsight.adar import adaptive_step, noise_schedule
from recsight_widgets import ForwardNoising, NegativePicker, ReverseChain


def button(widget, name):
    return widget.get_by_role("button", name=name, exact=True)


def slider(widget, name):
    return widget.get_by_role("slider", name=name, exact=True)


def test_every_control_works_in_jupyterlab(lab):
    notebook = lab.run(
        "from recsight_widgets import ForwardNoising, NegativePicker, ReverseChain",
        "p = NegativePicker(); p",
        "f = ForwardNoising(); f",
        "r = ReverseChain(); r",
    )

    def check(index, *moves):
        widget = notebook.widget(index)
        picture = "(root) => [...root.querySelectorAll('canvas')].at(-1).toDataURL()"
        with notebook.constant_height(widget):
            for move, expression, value in moves:
                before = widget.evaluate(picture)
                move(widget)
                notebook.expect(expression, value)
                assert notebook.settle(widget).evaluate(picture) != before, expression

    check(
        0,
        (lambda w: button(w, "DNS").click(), "p.sampler", "dns"),
        (lambda w: slider(w, "Candidates").press("ArrowRight"), "p.candidates", 64),
        (lambda w: button(w, "After 1 epoch").click(), "p.stage", "early"),
        (lambda w: w.get_by_role("combobox").select_option("5"), "p.user", 5),
    )
    check(
        1,
        (lambda w: slider(w, "Step t").press("ArrowRight"), "f.step", 11),
        (lambda w: notebook.drag(slider(w, "Positive score"), dy=400), "f.turning_step", 0),
        (lambda w: slider(w, "Rule's k").press("Home"), "f.k, f.rule_step", (0.0, 36)),
        (lambda w: slider(w, "Rule's ω").press("Home"), "f.rule_step", 25),
        (lambda w: button(w, "Reset μ+ and μ−").click(), "f.positive", None),
        (lambda w: slider(w, "Negative level").press("PageDown"), "f.level is None", False),
        (lambda w: button(w, "Linear (used in training)").click(), "f.turning_step", None),
        (lambda w: w.get_by_role("combobox").select_option("2"), "f.pair, f.level", (2, None)),
        (lambda w: button(w, "After 1 epoch").click(), "f.stage", "early"),
        (lambda w: notebook.drag(w.locator("canvas"), dx=600), "f.step", 50),
    )
    check(
        2,
        (lambda w: slider(w, "Step t").press("ArrowRight"), "r.step", 19),
        (lambda w: button(w, "Fixed").click(), "r.step", 10),
        (lambda w: button(w, "Mixed").click(), "r.step", 5),
        (lambda w: button(w, "Play").click(), "r.step", 0),
        (lambda w: slider(w, "Histogram's epoch").press("Home"), "r.epoch", 1),
        (lambda w: w.get_by_role("combobox").select_option("3"), "r.pair", 3),
        (lambda w: notebook.evaluate("setattr(r, 'step', 7)"), "r.step", 7),
    )


@pytest.mark.parametrize("name", ["steep", "linear"])
def test_the_browsers_formulas_are_pythons(browser, name):
    formulas, schedule = browser.module("../forward_noising/formulas.js"), noise_schedule(name)
    scores = [-100, -1, 0, 0.2, 0.8, 1.36, 100, *np.random.default_rng(0).uniform(-1, 6, 20)]
    cases = list(product(scores, scores, [(1, 1), (0, 2), (0.35, 0.2), (3, 0)]))
    found = formulas.evaluate(
        """(f, [signals, cases]) => cases.map(([a, b, [omega, k]]) => [
            f.turningStep(signals, a, b), f.adaptiveStep(a, 50, omega, k),
            f.addNoise(a, signals[17], b)])""",
        [schedule.signal.tolist(), cases],
    )
    wanted = [
        (schedule.turning_step(a, b), adaptive_step(a, 50, *rule), schedule.add_noise(a, 17, b))
        for a, b, rule in cases
    ]
    np.testing.assert_allclose(found, wanted, atol=1e-9)


def test_the_picker_shows_pythons_figures(browser):
    picker = NegativePicker("mixgcf", 128, user=5)
    widget = browser.open(picker).widget()
    figures = [f"{picker.gradient_weight:.3f}", f"{picker.held_out.sum()} of 1,000"]
    expect(widget.locator(".rs-stat > strong")).to_have_text(figures)
    widget.locator("canvas").last.hover(position={"x": 300, "y": 220})
    expect(widget.get_by_role("tooltip")).to_contain_text("Gradient weight")


@pytest.mark.parametrize(
    ("make", "states"),
    [
        (NegativePicker, [{"sampler": "mixgcf", "candidates": 128}, {"stage": "early", "user": 4}]),
        (ForwardNoising, [{"pair": 2, "k": 0.1}, {"level": -1}, {"level": 1, "positive": 0}]),
        (ReverseChain, [{"step": 0, "epoch": 1}, {"step": 10, "pair": 4}]),
    ],
)
def test_they_are_legible_in_both_themes_and_narrow(browser, make, states):
    tab = browser.open(make())
    for theme, width in [("light", 1300), ("dark", 900), ("light", 700), ("dark", 560)]:
        tab.set_theme(theme)
        tab.set_width(width)
        widget = tab.widget()
        with tab.constant_height(widget):
            for state in states:
                script = "(state) => Object.entries(state).forEach((each) => model.set(...each))"
                tab.page.evaluate(script, state)
                tab.settle(widget)
                assert (
                    tab.low_contrast(widget) + tab.clipped(widget) + tab.overlapping(widget) == []
                )


def test_a_curve_that_never_crosses_says_so(browser):
    widget = browser.open(ForwardNoising(level=-0.5)).widget()
    expect(widget.get_by_role("status")).to_contain_text("never crosses")
