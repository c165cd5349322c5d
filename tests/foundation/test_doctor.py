import pytest
from click.testing import CliRunner

from recsight import data
from recsight.cli import doctor


@pytest.fixture(autouse=True)
def _no_data(tmp_path, monkeypatch):
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path))


def test_a_sound_set_up_passes_without_data():
    result = CliRunner().invoke(doctor.doctor)
    assert result.exit_code == 0, result.output
    assert "matplotlib draws" in result.output
    assert "recsight data beauty" in result.output


@pytest.mark.parametrize(
    ("program", "explanation"),
    [
        ("raise SystemExit('OMP: Error #15: Initializing libiomp5')", "two copies of OpenMP"),
        ("import os; os._exit(139)", "crashed Python"),
        ("import a_missing_library", "No module named 'a_missing_library'"),
    ],
)
def test_a_crash_is_explained(program, explanation, monkeypatch):
    monkeypatch.setattr(doctor, "TORCH_AND_PLOT", program)
    monkeypatch.setattr(doctor, "JUPYTER", "print('fine')")
    result = CliRunner().invoke(doctor.doctor)
    assert result.exit_code == 1
    assert explanation in result.output
    assert "fresh environment" in result.output


def test_damaged_and_foreign_data_are_reported():
    shop = data.practice_shop()
    data.save(data.Dataset("beauty", shop.sequences[:2], shop.items))
    folder = data.save(data.Dataset("mine", shop.sequences[:2], shop.items))
    (folder / "items.csv.gz").write_bytes(b"")
    findings = {finding.status: finding.message for finding in doctor.data_findings()}
    assert "mine is damaged" in findings["FAIL"]
    assert "item list differs" in findings["note"]
