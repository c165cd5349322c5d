"""run.py in a stand-in checkout, with pip and the hand-over recorded instead of run."""

import importlib.util
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest


@pytest.fixture
def run(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "run.py", tmp_path)
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    run = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(run)

    def create(*_, **__):
        run.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        run.PYTHON.touch()

    run.venv, run.signal = Mock(create=create), Mock()
    run.subprocess = Mock(call=Mock(return_value=0))
    run.os = Mock(environ={})
    return run


def installs(run):
    return sum("pip" in call.args[0] for call in run.subprocess.call.call_args_list)


def test_installs_only_when_missing_or_stale(run):
    run.main(["doctor"])
    run.main(["doctor"])
    assert installs(run) == 1
    (run.ROOT / "constraints.txt").write_bytes(b"numpy==2.0.0")
    run.main(["doctor"])
    assert installs(run) == 2


def test_a_failed_installation_is_tried_again(run):
    run.subprocess.call.return_value = 1
    with pytest.raises(SystemExit, match="installation failed"):
        run.main(["lab"])
    run.subprocess.call.return_value = 0
    run.main(["lab"])
    assert installs(run) == 2


@pytest.mark.parametrize(
    ("arguments", "handed_over"),
    [
        (["test", "-k", "a b"], ["-m", "pytest", "--nbval", "-k", "a b"]),
        (["data", "beauty"], ["-m", "recsight", "data", "beauty"]),
    ],
)
def test_hands_over(run, arguments, handed_over):
    run.main(arguments)
    run.os.execv.assert_called_once_with(run.PYTHON, [str(run.PYTHON), *handed_over])
