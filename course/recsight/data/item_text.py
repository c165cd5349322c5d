"""Titles, brands and categories, from a table or from Amazon's metadata."""

import ast
import html
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from recsight.data import files, tables
from recsight.data.columns import Columns, option_name
from recsight.data.dataset import TEXT_COLUMNS

ASIN = re.compile(rb"""\{['"]asin['"]: ['"](\w+)""")


def read(path: Path, columns: Columns, wanted: set[str]) -> pd.DataFrame:
    """A table with an item column and at least one kind of text."""
    with files.opened(path) as stream:
        one_object_a_line = stream.read(100).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
        stream.seek(0)
        if one_object_a_line:
            table = _objects(stream, columns, wanted)
        else:
            table = tables.parse(stream.read(), columns)
        if table.filter(TEXT_COLUMNS).columns.empty:
            raise ValueError(
                "no column is a title, brand, categories or keywords: "
                f"name the one that describes each item with {option_name('title')}"
            )
    return table


def as_text(cell: Any) -> str:
    """A list is a path of categories. Of a list of such paths, the first is the main one."""
    if not isinstance(cell, list | np.ndarray):
        return "" if pd.isna(cell) else str(cell).strip()
    if len(cell) and isinstance(cell[0], list | np.ndarray):
        return as_text(cell[0])
    return " > ".join(map(as_text, cell))


def _objects(lines: Iterable[bytes], columns: Columns, wanted: set[str]) -> pd.DataFrame:
    """Amazon's metadata: a Python literal per line in 2014, and JSON in later releases."""
    records = {}
    for number, line in enumerate(lines, start=1):
        # Most products have too few reviews to matter, and parsing a literal is slow.
        asin = ASIN.match(line)
        if not line.strip() or (asin and asin[1].decode() not in wanted):
            continue
        try:
            text = line.decode("utf-8-sig").strip()
            record = ast.literal_eval(text) if text.startswith("{'") else json.loads(text)
            records[number] = {
                key: html.unescape(as_text(value))
                for key, value in record.items()
                if columns.recognises(key)
            }
        except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError(f"line {number} is cut off, or is not a product's record") from error
    table = pd.DataFrame.from_dict(records, orient="index")
    if table.empty:
        raise ValueError("it describes none of the items in the interactions")
    found = columns.find(list(table.columns))
    return pd.DataFrame({role: table.iloc[:, place] for role, place in found.items()})
