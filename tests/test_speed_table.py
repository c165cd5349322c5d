"""The speed table's arithmetic. Nothing is timed here."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def show(*arguments):
    command = [sys.executable, ROOT / "benchmarks" / "speed.py", "--show", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_a_verdict_comes_from_the_fastest_peer(tmp_path):
    peers = [["slow", 90, ""], ["fast", 8, "batch 4"]]
    rows = [
        {"work": "a", "ours": 2, "unit": "s", "peers": peers, "times": 5},
        {"work": "b", "ours": 1, "unit": "s", "peers": peers, "times": 5},
        {"work": "c", "ours": 31, "unit": "%", "peers": [], "at_most": 30},
    ]
    record = {"format": "recsight speed record", "version": 1, "rows": rows}
    (tmp_path / "graph.json").write_text(json.dumps(record), encoding="utf-8")
    result = show("--out", tmp_path, "graph", "mf")
    assert result.stdout.splitlines()[2:] == [
        "| a | 2 s | fast 8 (batch 4); slow 90 | 4x | 5x | **missed** |",
        "| b | 1 s | fast 8 (batch 4); slow 90 | 8x | 5x | met |",
        "| c | 31 % |  |  | at most 30 | **missed** |",
    ]
    assert result.returncode == 1
    assert "not measured: mf" in result.stderr


def test_the_manual_holds_every_recorded_row():
    result = show()
    assert result.returncode == 0, result.stderr
    manual = (ROOT / "docs" / "speed.md").read_text(encoding="utf-8").splitlines()

    def cells(line):
        return [cell.strip() for cell in line.split("|") if cell.strip()]

    written = [cells(line) for line in manual]
    assert [line for line in result.stdout.splitlines()[2:] if cells(line) not in written] == []
