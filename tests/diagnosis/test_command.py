import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from diagnosis import toy
from recsight import data
from recsight.cli.diagnose import diagnose
from recsight.search import Recording, record
from recsight.tiger import Tiger, TigerConfig

MARKUP = "<img src=x onerror=alert(1)>"
TOY = "diagnosis.toy"
RECORDING = record(toy.scorer, toy.catalog, toy.USERS, k=5)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path / "data"))
    RECORDING.save("own.npz")
    codes = pd.DataFrame(toy.catalog.codes).add_prefix("c")
    codes.loc[MARKUP] = codes.loc[0]
    codes.to_csv("codes.csv", index_label="item_id")
    pd.DataFrame({"user": toy.USERS // 2, "item": toy.USERS}).to_csv("clicks.csv", index=False)


def run(line):
    return CliRunner().invoke(diagnose, line.split(), catch_exceptions=False).stdout


def figures(line):
    return json.loads(run(f"{line} --widths 7,7,5 --json"))


def test_a_scorer_and_its_saved_recording_give_the_same_figures():
    live = figures(f"{TOY}:scorer --users 120 --timed-users 2 --record saved.npz")
    replayed = figures("saved.npz")
    assert live["current"] == replayed["current"] == figures("own.npz")["current"]
    assert live["current"]["search_recall"] == RECORDING.replay((7, 7, 5)).search_recall
    assert live["frontier"] == replayed["frontier"]
    assert live["latency"]["exact"]["median_ms"] > 0 and replayed["latency"] is None
    assert figures("own.npz --users 30")["users"] == 30


def test_a_function_in_a_file_makes_a_scorer_from_the_histories():
    source = f"from {TOY} import from_histories\nprint('Loading...')"
    Path("own-model.py").write_text(source, encoding="utf-8")
    options = "--codes codes.csv --histories clicks.csv --timed-users 0"
    found = figures(f"own-model.py:from_histories {options}")
    assert found["current"]["search_recall"] == RECORDING[1::2].replay((7, 7, 5)).search_recall


def test_a_trained_run_is_diagnosed_on_its_validation_histories():
    pd.DataFrame({"user": toy.USERS // 6, "item": toy.USERS}).to_csv("log.csv", index=False)
    log = data.read("log.csv")
    config = TigerConfig(width=8, heads=1, feed_forward=8)
    Tiger.untrained(log, toy.catalog.codes[:120], config).save("run")
    with pytest.raises(ValueError, match="run needs the data that it was trained on"):
        run("run")
    with pytest.raises(ValueError, match="its 600 items are not the 120"):
        run("run --histories practice-shop")

    found = figures("run --histories log.csv --timed-users 0 --record saved.npz")
    tiger = Tiger.load("run")
    scorer = tiger.scorer([sequence[:-2] for sequence in log.sequences])
    expected = record(scorer, tiger.catalog, np.arange(20), k=5)
    assert np.array_equal(Recording.load("saved.npz").parents[-1], expected.parents[-1])
    data.save(log)
    assert figures("run --timed-users 0") == found


def test_the_report_keeps_markup_as_text():
    printed = run(f"{TOY}:scorer --users 40 --codes codes.csv --widths 7 --html report.html")
    page = BeautifulSoup(Path("report.html").read_text(encoding="utf-8"), "html.parser")
    assert MARKUP in page.get_text() and not page.find("img")
    assert " ".join(printed.split()).startswith(page.find(class_="verdict").get_text())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("absent.npz", "absent.npz is not a file"),
        ("cut.npz", "cut.npz is cut off"),
        ("empty.npz", "empty.npz is cut off"),
        ("newer.npz", "newer.npz has format version 2"),
        ("clicks.csv", "clicks.csv is cut off, damaged or not a Recsight recording"),
        (".", "holds no model"),
        ("own.npz --widths 5,5", "own.npz: codes of 3 tokens need 3 widths"),
        ("own.npz --widths wide", "--widths takes whole numbers"),
        ("own.npz --exclude-seen", "own.npz is a recording, to which --exclude-seen doesn't"),
        ("own.npz --record own.npz", "own.npz is named twice"),
        ("absent_module:scorer", "absent_module:scorer can't be imported"),
        (f"{TOY}:scorer", "--users N"),
        (f"{TOY}:scorer --users 9 --exclude-seen", "needs --histories"),
        (f"{TOY}:logits --users 9", "toy:logits: .* apply log_softmax"),
        (f"{TOY}:USERS --users 9", "takes a Recording or a scorer"),
    ],
)
def test_bad_input_is_one_line_and_costs_no_file(line, message):
    Path("cut.npz").write_bytes(Path("own.npz").read_bytes()[:-50])
    Path("empty.npz").touch()
    np.savez("newer.npz", format="recsight recording", version=2)
    Path("report.html").write_text("yesterday's", encoding="utf-8")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(ValueError, match=message) as caught:
        run(f"{line} --html report.html")
    assert "\n" not in str(caught.value)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
