import subprocess
import sys

import numpy as np
import pytest

from recsight import pretrained
from recsight.pretrained import frontiers
from recsight.search import Recording
from recsight_widgets import ScheduleTuner
from recsight_widgets.schedule_tuner import curves, models
from widgets.samples import random_trees

SHIPPED = (*pretrained.SETTINGS, pretrained.EARLY)
TREES = random_trees(sizes=(12, 8, 4), items=150, users=30)
OTHERS = random_trees(sizes=(12, 8, 4), items=150, users=4, seed=1)


@pytest.fixture(scope="module")
def own():
    return ScheduleTuner(TREES, (4, 6, 10))


def test_curves_are_chosen_on_one_recording_and_scored_on_the_other():
    tables = curves.measure_curves(TREES, OTHERS, k=5, max_budget=40)
    assert np.array_equal(tables["tuned"][:, :-1], OTHERS.frontier(40, k=5).widths)
    assert not np.array_equal(tables["tuned"][:, :-1], TREES.frontier(40, k=5).widths)
    assert tables["uniform"][[0, -1], :-1].tolist() == [[1, 1, 5], [19, 19, 19]]
    for *widths, lost in np.concatenate(list(tables.values())):
        assert lost == TREES.replay(widths, k=5).lost_at_step.sum()


def test_a_long_curve_is_thinned_but_keeps_its_ends():
    tuned = curves.measure_curves(OTHERS, OTHERS, k=3, max_budget=5000)["tuned"]
    assert len(tuned) == curves.MOST_POINTS
    assert (1 + tuned[[0, -1], :2].sum(axis=1)).tolist() == [3, 5000]


@pytest.mark.parametrize("setting", SHIPPED)
def test_shipped_curves_belong_to_the_shipped_recordings(setting):
    test = pretrained.recording(*setting)
    for k, tables in frontiers.load(*setting).items():
        assert (1 + tables["tuned"][:, :3].sum(axis=1)).tolist() == list(range(4, 321))
        for *widths, lost in (tables["tuned"][40], tables["tuned"][147], tables["uniform"][49]):
            assert lost == test.replay(widths, k).lost_at_step.sum(), "run build_frontiers.py"


def test_shipped_schedules_were_tuned_on_validation_users():
    tuned = frontiers.load("beauty", "rq-kmeans")[10]["tuned"][151 - 4, :-1]
    assert tuple(tuned) == pretrained.recording(split="validation").tune(151)


def test_the_result_follows_the_setting_widths_and_k():
    tuner = ScheduleTuner(setting=["toys", "rq-vae"])
    assert (tuner.setting, tuner.widths, tuner.k) == (("toys", "rq-vae"), (50,) * 4, 10)
    tuner.setting, tuner.widths, tuner.k = pretrained.EARLY, [20, 9, 8, 7], 5
    wanted = pretrained.recording(*pretrained.EARLY).replay((20, 9, 8, 7), k=5)
    assert tuner.outcome.lost_at_step.tolist() == wanted.lost_at_step.tolist()
    assert f"Search Recall@5 {wanted.search_recall:.4f}" in repr(tuner)
    assert len(tuner.to_png()) < 100_000


@pytest.mark.parametrize(("sizes", "k"), [((30,), 3), ((6, 6), 1), ((3, 3, 3, 3, 3, 3), 20)])
def test_any_depth_and_k(sizes, k):
    trees = random_trees(sizes, items=60, users=3)
    tuner = ScheduleTuner(trees, k=k)
    assert (len(tuner.widths), tuner.k, tuner.setting) == (len(sizes), k, None)
    assert tuner.to_png().startswith(b"\x89PNG")


def test_it_says_when_it_was_tuned_on_the_users_it_shows(own):
    assert "these same users" in own.to_html()
    assert "these same users" not in ScheduleTuner(TREES, tune_on=OTHERS).to_html()


def test_the_picture_follows_the_widths_and_pins():
    tuner = ScheduleTuner(OTHERS)
    pictures = {tuner.to_png()}
    for name, value in (("widths", (900, 2, 3)), ("pins", [(3, 3, 10)])):
        setattr(tuner, name, value)
        pictures.add(tuner.to_png())
    assert len(pictures) == 3


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("widths", (5, 5), "3 widths"),
        ("widths", (5, 0, 5), "a width"),
        ("widths", (5, 2**40, 5), "up to 1,000,000"),
        ("k", 7, r"one of \[5, 10\]"),
        ("setting", ("beauty", "rq-vae"), "setting must be"),
        ("pins", [(1, 1, 1)] * 5, "4 pins"),
        ("pins", (1, 1, 1), "one width per step"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(own, name, value, message):
    before = getattr(own, name)
    with pytest.raises(ValueError, match=message):
        setattr(own, name, value)
    assert getattr(own, name) == before


def test_bad_recordings_are_refused(monkeypatch):
    plain = Recording(TREES.counts, TREES.parents, k=5)
    for arguments, message in [
        ({"recording": "test.npz"}, "Recording.load"),
        ({"recording": TREES[:0]}, "no items"),
        ({"recording": TREES, "tune_on": random_trees((5, 5), items=9)}, "differ in depth"),
        ({"recording": plain, "tune_on": TREES, "k": 6}, "past the recorded k"),
        ({"recording": TREES, "max_budget": 2}, "too small"),
        ({"tune_on": TREES}, "of your own"),
    ]:
        with pytest.raises(ValueError, match=message):
            ScheduleTuner(**arguments)
    monkeypatch.setattr(models, "MOST_NODES", 1000)
    with pytest.raises(ValueError, match="choose fewer users"):
        ScheduleTuner(TREES)


def test_showing_it_does_not_import_torch():
    program = """
import sys
from recsight_widgets import ScheduleTuner
ScheduleTuner().to_png()
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
