import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from jupyterlab.labapp import LabApp

from recsight.cli import lab


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Run `recsight lab --offline`, and return the arguments that JupyterLab is given."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RECSIGHT_DATA", "relative")
    monkeypatch.setattr(lab, "fetch_beauty", lambda: pytest.fail("--offline must not download"))
    launched = []
    monkeypatch.setattr(LabApp, "launch_instance", launched.append)

    def launch(*arguments):
        CliRunner().invoke(lab.lab, ["--offline", *arguments], catch_exceptions=False)
        return launched.pop()

    return launch


@pytest.fixture
def installed(tmp_path, monkeypatch):
    source = tmp_path / "site-packages" / "notebooks"
    for name in (lab.FIRST_LESSON, "01.ipynb", "pictures/a.png", ".ipynb_checkpoints/01.ipynb"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(b"as shipped")
    monkeypatch.setattr(lab, "PACKAGED_LESSONS", source)


def test_a_checkout_opens_its_own_first_lesson(launch):
    arguments = launch()
    assert f"--ServerApp.root_dir={Path(__file__).resolve().parents[2] / 'notebooks'}" in arguments
    assert "--LabApp.default_url=/lab/tree/00_start_here.ipynb" in arguments


def test_the_token_and_loopback_address_are_left_alone(launch):
    assert not [word for word in launch() if ".token" in word or ".ip=" in word]


def test_news_and_update_checks_are_off(launch):
    assert f"--LabApp.app_settings_dir={lab.SETTINGS}" in launch()
    overrides = json.loads((lab.SETTINGS / "overrides.json").read_bytes())
    assert list(overrides.values()) == [{"checkForUpdates": False, "fetchNews": "false"}]


def test_kernels_find_a_relative_data_folder(launch, tmp_path):
    launch()
    assert Path(os.environ["RECSIGHT_DATA"]) == tmp_path / "relative"


def test_an_installed_copy_never_overwrites_edits(launch, installed, tmp_path):
    folder = tmp_path / "my lessons 课程"
    assert f"--ServerApp.root_dir={folder}" in launch(folder.name)
    (folder / "01.ipynb").write_bytes(b"my answers")
    (folder / lab.FIRST_LESSON).unlink()
    launch(folder.name)
    assert {path.name: path.read_bytes() for path in folder.rglob("*.*")} == {
        lab.FIRST_LESSON: b"as shipped",
        "01.ipynb": b"my answers",
        "a.png": b"as shipped",
    }


def test_an_installed_copy_has_a_default_folder(launch, installed, tmp_path):
    launch()
    assert (tmp_path / "recsight-lessons" / lab.FIRST_LESSON).exists()
