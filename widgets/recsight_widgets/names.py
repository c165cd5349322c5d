"""What widgets call items: labels that may be saved, and titles that are only shown live."""

from collections.abc import Iterable, Mapping
from typing import Any

DATASET, IDS = "beauty", "rq-kmeans"  # what a widget shows when it is given nothing

Names = Iterable[Any] | Mapping[int, Any]


def texts(names: Names | None, what: str, count: int = 0) -> list[str]:
    """A string per row number, empty where a name is missing. A list must cover `count` rows."""
    if names is None:
        return []
    if isinstance(names, str):
        raise ValueError(f"{what} must be a list of names, not one string")
    if isinstance(names, Mapping):
        if not all(hasattr(row, "__index__") for row in names):
            raise ValueError(f"{what} must be a list, or a dict whose keys are row numbers")
        names = [names.get(row) for row in range(max(count, max(names, default=-1) + 1))]
    found = ["" if _is_missing(name) else str(name) for name in names]
    if len(found) < count:
        raise ValueError(f"{what} needs {count:,} names, one per row, but has {len(found):,}")
    return found


def _is_missing(name: Any) -> bool:
    """None, NaN or pandas' NA, told apart from a name that happens to read "nan"."""
    return not isinstance(name, str) and str(name) in {"None", "nan", "<NA>"}


def shipped_products() -> tuple[Names | None, Names | None]:
    """The default data set's titles and departments, if the data is on this machine."""
    from recsight import data

    if not data.available(DATASET):
        return None, None
    items = data.load(DATASET).items
    # In "Beauty > Makeup > Face", the department is Makeup.
    return items["title"], items["categories"].str.extract(r"> ([\w &]*\w)", expand=False)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
