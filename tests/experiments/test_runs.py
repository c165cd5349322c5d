import subprocess
import sys
from functools import partial

import pandas as pd
import pytest

from recsight.experiments.export import export_table
from recsight.experiments.runner import perform_all
from recsight.experiments.runs import RESULT_FORMAT, Run, read_results


def run(number, measure, seed=0):
    return Run({"study": "count", "number": number}, {"seed": seed}, measure)


def test_a_kill_loses_no_finished_run(tmp_path):
    def killed():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        perform_all([run(1, lambda: [{"value": 10}]), run(2, killed)], tmp_path)
    perform_all([run(1, pytest.fail), run(2, lambda: [{"value": 20}])], tmp_path)
    assert read_results(tmp_path)[["number", "value"]].to_numpy().tolist() == [[1, 10], [2, 20]]
    saved = RESULT_FORMAT.read_json(tmp_path / "count_1.json")
    assert saved["configuration"] == {"seed": 0}
    assert saved["versions"]["torch"] and saved["hardware"]["cores"]

    with pytest.raises(ValueError, match="different seed"):
        perform_all([run(1, pytest.fail, seed=1)], tmp_path)


def test_exported_text_stays_text(tmp_path):
    table = pd.DataFrame({"a_%": ["=1+1", "50% | x_y"], "gain": [-0.5, 1.0]}).rename_axis("row")
    export_table(table, tmp_path / "table")
    assert pd.read_csv(tmp_path / "table.csv").iloc[0].tolist() == [0, "'=1+1", -0.5]
    assert r"50% \| x_y" in (tmp_path / "table.md").read_text(encoding="utf-8")
    latex = (tmp_path / "table.tex").read_text(encoding="utf-8")
    assert r"a\_\%" in latex and r"50\%" in latex


def test_workers_wait_for_the_runs_that_another_reads(tmp_path):
    slow = run(
        1, partial(subprocess.check_call, [sys.executable, "-c", "import time; time.sleep(1)"])
    )
    reader = Run({"study": "read"}, {}, partial(slow.rows, tmp_path), after=[slow])
    perform_all([reader, slow], tmp_path, workers=2)
    assert reader.rows(tmp_path) == slow.rows(tmp_path) == 0
