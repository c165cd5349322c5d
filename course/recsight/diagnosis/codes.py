"""A user's own table of semantic IDs: their item ids, their spelling, and their repeats."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from recsight.arrays import Ints
from recsight.data import files, tables
from recsight.data.columns import CATALOG_NAMES, Columns, plain
from recsight.search import Catalog
from recsight.search.checks import whole_numbers

LISTS_BY_ID = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*\[')  # how index.json and inter.json begin
WHOLE_CODE_NAMES = ("code", "codes", "sid", "semanticid", "semanticids", "tokens")
STEP_NAME = re.compile(r"(.*?)[\W_]*(\d+|(?<![a-z])[a-h])")  # c0, Level 1, code_a, b
TOKENS_IN_A_CELL = r"<[^<>]*>|(?<!\d)-?\d+(?:\.\d+)?"
TOKEN = re.compile(r"(\d{1,9})(?:\.0)?|(<.*?)(\d{1,9})(\D*>)")


@dataclass(frozen=True)
class SharedCodes:
    items: int
    distinct: int
    sharing: int  # items whose code is also another item's
    examples: list[list[Any]]  # a few pairs of their ids


class CodeTable:
    """A code per item, repeats allowed. Searches run over `catalog`, which holds each code once."""

    def __init__(
        self,
        codes: ArrayLike,
        item_ids: Sequence[str] | None = None,
        tokens: Sequence[str] | None = None,
    ) -> None:
        self.catalog, self.item_of_row = Catalog.distinct(codes)
        self.codes: Ints = np.asarray(codes)
        self.item_ids = pd.RangeIndex(len(self.codes)) if item_ids is None else pd.Index(item_ids)
        if len(self.item_ids) != len(self.codes):
            raise ValueError(f"there are {len(self.item_ids):,} ids for {len(self.codes):,} codes")
        self.tokens = tokens
        """Each step's spelling, such as "<a_{code}>", if the table has one."""

    @classmethod
    def of(cls, codes: Any) -> "CodeTable":
        """From another table, a `Catalog` or an (items, depth) array."""
        if isinstance(codes, CodeTable):
            return codes
        return cls(codes.codes if isinstance(codes, Catalog) else codes)

    def __repr__(self) -> str:
        return f"CodeTable({len(self.codes):,} items, {len(self.catalog):,} distinct codes)"

    def ids(self, item: int) -> list[Any]:
        """The ids of all the rows behind one item of the catalogue."""
        return self.item_ids[self.item_of_row == item].tolist()

    def items(self, rows: ArrayLike) -> Ints:
        """The catalogue's items for these rows of the table."""
        rows = whole_numbers(rows, "rows")
        if len(rows) and not 0 <= rows.min() <= rows.max() < len(self.codes):
            raise ValueError(f"the table's items are rows 0 to {len(self.codes) - 1}")
        return self.item_of_row[rows]

    def shared(self) -> SharedCodes:
        counts = np.bincount(self.item_of_row)
        examples = [self.ids(item)[:2] for item in np.flatnonzero(counts > 1)[:3].tolist()]
        return SharedCodes(len(self.codes), len(counts), int(counts[counts > 1].sum()), examples)


def read_codes(path: str | Path) -> CodeTable:
    """Read a CSV, TSV or Parquet table of codes, or the index.json of LETTER and LC-Rec."""
    with files.opened(Path(path).expanduser()) as stream:
        content = stream.read()
        lists = lists_by_id(content)
        cells = _from_table(content) if lists is None else _spread(lists)
        cells = cells[~cells.reset_index().duplicated().to_numpy()]
        if cells.empty:
            raise ValueError("it holds no codes")
        if cells.index.has_duplicates:
            raise ValueError(f"item {cells.index[cells.index.duplicated()][0]!r} has two codes")
        numbers, spellings = zip(*(_numbers(cells[step]) for step in cells), strict=True)
    tokens = None if "{code}" in spellings else spellings
    return CodeTable(np.column_stack(numbers), cells.index.tolist(), tokens)


def lists_by_id(content: bytes) -> pd.Series | None:
    """A JSON object that maps ids to lists, or None for a file of another kind."""
    if not LISTS_BY_ID.match(content[:1000].decode("ascii", "ignore").replace("\0", "")):
        return None
    try:
        pairs = json.loads(files.decode(content), object_pairs_hook=tuple)  # keeps repeated ids
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is cut off, or is not one JSON object ({error})") from error
    for key, value in pairs:
        if not isinstance(value, list):
            raise ValueError(f"{key!r} has no list")
    return pd.Series([list(map(str, value)) for _, value in pairs], [key for key, _ in pairs])


class _CodeColumns(Columns):
    """The item column, and either a numbered column per step or one with the whole code."""

    def find(self, header: Sequence[str]) -> dict[str, int]:
        names = list(map(plain, header))
        families: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for place, name in enumerate(header):
            if match := STEP_NAME.fullmatch(name.strip().casefold()):
                families[match[1]].append((match[2].zfill(4), place))
        found = [sorted(family) for family in families.values() if len(family) > 1]
        found = found or [[("", names.index(name))] for name in WHOLE_CODE_NAMES if name in names]
        if len(found) != 1 or not self.count_in(header):
            raise ValueError(
                "expected an item_id column and one set of code columns, such as c0, c1, c2, "
                f"but found {', '.join(repr(name[:30]) for name in header[:12])}"
            )
        steps = {f"step {step}": place for step, (_, place) in enumerate(found[0], start=1)}
        return super().find(header) | steps


def _from_table(content: bytes) -> pd.DataFrame:
    table = tables.parse(content, _CodeColumns({"item": CATALOG_NAMES["item"]}, ("item",)))
    table = table.astype("string").fillna("")
    table = table[(table != "").any(axis=1)]
    if len(nameless := table.index[table["item"] == ""]):
        raise ValueError(f"line {nameless[0]} has no item id")
    cells = table.set_index("item")
    return _spread(cells["step 1"].str.findall(TOKENS_IN_A_CELL)) if cells.shape[1] == 1 else cells


def _spread(codes: pd.Series) -> pd.DataFrame:
    """From a list of tokens per item to a column per step."""
    lengths = codes.map(len)
    if lengths.nunique() > 1:
        raise ValueError(
            f"codes must be of one length, but item {lengths.idxmin()!r} has {lengths.min()} "
            f"tokens and item {lengths.idxmax()!r} has {lengths.max()}"
        )
    return pd.DataFrame(codes.tolist(), codes.index)


def _numbers(cells: pd.Series) -> tuple[Ints, str]:
    """One step's tokens as numbers, and the spelling that they share."""
    places, texts = pd.factorize(cells)
    numbers, spellings = [], set()
    for text in texts:
        if match := TOKEN.fullmatch(text):
            digits = match[1] or match[3]
            numbers.append(int(digits))
            spellings.add(f"{match[2] or ''}{{code}}{match[4] or ''}")
        if not match or len(spellings) > 1:
            raise ValueError(
                f"item {(cells == text).idxmax()!r} has the token {text[:40]!r}: a step's tokens "
                "must all be whole numbers from 0, or all be spelled alike, as in <a_12>"
            )
    return np.array(numbers)[places], spellings.pop()
