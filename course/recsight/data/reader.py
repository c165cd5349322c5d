"""From a log of your own to a `Dataset`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from recsight.arrays import Bools
from recsight.data import files, item_text, tables, times
from recsight.data.columns import CATALOG_NAMES, ROW_NAMES, Columns, option_name
from recsight.data.dataset import TEXT_COLUMNS, Dataset, from_rows

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "NaN", "nan", "NaT", "\\N", "-"]
ROUNDED_BY_A_SPREADSHEET = r"\d([.,]\d{1,5})?E\+\d\d"


def read(
    path: str | Path,
    items: str | Path | None = None,
    *,
    name: str | None = None,
    user: str | int | None = None,
    item: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    items_id: str | int | None = None,
    title: str | int | None = None,
    k_core: int = 1,
) -> Dataset:
    """Read CSV, TSV, Parquet, RecBole, S3-Rec or raw Amazon interactions, gzipped or not.

    `items` is a file of item text. Columns are found by their usual names, unless `user`, `item`,
    `time`, `title` or `items_id` (the id column of `items`) gives a name, or a number from 1 in a
    file with no header. `k_core` keeps the users and items that have at least that many rows.
    Whatever is dropped is counted on standard error.
    """
    if k_core < 1:
        raise ValueError(f"k_core must be at least 1, not {k_core}")
    path = Path(path).expanduser()
    chosen = _given(user=user, item=item, time=time, title=None if items else title)
    with files.opened(path) as stream:
        table = tables.parse(stream.read(), Columns(ROW_NAMES, ("user", "item"), chosen))
        rows = _in_order(_complete(table), time_format)
        rows = _k_core(rows, k_core)

    item_ids = pd.Index(rows["item"].unique(), name="item_id")
    if items is None:
        texts = _own_texts(rows, keep_title=title is not None)
    else:
        columns = Columns(CATALOG_NAMES, ("item",), _given(item=items_id, title=title))
        texts = _listed_texts(Path(items).expanduser(), columns, item_ids)
    catalog = texts.reindex(item_ids).map(item_text.as_text).reset_index()
    rows = rows.rename(columns={"user": "user_id", "item": "item_id"})
    return from_rows(name or Path(path.name.removesuffix(".gz")).stem, rows, catalog)


def _given(**options: str | int | None) -> dict[str, str]:
    return {role: str(column) for role, column in options.items() if column is not None}


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _ids(column: pd.Series) -> pd.Series:
    """Ids are text, so 007 stays 007. But 7.0 is what 7 becomes in a column of floats."""
    ids = column.astype("string").str.strip().fillna("")
    whole = ids.str.fullmatch(r"\d+\.0")
    if whole.any() and (whole | ids.isin(MISSING)).all():
        return ids.str.removesuffix(".0")
    return ids


def _complete(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a user, an item, and a time if the file has times."""
    table = table.assign(user=_ids(table["user"]), item=_ids(table["item"]))
    needed = table.filter(["user", "item", "time", "date"])
    missing = needed.isna()
    for role in needed.select_dtypes(["object", "string"]):
        cells = needed[role].astype("string")
        missing[role] |= cells.isin(MISSING)
        if len(rounded := cells[cells.str.fullmatch(ROUNDED_BY_A_SPREADSHEET, na=False)]):
            raise ValueError(
                f"line {rounded.index[0]}: a spreadsheet has rounded the {role} to "
                f"{rounded.iloc[0]}. Export that column as text"
            )
    incomplete = missing.any(axis=1)
    if incomplete.all():
        raise ValueError(f"no row has all of: {', '.join(needed.columns)}")
    if len(dropped := table.index[incomplete & ~missing.all(axis=1)]):
        _say(
            f"Rows dropped for lacking a user, item or time: {len(dropped):,} "
            f"(the first is on line {dropped[0]})"
        )
    return table[~incomplete]


def _in_order(rows: pd.DataFrame, time_format: str | None) -> pd.DataFrame:
    """Oldest first. Rows of one moment stay in the file's order."""
    if "time" not in rows:
        _say("No time column: each user's rows are taken in the file's order.")
        return rows
    column = rows["time"]
    if "date" in rows:
        if not column.astype("string").str.match(r"\d\d?:\d\d").all():
            raise ValueError(
                f"both date and time could order the rows: choose with {option_name('time')}"
            )
        column = rows["date"].astype("string") + " " + column.astype("string")
    keys, seconds = times.parse(column, time_format)
    rows = rows.drop(columns="time")
    if seconds is not None:
        rows = rows.assign(timestamp=seconds)
    return rows.iloc[np.argsort(keys, kind="stable")]


def _k_core(rows: pd.DataFrame, k: int) -> pd.DataFrame:
    """Dropping a user can leave an item short, and so on: repeat until nothing changes."""
    if k == 1:
        return rows
    users, items = pd.factorize(rows["user"])[0], pd.factorize(rows["item"])[0]

    def enough(codes: np.ndarray) -> Bools:
        return np.bincount(codes)[codes] >= k

    kept = np.arange(len(rows))
    while not (keep := enough(users[kept]) & enough(items[kept])).all():
        kept = kept[keep]
    if not len(kept):
        raise ValueError(f"no users and items are left in its {k}-core: try a smaller one")
    lost_users, lost_items = (
        codes.max() + 1 - np.count_nonzero(np.bincount(codes[kept])) for codes in (users, items)
    )
    _say(
        f"Dropped by the {k}-core: {len(rows) - len(kept):,} rows, {lost_users:,} users, "
        f"{lost_items:,} items"
    )
    return rows.iloc[kept]


def _own_texts(rows: pd.DataFrame, keep_title: bool) -> pd.DataFrame:
    """Item text in the log itself: the newest for each item, as products get renamed."""
    texts = {}
    for role in rows.filter(TEXT_COLUMNS).columns:
        cells = rows[role].map(item_text.as_text) if rows[role].dtype == object else rows[role]
        by_item = cells.mask(cells == "").groupby(rows["item"].array)
        # A review's title, say, describes the row and would give the row away.
        varies = 2 * (by_item.nunique() > 1).sum() > (by_item.count() > 1).sum()
        if varies and not (role == "title" and keep_title):
            _say(f"The {role} column is not used as item text: it differs between an item's rows.")
        else:
            texts[role] = by_item.last()
    return pd.DataFrame(texts)


def _listed_texts(path: Path, columns: Columns, item_ids: pd.Index) -> pd.DataFrame:
    table = item_text.read(path, columns, set(item_ids))
    texts = table.filter(TEXT_COLUMNS).set_axis(pd.Index(_ids(table["item"])))
    texts = texts[texts.index.isin(item_ids)]
    if texts.empty:
        raise ValueError(
            f"{path}: it describes none of the items in the interactions, such as {item_ids[0]!r}"
        )
    if (repeats := texts.index.duplicated()).any():
        _say(f"Rows of {path.name} ignored for repeating an item: {repeats.sum():,}")
    texts = texts[~repeats]
    if unlisted := len(item_ids) - len(texts):
        _say(f"Items kept with no text, as {path.name} lacks them: {unlisted:,}")
    return texts
