"""Prepared data sets on disk: a folder for each. Reading writes nothing, so it can be shared."""

import gzip
import os
import re
import shutil
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import platformdirs
import pyarrow as pa
from pyarrow import csv

from recsight.data import practice
from recsight.data.dataset import TEXT_COLUMNS, Dataset, from_rows
from recsight.storage import Format

FORMAT = Format("data set", 1)
HEADER, ROWS, ITEMS = "dataset.json", "interactions.csv.gz", "items.csv.gz"
NAME_PATTERN = re.compile(r"\w([\w .-]*\w)?")
COLUMN_TYPES = {
    **dict.fromkeys(("user_id", "item_id", *TEXT_COLUMNS), pa.string()),
    "position": pa.int64(),
    "timestamp": pa.float64(),
}
HOW_TO_GET = {
    **{name: f"Download it with `recsight data {name}`" for name in ("beauty", "sports", "toys")},
    "yelp": "Get S3-Rec's Yelp.txt, then run `recsight data yelp Yelp.txt`",
}


def folder() -> Path:
    """Where data sets are kept: RECSIGHT_DATA if that is set, else the user's cache folder."""
    chosen = os.environ.get("RECSIGHT_DATA")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("recsight", False)


def names() -> list[str]:
    """Every name that `load` accepts at present."""
    found = (path.parent.name for path in folder().glob(f"*/{ROWS}"))
    return sorted({practice.NAME, *filter(available, found)})


def available(name: str) -> bool:
    """Whether `load(name)` has something to load."""
    if not NAME_PATTERN.fullmatch(name):
        return False
    return name == practice.NAME or (folder() / name / ROWS).is_file()


def load(name: str) -> Dataset:
    """A prepared data set, by name. This never downloads anything."""
    if name == practice.NAME:
        return practice.practice_shop()
    if not available(name):
        advice = HOW_TO_GET.get(name, "Prepare a file of your own with `recsight data NAME FILE`")
        raise FileNotFoundError(
            f"No data set called {name!r} is in {folder()}. {advice}. "
            f"Ready now: {', '.join(names())}."
        )
    return load_folder(folder() / name)


def load_folder(path: Path) -> Dataset:
    if (path / HEADER).exists():  # the two tables alone count as version 1
        FORMAT.read_json(path / HEADER)
    try:
        rows = _read_table(path / ROWS).sort_values("position", kind="stable")
        return from_rows(path.resolve().name, rows, _read_table(path / ITEMS))
    except (ValueError, KeyError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise ValueError(f"{path} is damaged ({cause}): prepare it again") from error


def for_lessons() -> Dataset:
    """Amazon Beauty if it is on disk. Otherwise says so, and returns the practice shop."""
    if available("beauty"):
        return load("beauty")
    print(
        "Amazon Beauty is not on disk, so this uses the practice shop: invented products and "
        "simulated shoppers.\nIts figures are not Amazon results. "
        "`recsight data beauty` fetches the real rows."
    )
    return practice.practice_shop()


def destination(name: str, replace: bool = False) -> Path:
    """The folder that `save` would write, or an error if it may not."""
    if not NAME_PATTERN.fullmatch(name) or name == practice.NAME:
        raise ValueError(f"{name!r} can't name a data set: choose one like 'my-shop'")
    path = folder() / name
    if path.exists() and not replace:
        raise FileExistsError(f"{path} exists already: choose another name, or pass --replace")
    folder().mkdir(parents=True, exist_ok=True)
    if not os.access(folder(), os.W_OK):
        raise PermissionError(f"{folder()} is read-only: set RECSIGHT_DATA to a folder of your own")
    return path


def save(dataset: Dataset, replace: bool = False) -> Path:
    """Keep a data set for `load(dataset.name)`. Its folder appears whole or not at all."""
    path = destination(dataset.name, replace)
    scratch = path.with_name(f".{uuid.uuid4().hex}")
    scratch.mkdir()
    try:
        _write_table(_rows(dataset), scratch / ROWS)
        _write_table(dataset.items.astype("string"), scratch / ITEMS)
        FORMAT.write_json(scratch / HEADER, {})
        if path.exists() and replace:  # other files in the folder are not ours to delete
            for file in (ITEMS, ROWS, HEADER):
                (scratch / file).replace(path / file)
        else:
            scratch.rename(path)
    except OSError:
        destination(dataset.name, replace)  # explains it, if somebody else got there first
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return path


def _rows(dataset: Dataset) -> pd.DataFrame:
    lengths = [len(sequence) for sequence in dataset.sequences]
    users = np.repeat(np.arange(len(lengths)), lengths)
    user_ids = dataset.user_ids or [f"u{user:09}" for user in range(len(lengths))]
    rows = pd.DataFrame(
        {
            "user_id": pd.array(user_ids, dtype="string").take(users),
            "item_id": dataset.items["item_id"].array.take(np.concatenate(dataset.sequences)),
            "position": np.arange(len(users)) - (np.cumsum(lengths) - lengths)[users],
        }
    )
    if dataset.timestamps is not None:
        rows["timestamp"] = np.concatenate(dataset.timestamps)
    return rows


def _read_table(path: Path) -> pd.DataFrame:
    return csv.read_csv(
        path,
        parse_options=csv.ParseOptions(newlines_in_values=True),
        convert_options=csv.ConvertOptions(column_types=COLUMN_TYPES),
    ).to_pandas()


def _write_table(table: pd.DataFrame, path: Path) -> None:
    with gzip.open(path, "wb", compresslevel=3) as file:
        csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), file)
