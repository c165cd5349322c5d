"""Data sets, and the splits that models are trained and judged on."""

from pathlib import Path

from recsight.data import store
from recsight.data.dataset import Dataset
from recsight.data.practice import practice_shop
from recsight.data.reader import read
from recsight.data.splits import Holdout, LeaveOneOut, RandomSplit, leave_one_out, random_split
from recsight.data.store import available, folder, for_lessons, load, names, save

__all__ = [
    "Dataset",
    "Holdout",
    "LeaveOneOut",
    "RandomSplit",
    "available",
    "folder",
    "for_lessons",
    "leave_one_out",
    "load",
    "names",
    "practice_shop",
    "random_split",
    "read",
    "resolve",
    "save",
]


def resolve(name_or_path: str | Path) -> Dataset:
    """What a command's DATA argument means: a prepared data set's name or folder, or a file."""
    name, path = str(name_or_path), Path(name_or_path)
    if isinstance(name_or_path, str) and available(name):
        return load(name)
    if (path / store.ROWS).is_file():
        return store.load_folder(path)
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return read(path)
    return load(name)
