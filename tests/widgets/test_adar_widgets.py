"""The three widgets on negatives, from Python, and the data that they show."""

import json
import subprocess
import sys

import numpy as np
import pytest

from recsight.adar import adaptive_step
from recsight.pretrained import negatives
from recsight.pretrained.negatives import CANDIDATES, SAMPLERS
from recsight_widgets import ForwardNoising, NegativePicker, ReverseChain


def test_the_data_is_small_and_holds_nothing_that_could_be_a_key():
    files = list(negatives.FOLDER.iterdir())
    assert sum(path.stat().st_size for path in files) < 3_000_000
    for path in negatives.FOLDER.glob("*.npz"):
        with np.load(path) as arrays:
            for name in set(arrays) - {"header", "step_counts"}:
                assert arrays[name].dtype.kind == "f" or arrays[name].max() <= 20, name
    for stage in negatives.STAGES:  # in catalogue order, a place would be an item's row
        assert (np.diff(negatives.picks(stage).scores) >= 0).all()


def test_a_file_from_a_newer_release_is_refused(tmp_path, monkeypatch):
    header = json.dumps({**negatives.FORMAT.stamp, "version": 99})
    np.savez(tmp_path / "chains.npz", header=header)
    monkeypatch.setattr(negatives, "FOLDER", tmp_path)
    with pytest.raises(ValueError, match="upgrade"):
        negatives.chains()


def test_the_recorded_models_are_trained():
    recall = negatives.runs().set_index("run")["recall@10"]
    assert recall["lightgcn"] > 0.0869 > recall["lightgcn-early"] > 0.02
    assert recall["gru4rec-adaptive-0"] > 0.02
    picks = negatives.picks()
    assert picks.scores[picks.kinds == negatives.HELD_OUT].mean() > picks.scores.mean() + 1


def test_recorded_dns_picks_follow_the_law_of_the_best_of_m():
    picks = negatives.picks()
    for place, count in enumerate(CANDIDATES):
        quantiles = [
            np.searchsorted(np.sort(scores[kinds != negatives.TRAINING]), picked) / len(scores)
            for scores, kinds, picked in zip(
                picks.scores,
                picks.kinds,
                picks.picked[:, SAMPLERS.index("dns"), place],
                strict=True,
            )
        ]
        assert np.mean(quantiles) == pytest.approx(count / (count + 1), abs=0.012)


def test_a_flagged_pick_has_the_score_of_a_held_out_item():
    picks, dns = negatives.picks(), SAMPLERS.index("dns")
    assert picks.held_out[:, dns].sum() > 100
    for user, scores in enumerate(picks.scores):
        own = scores[picks.kinds[user] == negatives.HELD_OUT]
        flagged = picks.picked[user, dns][picks.held_out[user, dns]]
        assert np.abs(flagged[:, None] - own).min(axis=1).max() < 0.01


def test_no_pick_falls_off_the_pickers_axis():
    for stage in NegativePicker()._data["stages"].values():
        for user in stage["users"]:
            counts = np.frombuffer(user["picks"]["bytes"], user["picks"]["dtype"])
            assert counts.sum() == len(SAMPLERS) * len(CANDIDATES) * 1000


def test_the_chains_denoise_and_stop_where_the_rules_say():
    chains = negatives.chains()
    lengths, middles = np.linalg.norm(chains.states, axis=2), chains.band.mean(axis=2)
    assert (lengths[:, 0] < lengths[:, -1] / 2).all()
    assert (middles[:, 0] > middles[:, -1] + 1).all()
    assert (chains.adaptive_steps == adaptive_step(chains.positive_scores, 20)).all()
    stops = ReverseChain().stops(0)
    assert (stops["fixed"], stops["mixed"]) == ([10], [2, 5, 10])
    assert chains.step_counts[:, :10].sum() == 0


def test_forward_noising_follows_the_worked_example_and_says_when_nothing_crosses():
    noising = ForwardNoising(positive=0.8, level=0.2)
    assert (noising.turning_step, noising.rule_step) == (38, 45)
    noising.schedule = "linear"
    assert noising.turning_step is None and "never turns" in repr(noising)
    noising.level = None
    assert noising.scores[1] == pytest.approx(negatives.pairs().level(99)[0], abs=0.005)
    assert ForwardNoising(percentile=50).scores[1] < noising.scores[1]


@pytest.mark.parametrize(
    ("make", "changes"),
    [
        (NegativePicker, {"sampler": "dns", "candidates": 4, "user": 3, "stage": "early"}),
        (ForwardNoising, {"pair": 2, "stage": "early", "positive": 0.5, "omega": 0.5, "k": 2}),
        (ReverseChain, {"pair": np.int64(1), "step": 3}),
    ],
)
def test_each_setting_changes_the_result(make, changes):
    widget = make()
    picture = widget.to_png()
    for name, value in changes.items():
        before = repr(widget)
        setattr(widget, name, value)
        assert repr(widget) != before, name
    assert widget.to_png() != picture
    assert repr(make(**changes)) == repr(widget)


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (NegativePicker, "sampler", "hard"),
        (NegativePicker, "candidates", 3),
        (NegativePicker, "user", -1),
        (ForwardNoising, "positive", float("nan")),
        (ForwardNoising, "omega", None),
        (ForwardNoising, "step", 2.5),
        (ReverseChain, "step", 21),
        (ReverseChain, "epoch", 0),
    ],
)
def test_a_bad_setting_is_refused_by_name(make, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        make(**{name: value})
    with pytest.raises(ValueError, match=f"{name} must be"):
        setattr(make(), name, value)


def test_an_unknown_setting_is_refused():
    with pytest.raises(TypeError, match="no setting mu"):
        ForwardNoising(mu=1)


def test_showing_them_needs_neither_torch_nor_pyplot():
    code = """
import sys
from recsight_widgets import ForwardNoising, NegativePicker, ReverseChain
[make()._repr_mimebundle_() for make in (ForwardNoising, NegativePicker, ReverseChain)]
print([name for name in ("torch", "matplotlib.pyplot") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr
