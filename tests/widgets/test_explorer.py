from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from recsight_widgets import BeamExplorer
from widgets.samples import TOY, random_trees

TREES = random_trees()


def test_a_toy_tree_scores_each_prefix_by_the_items_under_it():
    trees = BeamExplorer.from_probabilities(TOY).trees
    assert np.exp(trees.scores[0]) == pytest.approx([0.40, 0.33, 0.27])
    assert np.exp(trees.scores[2]) == pytest.approx(sorted(TOY.values(), reverse=True))


def test_the_headline_follows_the_widths():
    explorer = BeamExplorer.from_probabilities(TOY, (2, 2, 3))
    assert repr(explorer) == (
        "BeamExplorer(widths (2, 2, 3), budget 5: finds 2 of the exact top 3; "
        "step 1 loses 1, and needs width 3)"
    )
    before = explorer.to_png()
    explorer.widths = np.array([3, 3, 3])
    assert repr(explorer) == "BeamExplorer(widths (3, 3, 3), budget 7: finds 3 of the exact top 3)"
    assert explorer.to_png() != before


def test_it_opens_on_a_real_user_whom_beam_50_fails():
    explorer = BeamExplorer()
    assert (explorer.widths, explorer.k) == ((50, 50, 50, 50), 10)
    assert 0 < explorer.outcome.search_recall < 1


@pytest.mark.parametrize("sizes", [(1,), (30,), (4, 4), (3,) * 8, (2000, 3)])
def test_any_depth_and_size_has_a_picture(sizes):
    explorer = BeamExplorer(random_trees(sizes, users=1), widths=(2,) * len(sizes))
    assert explorer.to_png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"widths": (5, 5)}, "need 3 widths"),
        ({"widths": (5, 0, 5)}, "at least 1"),
        ({"k": 21}, "at most 20"),
        ({"user": 5}, "from 0 to 4"),
        ({"step": 4}, "from 0 to 3"),
    ],
)
def test_bad_settings_are_refused_at_the_start_and_later(settings, message):
    with pytest.raises(ValueError, match=message):
        BeamExplorer(TREES, **settings)
    explorer = BeamExplorer(TREES)
    before = repr(explorer)
    with pytest.raises(ValueError, match=message):
        setattr(explorer, *settings.popitem())
    assert repr(explorer) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"trees": replace(TREES, tokens=None, scores=None, items=None)}, "score_trees"),
        ({"trees": TREES[:0]}, "at least one user"),
        ({"item_names": ["one"]}, "item_names needs"),
        ({"item_names": {"B000": "soap"}}, "row numbers"),
        ({"token_labels": ["one"]}, "step 1 needs 40 names"),
        ({"token_labels": [["a"], ["b"]]}, "all 3 steps"),
    ],
)
def test_bad_data_is_refused_with_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        BeamExplorer(**{"trees": TREES, **arguments})


@pytest.mark.parametrize(
    "items", [{}, {"a/b": 0.5, "c": 0.5}, {"a": 0.7, "b": 0.7}, {"a": -0.1}, {"a": np.nan}]
)
def test_impossible_toy_trees_are_refused(items):
    with pytest.raises(ValueError, match=r"number of tokens|probabilities"):
        BeamExplorer.from_probabilities(items)


@pytest.mark.parametrize("names", [pd.Series(["nan", None, "c"]), {0: "nan", 2: "c"}])
def test_names_may_have_gaps(names):
    explorer = BeamExplorer.from_probabilities({"a": 0.5, "b": 0.3, "c": 0.2}, item_names=names)
    assert explorer.get_state()["_item_names"] == ["nan", "", "c"]
