import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from recsight import data
from recsight.data import sources, store

REAL_FOLDER = data.folder().resolve()
SHOP = data.Dataset(
    "my shop",
    [np.array([2, 0, 1]), np.array([1])],
    pd.DataFrame({"item_id": ["007", "7", "NA"], "title": ['=1+1, "ok"\n数据', "", "null"]}),
    ["01", "1"],
    [np.array([1e9, 1e9 + 0.5, np.nan]), np.array([2e9])],
)


def test_round_trip():
    data.save(SHOP)
    loaded = data.load("my shop")
    assert (loaded.item_hash, loaded.sequence_hash) == (SHOP.item_hash, SHOP.sequence_hash)
    assert (loaded.user_ids, loaded.item_texts()) == (SHOP.user_ids, SHOP.item_texts())
    np.testing.assert_array_equal(loaded.timestamps[0], SHOP.timestamps[0])
    assert data.names() == ["my shop", "practice-shop"]


def test_items_in_any_order_keep_their_meaning():
    items = pd.DataFrame({"item_id": ["b", "a"]})
    data.save(data.Dataset("unsorted", [np.array([0, 0, 1])], items))
    loaded = data.load("unsorted")
    assert loaded.items["item_id"][loaded.sequences[0]].tolist() == ["b", "b", "a"]


def test_absent_data_says_how_to_get_it(data_folder, capsys):
    with pytest.raises(FileNotFoundError, match="recsight data beauty"):
        data.load("beauty")
    assert data.for_lessons().name == "practice-shop"
    assert "not Amazon results" in capsys.readouterr().out
    assert not data_folder.exists()


def test_lessons_use_beauty_when_it_is_there(capsys):
    data.save(replace(SHOP, name="beauty"))
    assert data.for_lessons().name == "beauty"
    assert not capsys.readouterr().out


def test_resolve_takes_a_name_a_folder_or_a_file(write):
    folder = data.save(SHOP)
    assert data.resolve("my shop").sequence_hash == SHOP.sequence_hash
    assert data.resolve(folder).sequence_hash == SHOP.sequence_hash
    assert data.resolve(str(write("user,item\nu,a\n"))).user_ids == ["u"]
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        data.resolve("absent.csv")


def test_only_replace_overwrites_and_other_files_survive_it():
    (data.save(SHOP) / "notes.txt").touch()
    other = data.Dataset(SHOP.name, [np.array([0])], SHOP.items)
    with pytest.raises(FileExistsError):
        data.save(other)
    assert (data.save(other, replace=True) / "notes.txt").exists()
    assert data.load(SHOP.name).sequence_hash == other.sequence_hash


def test_a_failed_save_keeps_the_old_data(monkeypatch, data_folder):
    data.save(SHOP)

    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(type(store.FORMAT), "write_json", full_disk)
    with pytest.raises(OSError, match="No space"):
        data.save(data.Dataset(SHOP.name, [np.array([0])], SHOP.items), replace=True)
    assert [path.name for path in data_folder.iterdir()] == [SHOP.name]
    assert data.load(SHOP.name).sequence_hash == SHOP.sequence_hash


@pytest.mark.parametrize("name", ["../up", "a/b", "", ".hidden", "practice-shop"])
def test_a_name_stays_inside_the_folder(name):
    with pytest.raises(ValueError, match="can't name a data set"):
        data.save(replace(SHOP, name=name))


def test_a_read_only_folder_is_explained(monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root could write whatever the mode
    with pytest.raises(PermissionError, match="set RECSIGHT_DATA"):
        data.save(SHOP)


def test_thirty_learners_at_once_corrupt_nothing(data_folder):
    def learner(_):
        with suppress(FileExistsError):  # somebody else was first
            data.save(SHOP)
        return data.load(SHOP.name).sequence_hash

    with ThreadPoolExecutor(30) as pool:
        assert set(pool.map(learner, range(30))) == {SHOP.sequence_hash}
    assert [path.name for path in data_folder.iterdir()] == [SHOP.name]


def test_loading_writes_nothing(data_folder):
    def state():
        return {path: path.stat().st_mtime_ns for path in [data_folder, *data_folder.rglob("*")]}

    data.save(SHOP)
    before = state()
    data.load(SHOP.name)
    assert state() == before


@pytest.mark.parametrize("file", [store.ROWS, store.ITEMS, store.HEADER])
def test_a_cut_off_file_is_named(file):
    path = data.save(SHOP) / file
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(ValueError, match=r"my shop.* is (damaged|cut off)"):
        data.load(SHOP.name)


def test_a_newer_format_is_refused():
    replace(store.FORMAT, version=2).write_json(data.save(SHOP) / store.HEADER, {})
    with pytest.raises(ValueError, match="upgrade Recsight"):
        data.load(SHOP.name)


@pytest.mark.parametrize(
    ("sequences", "ids", "cause"),
    [([[0, 2]], "ab", "from 0 to 1"), ([[0]], "aa", "repeats"), ([], "a", "no interactions")],
)
def test_an_inconsistent_data_set_is_refused(sequences, ids, cause):
    with pytest.raises(ValueError, match=cause):
        data.Dataset("bad", list(map(np.array, sequences)), pd.DataFrame({"item_id": list(ids)}))


@pytest.mark.parametrize("name", ["beauty", "sports", "toys"])
def test_real_data_fits_the_shipped_models(name, monkeypatch):
    monkeypatch.setenv("RECSIGHT_DATA", str(REAL_FOLDER))
    if not data.available(name):
        pytest.skip(f"{name} is not on disk")
    assert data.load(name).item_hash.startswith(sources.SOURCES[name].item_hash)
