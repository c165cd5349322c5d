import pandas as pd
import pytest
from click.testing import CliRunner

from recsight import data, pretrained
from recsight.cli.reproduce import reproduce
from recsight.experiments.beam import CLAIMS, studies, tables
from recsight.experiments.beam.models import train_setting
from recsight.experiments.runs import read_results
from recsight.semantic_ids import item_vectors, quantize


@pytest.fixture(scope="module")
def shipped():
    return pretrained.results("beam")


def test_every_claim_has_a_measured_verdict(shipped):
    claims = tables(shipped)["claims"]
    assert len(claims) == 12
    assert set(claims["verdict"]) <= {"holds", "holds in part", "does not hold"}


@pytest.mark.parametrize(
    ("winners", "verdict"),
    [(pretrained.DATASETS, "holds"), (["toys"], "holds in part"), ([], "does not hold")],
)
def test_a_verdict_follows_the_figures(shipped, winners, verdict):
    # Everywhere the mean gain is positive, but only the winners' intervals clear zero.
    low = shipped["dataset"].isin(winners).map({True: 0.001, False: -0.001})
    invented = shipped.assign(value=0.002, low=low, high=0.005)
    assert CLAIMS.table(invented)["verdict"][[3, 5, 6]].tolist() == [verdict] * 3


def test_without_rows_the_command_repeats_the_shipped_replay(shipped, tmp_path, monkeypatch):
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path / "empty"))
    done = CliRunner().invoke(reproduce, ["beam", "--dataset", "toys", "--out", str(tmp_path)])
    assert done.exit_code == 0, done.output
    assert "recsight data toys" in done.output and "not measured" in done.output
    fresh = read_results(tmp_path / "results")
    expected = shipped.query("study == 'replay' and dataset == 'toys'")[fresh.columns]
    pd.testing.assert_frame_equal(fresh, expected.reset_index(drop=True), check_dtype=False)
    assert {path.suffix for path in (tmp_path / "tables").glob("tuned.*")} == {
        ".csv",
        ".md",
        ".tex",
    }


def test_studies_of_a_retrained_model_agree_with_each_other(tmp_path, monkeypatch):
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path / "data"))
    shop = data.practice_shop()
    data.save(data.Dataset("beauty", shop.sequences[:24], shop.items))
    codes = quantize(item_vectors(shop), size=128).semantic_ids()
    train_setting(tmp_path, "beauty", "rq-kmeans", codes)

    folder = tmp_path.joinpath(*pretrained.EARLY)
    rows = studies.replaying(folder) + studies.decoding(folder, "beauty")
    rows += studies.long_outputs(folder, "beauty") + studies.timing(folder, "beauty")
    value = {(row["schedule"], row["measure"]): row["value"] for row in rows}
    replayed = value["Front-151", "search recall@10"]
    assert value["Front-151", "share of the exact top 10"] == pytest.approx(replayed)
    lost = sum(value["Beam-50", f"true item lost at step {step}"] for step in (1, 2, 3, 4))
    assert lost + value["Beam-50", "recall@10"] == pytest.approx(1)
    assert value["Width-100", "search recall@10"] == value["Beam-100", "search recall@10"]
    parts = [value["Exact", f"{part} ms, in batches"] for part in ("encoder", "decoder", "search")]
    assert min(parts) > 0
    assert sum(parts) == pytest.approx(value["Exact", "total ms, in batches"])
