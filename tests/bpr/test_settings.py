import json
import math

import numpy as np
import pytest
from click.testing import CliRunner

from recsight import bpr, data
from recsight.bpr.results import RESULT_FORMAT
from recsight.cli.train.bpr import bpr as command


@pytest.mark.parametrize(
    ("backbone", "changes", "message"),
    [
        ("svd", {}, "unknown backbone 'svd'"),
        ("mf", {"lr": 0.1}, "unknown setting 'lr'"),
        ("mf", {"sampler": "hard"}, "unknown sampler 'hard'"),
        ("mf", {"synthetic": None}, "unknown synthetic None"),
        ("mf", {"synthetic": "noise", "strength": 1.5}, "at most 1"),
        ("mf", {"epochs": 0}, "more than 0"),
        ("mf", {"epochs": 2.5}, "whole number"),
        ("mf", {"l2": -1}, "0 or more"),
        ("mf", {"l2": "high"}, "must be a number"),
        ("mf", {"learning_rate": math.nan}, "finite"),
        ("sasrec", {"heads": 3}, "multiple of heads"),
        ("mf", {"layers": 2}, "layers has no effect"),
        ("lightgcn", {"strength": 0.9}, "strength has no effect"),
    ],
)
def test_bad_settings_are_refused(backbone, changes, message):
    with pytest.raises(ValueError, match=message):
        bpr.preset(backbone, **changes)


@pytest.mark.parametrize("backbone", bpr.BACKBONES)
def test_presets_round_trip_through_json(backbone):
    config = bpr.preset(backbone, seed=np.int64(3))
    assert config.backbone == backbone
    assert bpr.Config(**json.loads(json.dumps(config.settings()))).settings() == config.settings()


def test_a_data_sets_published_settings_apply_unless_changed():
    assert bpr.preset("cl4srec", "toys").mask == 0.7
    assert bpr.preset("cl4srec", "toys", mask=0.1).mask == 0.1
    assert bpr.preset("cl4srec", "mine") == bpr.preset("cl4srec")


def test_the_command_trains_saves_and_reports(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(data, "resolve", {"toy": toy}.get)
    out = tmp_path / "模型 one"
    arguments = ["toy", "--backbone", "mf", "--synthetic", "noise", "--strength", "0.1"]
    arguments += ["--epochs", "2", "--set", "dim=8", "--set", "l2=1e-3", "--out", str(out)]

    CliRunner().invoke(command, [*arguments, "--no-test"], catch_exceptions=False)
    assert "test" not in RESULT_FORMAT.read_json(out / "result.json")

    output = CliRunner().invoke(command, arguments, catch_exceptions=False).output
    result = RESULT_FORMAT.read_json(out / "result.json")
    scores = bpr.load(out, toy).evaluate("test")
    assert (result["backbone"], result["variant"], result["config"]["l2"]) == ("mf", "noise", 1e-3)
    assert result["test"] == {"users": len(scores), **scores.mean()}
    assert f"test, {len(scores)} users: recall@10 {scores['recall@10'].mean():.2%}" in output
