"""From a file in any supported format to a table with one column per role.

The table's index is the line number in the file, for error messages.
"""

import csv
import io
import json
import re
import warnings
from dataclasses import replace
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet

from recsight.data import files
from recsight.data.columns import Columns, option_name

DELIMITERS = ",;\t|"
HEADER_WITHIN = 50  # lines
MAX_PARQUET_ROWS = 50_000_000
SEQUENCE_FILE = re.compile(r"[\d \r\n]+")


def parse(content: bytes, columns: Columns) -> pd.DataFrame:
    if content.startswith(b"PAR1"):
        return _parquet(content, columns)
    text = files.decode(content).rstrip(" \r\n\x1a")
    if text.lstrip().startswith("{"):
        return _json_lines(text.lstrip(), columns)
    if "user" in columns.required and not columns.numbered and SEQUENCE_FILE.fullmatch(text):
        return _sequences(text)
    return _delimited(text, columns)


def _select(table: pa.Table, header: list[str], found: dict[str, int]) -> pd.DataFrame:
    frame = pa.table({role: table[header[place]] for role, place in found.items()}).to_pandas(
        integer_object_nulls=True  # or one missing id would round all the long ones
    )
    return frame.set_axis(frame.index + 1)


def _parquet(content: bytes, columns: Columns) -> pd.DataFrame:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
    if file.metadata.num_rows > MAX_PARQUET_ROWS:
        raise ValueError(f"it holds more than the limit of {MAX_PARQUET_ROWS:,} rows")
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    files.check_size(sum(group.total_byte_size for group in groups))
    header = file.schema_arrow.names
    found = columns.find(header)
    return _select(file.read([header[place] for place in set(found.values())]), header, found)


def _json_lines(text: str, columns: Columns) -> pd.DataFrame:
    """Raw Amazon reviews, and any other file with a JSON object per line."""
    try:
        first, _ = json.JSONDecoder().raw_decode(text)
    except ValueError as error:
        raise ValueError("its first line is not JSON: is this a file of item text?") from error
    header = list(first)
    found = columns.find(header)
    # Review text is most of the file, and a schema lets the parser pass over it.
    schema = pa.table({header[place]: [first[header[place]]] for place in found.values()}).schema
    options = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="ignore")
    table = pyarrow.json.read_json(pa.BufferReader(text.encode()), parse_options=options)
    return _select(table, header, found)


def _sequences(text: str) -> pd.DataFrame:
    """S3-Rec's format: on each line a user, then that user's items in order."""
    lines = enumerate(map(str.split, text.splitlines()), start=1)
    histories = {number: (cells[0], cells[1:]) for number, cells in lines if cells}
    table = pd.DataFrame.from_dict(histories, orient="index", columns=["user", "item"])
    if not table["user"].is_unique:
        raise ValueError(
            "a user starts two lines, so this is not a sequence file. If it is a table with no "
            f"header, give column numbers, as with {option_name('user')}"
        )
    return table.explode("item")


def _delimited(text: str, columns: Columns) -> pd.DataFrame:
    """CSV, TSV and RecBole's atomic files."""
    content = text.replace("\r\n", "\n").replace("\r", "\n").encode()
    top = [line.decode() for line in islice(io.BytesIO(content), HEADER_WITHIN)] or [""]
    named = replace(columns, chosen={}) if columns.numbered else columns
    # The header is the first line that names our columns: any above it are a title.
    start = max(
        range(len(top)),
        key=lambda row: (named.count_in(_cells(top[row])[1]), bool(top[row].strip())),
    )
    delimiter, header = _cells(top[start])
    skipped = start + 1
    if columns.numbered:
        if not named.count_in(header):
            skipped = start  # it is a row like any other
        header = [str(number + 1) for number in range(len(header))]
    found = columns.find(header)
    content = content[len("".join(top[:skipped]).encode()) :]
    table = _rows(content, delimiter, len(header), first_line=skipped + 1)
    table.index = pd.RangeIndex(len(table)) + skipped + 1
    table = pd.DataFrame({role: table[place].str.strip() for role, place in found.items()})
    repeated_header = table["item"] == header[found["item"]].strip()  # left by joining files
    return table if columns.numbered else table[~repeated_header]


def _rows(content: bytes, delimiter: str, width: int, first_line: int) -> pd.DataFrame:
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        try:
            table = pd.read_csv(
                io.BytesIO(content),
                sep=delimiter,
                names=range(width + 1),  # one to spare, for rows that end in a delimiter
                index_col=False,
                dtype=str,
                na_filter=False,
                skipinitialspace=True,
                skip_blank_lines=False,
            )
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            raise ValueError(
                "a row has more cells than the header, or a quote is never closed. "
                f"Counting from line {first_line}: {error}"
            ) from error
    if len(overfull := table.index[table[width] != ""]):
        raise ValueError(f"line {first_line + overfull[0]} has more cells than the header")
    return table


def _cells(line: str) -> tuple[str, list[str]]:
    """A line's delimiter and its cells."""
    line = line[:10_000].strip("\n")
    delimiter = max(DELIMITERS, key=line.count) if set(DELIMITERS) & set(line) else " "
    return delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
