"""Which of a table's columns holds the user, the item, the time and the item's text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

ITEM_NAMES = "itemid item productid parentasin asin movieid businessid articleid sku iid product"
TEXT_NAMES = {
    "title": "title itemtitle producttitle movietitle itemname productname name",
    "brand": "brand brandname manufacturer",
    "categories": "categories category genres genre class",
    "keywords": "keywords tags",
}
ROW_NAMES = {
    "user": "userid user reviewerid customerid customer visitorid uid sessionid session",
    "item": ITEM_NAMES,
    "time": "timestamp unixreviewtime datetime eventtime eventtimestamp createdat ts time date",
    **TEXT_NAMES,
}
CATALOG_NAMES = {"item": f"{ITEM_NAMES} id", **TEXT_NAMES}
TIME_WORDS = re.compile(r"time|date|day|when|[_ ]at$|[_ ]ts$", re.IGNORECASE)
NO_TIME = "none"


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """'User ID', 'userId' and RecBole's 'user_id:token' are all one name."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", name.casefold())


@dataclass(frozen=True)
class Columns:
    """The roles to fill from a table, and how their columns are recognised."""

    usual: Mapping[str, str]  # for each role, the usual names of its column, likeliest first
    required: tuple[str, ...]
    chosen: Mapping[str, str] = field(default_factory=dict)  # by the user: a name or a number

    @property
    def numbered(self) -> bool:
        """Whether the user gave column numbers, as a table with no header needs."""
        return all(self.chosen.get(role, "").isdecimal() for role in self.required)

    def names(self, role: str) -> list[str]:
        return [plain(self.chosen[role])] if role in self.chosen else self.usual[role].split()

    def recognises(self, name: str) -> bool:
        return any(plain(name) in self.names(role) for role in self.usual)

    def count_in(self, header: Sequence[str]) -> int:
        """How many of the required roles a line names."""
        cells = set(map(plain, header))
        return sum(not cells.isdisjoint(self.names(role)) for role in self.required)

    def find(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each role's column."""
        cells = list(map(plain, header))
        listing = ", ".join(repr(name[:30]) for name in header[:12])
        found = {}
        for role in self.usual:
            if role == "time" and self.chosen.get(role) == NO_TIME:
                continue
            name = next((name for name in self.names(role) if name in cells), None)
            if name is not None and cells.count(name) > 1:
                raise ValueError(f"two columns are called {header[cells.index(name)]!r}")
            if name is not None:
                found[role] = cells.index(name)
            elif role in self.chosen:
                raise ValueError(f"there is no column {self.chosen[role]!r} among {listing}")
            elif role in self.required:
                option = role if "user" in self.required else "items_id"
                raise ValueError(
                    f"no {role} column is among {listing}: name it with {option_name(option)}, "
                    "by number if there is no header"
                )
        if "time" in self.usual and "time" not in self.chosen:
            if "time" in found and cells[found["time"]] == "time" and "date" in cells:
                found["date"] = cells.index("date")
            elif "time" not in found and (likely := list(filter(TIME_WORDS.search, header))):
                raise ValueError(
                    f"is {likely[0]!r} the time of each row? Name the column with "
                    f"{option_name('time')}, or give {NO_TIME!r} to keep the file's order"
                )
        named = [found[role] for role in ("user", "item", "time") if role in found]
        if len(set(named)) < len(named):
            raise ValueError("the user, item and time must be different columns")
        return found


def option_name(name: str) -> str:
    """An option as it is spelled in the shell and in Python."""
    return f"--{name.replace('_', '-')} ({name}= in Python)"
