import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from recsight import bpr, data, pretrained
from recsight.cli.reproduce import reproduce
from recsight.experiments.adar import design
from recsight.experiments.adar.claims import CLAIMS
from recsight.experiments.adar.comparisons import compare, runs_of, share_of_gain, validation_curve
from recsight.experiments.adar.user_scores import pack, unpack
from recsight.experiments.runs import read_results

USERS = 2000
BASE = (np.arange(USERS) < 200).astype(float)


def invented(variant, seed, won=0, lost=0, backbone="ngcf"):
    """A run that finds the item of `won` more users than the base, and misses `lost` others."""
    scores = BASE.copy()
    scores[USERS - won :], scores[:lost] = 1, 0
    labels = design.Cell("beauty", backbone, variant, seed)._asdict()
    return labels | {"recall@10": scores.mean(), "user recall@10": pack(scores)}


def run_command(*arguments):
    return CliRunner().invoke(reproduce, ["adar", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("changes", "wins"),
    [
        ([(40, 0), (30, 0)], True),
        ([(42, 40), (42, 40)], False),  # ahead with each seed, but within the users' luck
        ([(200, 0), (0, 1)], False),  # far ahead on average, but behind with one seed
    ],
)
def test_a_win_must_survive_both_kinds_of_luck(changes, wins):
    rows = [invented("none", seed) for seed in (0, 1, 2)]
    rows += [invented("adaptive", seed, *change) for seed, change in enumerate(changes)]
    comparison = compare(pd.DataFrame(rows), "ngcf", "adaptive")
    by_seed = [(won - lost) / USERS for won, lost in changes]
    assert comparison.gain_by_seed.tolist() == pytest.approx(by_seed)
    assert comparison.gain.value == pytest.approx(np.mean(by_seed))
    assert comparison.wins == wins


def test_a_share_of_the_gain_compares_like_with_like():
    rows = [invented("none", 0), invented("none", 1), invented("random", 0, 30)]
    results = pd.DataFrame([*rows, invented("adaptive", 0, 40), invented("adaptive", 1, 400)])
    assert share_of_gain(results, "ngcf", "random") == pytest.approx(0.75)
    no_gain = pd.DataFrame([*rows, invented("adaptive", 0, 1)])
    assert np.isnan(share_of_gain(no_gain, "ngcf", "random"))
    lucky = pd.DataFrame([*rows, invented("adaptive", 0, 40), invented("adaptive", 1, lost=5)])
    assert np.isnan(share_of_gain(lucky, "ngcf", "random"))


@pytest.mark.parametrize(
    ("leads", "verdict"),
    [
        ((40, 40, 40), "holds"),
        ((40, 0, 0), "holds in part"),
        ((0, 0, 0), "does not hold"),
        ((40, 40), "not measured"),
    ],
)
def test_a_verdict_follows_the_figures(leads, verdict):
    rows = []
    for backbone, lead in zip(design.CONTROLLED, leads, strict=False):
        rows += [invented("noise", 0, backbone=backbone)]
        rows += [invented("adaptive", 0, lead, backbone=backbone)]
    verdicts = CLAIMS.table(pd.DataFrame(rows), pd.DataFrame()).set_index("claim")["verdict"]
    assert verdicts["The diffusion model does more than plain noise"] == verdict


def test_shipped_runs_use_the_value_that_won_on_validation_users():
    results, trials = pretrained.results("adar"), pretrained.trials("adar")
    assert "recall@10" not in trials and not results.duplicated(list(design.Cell._fields)).any()
    for run in results.to_dict("records"):
        assert unpack(run["user recall@10"]).mean() == pytest.approx(run["recall@10"])
        if tuning := design.tuning(run["backbone"], run["variant"]):
            tried = trials[trials.backbone.eq(run["backbone"]) & trials.variant.eq(tuning.variant)]
            assert tuple(tried["value"].sort_values()) == tuning.values
            assert run[tuning.setting] == tried["value"][tried["validation recall@10"].idxmax()]


def test_every_run_of_the_plan_ships():
    shipped = pretrained.results("adar")[list(design.Cell._fields)]
    assert set(shipped.itertuples(index=False)) == set(design.select())


@pytest.mark.parametrize(("patient", "usual"), design.PATIENT.items())
def test_a_patient_run_retraces_its_twin_and_then_goes_on(patient, usual):
    results = pretrained.results("adar")
    for cell in design.select(["patience"], variant=[patient]):
        runs = results[results["seed"] == cell.seed]
        twin = runs_of(runs, cell.backbone, usual).squeeze()
        curve = validation_curve(runs, cell.backbone, patient)
        assert curve.loc[: twin["epochs"]].max() == twin["validation recall@10"]
        assert curve.index[-1] == min(curve.idxmax() + design.LONG_PATIENCE, bpr.Config().epochs)


def test_the_command_tunes_scores_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path / "data"))
    shop = data.practice_shop()
    data.save(data.Dataset("beauty", shop.sequences[:300], shop.items))
    selection = ["--study", "main", "--backbone", "ahns", "--seed", 0, "--out", tmp_path]

    first = run_command(*selection, "--workers", 2)
    assert "5 of 5 runs are left" in first.output and "Leaving out yelp" in first.output
    results, trials = read_results(tmp_path / "results"), read_results(tmp_path / "results/trials")
    best = trials.loc[trials["validation recall@10"].idxmax()]
    adar = results.set_index("variant").loc["adaptive"]
    assert (adar.strength, adar["best epoch"]) == (best.value, best["best epoch"])
    assert len(list((tmp_path / "models").iterdir())) == 4  # the winner was not trained again
    assert "AHNS" in (tmp_path / "tables/main.md").read_text(encoding="utf-8")

    (tmp_path / "results/beauty_ahns_adaptive_0.json").unlink()
    assert "1 of 5 runs are left" in run_command(*selection, "--workers", 1).output
    pd.testing.assert_frame_equal(read_results(tmp_path / "results"), results)


def test_the_shipped_tables_need_no_rows(tmp_path, monkeypatch):
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path / "empty"))
    assert run_command("--from-shipped", "--out", tmp_path).exit_code == 0
    assert len(pd.read_csv(tmp_path / "tables/main.csv")) >= len(design.BACKBONES)


def test_a_choice_that_fits_no_run_is_refused():
    with pytest.raises(ValueError, match="no run"):
        run_command("--dataset", "toys", "--seed", 2)
