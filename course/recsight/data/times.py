"""A column of dates or epoch times, as something to sort by and as seconds."""

import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from recsight.arrays import Floats, Ints
from recsight.data.columns import option_name

NUMBER = r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?"
GROUPED = r"\d{1,3}([,. '\x{a0}\x{202f}]\d{3}){2,}"  # 1,405,296,000: two marks can't be decimal
EPOCH_SECONDS = (1e8, 4e9)  # 1973 to 2096


def parse(column: pd.Series, time_format: str | None) -> tuple[Ints | Floats, Floats | None]:
    """Keys that sort the rows, and seconds since 1970 unless the column is a plain counter."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return _from_dates(pd.to_datetime(column, utc=True))
    if pd.api.types.is_numeric_dtype(column) and not time_format:
        return _from_numbers(column.to_numpy())
    text = column.astype("string")
    if time_format:
        return _from_dates(_dates(text, [time_format]))
    if (grouped := text.str.fullmatch(GROUPED)).any():
        text = text.mask(grouped, text.str.replace(r"\D", "", regex=True))
    numeric = text.str.fullmatch(NUMBER)
    if not numeric.iloc[0]:
        return _from_dates(_dates(text, _possible_formats(text.iloc[0])))
    if not numeric.all():
        raise ValueError(f"{_where(text[~numeric])} is not a number, like the times above it")
    whole = text.str.fullmatch(r"\d{1,18}|[1-8]\d{18}").all()  # floats would round nanoseconds
    return _from_numbers(text.astype("int64[pyarrow]" if whole else "float64[pyarrow]").to_numpy())


def _from_dates(dates: pd.Series) -> tuple[Ints, Floats]:
    moments = dates.dt.tz_localize(None).to_numpy()
    return moments.astype(np.int64), (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _from_numbers(numbers: Ints | Floats) -> tuple[Ints | Floats, Floats | None]:
    """Epoch times in seconds, milli-, micro- or nanoseconds: their size says which."""
    low, high = EPOCH_SECONDS
    units = 1000.0 ** np.searchsorted(low * 1000.0 ** np.arange(1, 4), numbers, side="right")
    seconds = numbers / units
    if not ((low <= seconds) & (seconds < high)).all():
        return numbers, None
    return numbers if (units == units[0]).all() else seconds, seconds


def _possible_formats(example: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # pandas warns when only one order can fit
        guesses = [guess_datetime_format(example, dayfirst=first) for first in (False, True)]
    if guesses[0] is None or guesses[0].startswith("%Y"):
        return ["ISO8601", *filter(None, guesses[:1])]
    return list(dict.fromkeys(filter(None, guesses)))


def _dates(text: pd.Series, formats: list[str]) -> pd.Series:
    """Read every row in one format, refusing to choose between two that both fit."""
    readings = [pd.to_datetime(text, format=form, utc=True, errors="coerce") for form in formats]
    best, *others = sorted(readings, key=lambda dates: dates.isna().sum())
    advice = f"give the format with {option_name('time_format')}, such as '%d/%m/%Y %H:%M'"
    if best.isna().any():
        raise ValueError(f"{_where(text[best.isna()])} can't be read as a time: {advice}")
    for other in others:
        if other.notna().all() and (other != best).any():
            raise ValueError(f"{_where(text[other != best])} may be day or month first: {advice}")
    return best


def _where(cells: pd.Series) -> str:
    return f"line {cells.index[0]}: {cells.iloc[0][:40]!r}"
