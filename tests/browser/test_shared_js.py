"""The JavaScript that widgets share, and the harness's own checks."""

import numpy as np
import pytest

from recsight.search import prefix_budget
from recsight_widgets import BeamExplorer
from widgets.samples import TOY, random_trees


@pytest.mark.parametrize("sizes", [(6,), (2, 3), (40, 30, 8), (4, 4, 4, 4, 4)])
def test_the_replay_agrees_with_pythons(browser, sizes):
    trees = random_trees(sizes, users=12)
    rng = np.random.default_rng(0)
    cases = [
        (rng.integers(1, most, len(sizes)).tolist(), int(rng.integers(1, 15)))
        for most in [3, 10, 40, 1000] * 10
    ]
    recording = {
        "counts": [level.tolist() for level in trees.counts],
        "parents": [level.tolist() for level in trees.parents],
    }
    results = browser.module("replay.js").evaluate(
        """({ Replay }, [recording, cases]) => {
            const replay = new Replay(recording);
            return cases.map(([widths, k]) => ({
                ...replay.outcome(widths, k),
                fell: [...replay.fates(7, widths).at(-1).subarray(0, k)],
                lost: replay.lost(7, widths, k),
            }));
        }""",
        [recording, [list(case) for case in cases]],
    )
    for (widths, k), result in zip(cases, results, strict=True):
        outcome = trees.replay(widths, k)
        assert result["lostAtStep"] == outcome.lost_at_step.tolist()
        assert result["searchRecall"] == pytest.approx(outcome.search_recall)
        assert result["budget"] == outcome.budget
        assert result["fell"] == [step for step in outcome.fell_at[7] if step >= 0]
        assert result["lost"] == np.sum(outcome.fell_at[7] > 0)
    assert len({result["searchRecall"] for result in results}) > 3


def test_the_lock_holds_the_budget_within_the_limits(browser):
    rng = np.random.default_rng(0)
    cases = [
        [rng.integers(1, 65, depth).tolist(), int(rng.integers(depth)), int(rng.integers(-5, 99))]
        for depth in rng.integers(1, 7, 500)
    ]
    results = browser.module("budget.js").evaluate(
        "({ holdBudget }, cases) => cases.map((each) => holdBudget(...each, 64))",
        [[[50, 50, 50, 10], 0, 60], *cases],
    )
    assert results.pop(0) == [60, 45, 45, 10]
    for (widths, step, wanted), result in zip(cases, results, strict=True):
        assert prefix_budget(result) == prefix_budget(widths)
        assert all(1 <= width <= 64 for width in result)
        assert min(wanted, widths[step]) <= result[step] <= max(wanted, widths[step])


def test_the_harness_sees_the_faults_that_it_looks_for(browser):
    tab = browser.open(BeamExplorer.from_probabilities(TOY))
    widget = tab.widget()
    with pytest.raises(AssertionError, match="height changed"), tab.constant_height(widget):
        widget.evaluate(
            """(root) => root.insertAdjacentHTML("beforeend", `
                <p style="color: #aaa">faint</p>
                <p style="width: 9px; overflow: hidden">cut</p>
                <p style="position: absolute; top: 0">over</p>`)"""
        )
        tab.screenshot()
    assert tab.low_contrast(widget) == ["faint (2.32)"]
    assert tab.clipped(widget) == ["cut"]
    assert tab.overlapping(widget)[0].endswith("/ over")
