"""The tree of every prefix that leads to an item."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from recsight.arrays import Ints
from recsight.search.checks import whole_numbers
from recsight.search.ragged import ranges


class Catalog:
    """Distinct codes of shape (items, depth). An item is its row number.

    Each prefix of a code is a *node*. The nodes of one depth are numbered in code order, so
    siblings are neighbours and "ties go to the smaller code" means "to the smaller node".
    Depth 0 holds the root alone, and the nodes of the last depth are the *leaves*.
    """

    def __init__(self, codes: ArrayLike) -> None:
        self.codes = _checked(codes)
        self.depth: int = self.codes.shape[1]
        self.sizes = tuple(int(column.max()) + 1 for column in self.codes.T)
        """How many tokens a scorer must cover at each step."""

        columns = _narrow_columns(self.codes)
        self.leaf_items: Ints = np.lexsort(columns[::-1])
        """The item at each leaf."""
        self.tokens: list[Ints] = []
        """tokens[d][node] is the last token of a node of depth d + 1."""
        self._first_child: list[Ints] = []

        # Read down the sorted codes: a new node opens wherever the prefix so far changes.
        opens = np.zeros(len(self), dtype=bool)
        opens[0] = True
        for column in columns:
            column = column[self.leaf_items]
            opens_parent = opens.copy()
            opens[1:] |= column[1:] != column[:-1]
            self.tokens.append(column[opens])
            first_child = np.flatnonzero(np.append(opens_parent[opens], True))
            self._first_child.append(first_child.astype(np.int32))
        if not opens.all():
            raise ValueError(self._describe_repeats(np.flatnonzero(~opens)))

        self._item_leaves = np.empty(len(self), dtype=np.int32)
        self._item_leaves[self.leaf_items] = np.arange(len(self))
        self.fanouts = tuple(int(np.diff(first).max()) for first in self._first_child)
        """The most children that one prefix has at each step."""

    @classmethod
    def distinct(cls, codes: ArrayLike) -> tuple[Self, Ints]:
        """Merge repeated codes. Returns the catalogue, and the item that each given row became.

        Items keep the order in which their codes first appear.
        """
        table = _checked(codes)
        order = np.lexsort(_narrow_columns(table)[::-1])
        opens = np.append(True, (table[order[1:]] != table[order[:-1]]).any(axis=1))
        first_row = np.empty(len(table), dtype=np.int64)
        first_row[order] = order[opens][opens.cumsum() - 1]
        kept_rows, items = np.unique(first_row, return_inverse=True)
        return cls(table[kept_rows]), items

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"Catalog({len(self):,} items, prefixes per step {self.prefix_counts})"

    @property
    def prefix_counts(self) -> tuple[int, ...]:
        """How many distinct prefixes there are after each step."""
        return tuple(len(tokens) for tokens in self.tokens)

    def child_counts(self, depth: int, nodes: Ints) -> Ints:
        first_child = self._first_child[depth]
        return first_child[nodes + 1] - first_child[nodes]

    def children(self, depth: int, nodes: Ints) -> tuple[Ints, Ints]:
        """The children of these nodes, family by family, and the size of each family."""
        counts = self.child_counts(depth, nodes)
        return ranges(self._first_child[depth][nodes], counts), counts

    def leaves(self, items: ArrayLike, name: str = "items") -> Ints:
        rows = whole_numbers(items, name)
        unknown = (rows < 0) | (rows >= len(self))
        if unknown.any():
            raise ValueError(
                f"{name} holds item {rows[unknown][0]}, "
                f"but the catalogue's items are 0 to {len(self) - 1}"
            )
        return self._item_leaves[rows]

    def paths(self, leaves: Ints) -> list[Ints]:
        """For each step, the node through which each of these leaves is reached."""
        path = [leaves]
        for first_child in self._first_child[:0:-1]:
            # Matching types spare searchsorted a converted copy of the whole level.
            path.append(first_child.searchsorted(path[-1].astype(np.int32), side="right") - 1)
        return path[::-1]

    def _describe_repeats(self, repeated_leaves: Ints) -> str:
        examples = "; ".join(
            f"items {self.leaf_items[leaf - 1]} and {self.leaf_items[leaf]} "
            f"share {tuple(self.codes[self.leaf_items[leaf]].tolist())}"
            for leaf in repeated_leaves[:3]
        )
        return (
            f"codes must be distinct, but {len(repeated_leaves):,} of them repeat an earlier one "
            f"({examples}): add a token that separates them, or merge them with Catalog.distinct"
        )


def _checked(codes: ArrayLike) -> Ints:
    try:
        table = np.asarray(codes)
    except ValueError as error:
        raise ValueError("codes must all have the same number of tokens") from error
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"codes must be a non-empty (items, depth) table, not shape {table.shape}")
    if table.dtype.kind not in "iu":
        raise ValueError(f"codes must be whole numbers, not {table.dtype}")
    table = table.astype(np.int64, copy=False)
    if table.min() < 0:
        raise ValueError(f"codes must not be negative, but one holds {table.min()}")
    return table


def _narrow_columns(codes: Ints) -> list[Ints]:
    """NumPy sorts 16-bit numbers by radix, many times faster than wide ones."""
    return [column.astype(np.uint16 if column.max() < 2**16 else np.int64) for column in codes.T]
