"""Walk down the prefixes of a catalogue, and see which products share them."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import traitlets

from recsight.arrays import Ints
from recsight.search import Catalog
from recsight.search.checks import whole_numbers
from recsight_widgets import names
from recsight_widgets.base import Validated, Widget, pack

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ITEMS = 1_000_000


class Categories(NamedTuple):
    names: list[str]  # commonest first, since only the first few get a colour; the last is ""
    numbers: Ints  # (items,)


class CodeTree(Widget):
    """A catalogue's codes as a tree. With no `catalog` it shows Beauty's RQ-KMeans codes.

    `catalog` is a `Catalog`, or an (items, depth) table of codes, which may repeat.
    `item_names` and `categories` have an entry per item row. Names are shown live and never saved.
    `token_labels` names the first step's tokens.
    """

    title = "Code tree"
    figure_size = (9.0, 3.8)

    prefix = Validated(help="The chosen tokens, from the first step on.").tag(sync=True)

    _codes = traitlets.Dict().tag(sync=True)
    _categories = traitlets.Dict().tag(sync=True)
    _live_categories = traitlets.Dict().tag(sync=True, live_only=True)
    _item_names = traitlets.List[str]().tag(sync=True, live_only=True)

    def __init__(
        self,
        catalog: Any = None,
        item_names: names.Names | None = None,
        categories: names.Names | None = None,
        prefix: Iterable[int] | None = None,
        token_labels: names.Names | None = None,
    ) -> None:
        live = None  # Amazon's categories of single items are not ours to save
        if catalog is None:
            from recsight import pretrained

            catalog = pretrained.catalog(names.DATASET, names.IDS)
            titles, departments = names.shipped_products()
            item_names = titles if item_names is None else item_names
            live = departments if categories is None else None
            if token_labels is None:
                token_labels = pretrained.token_labels(names.DATASET, names.IDS)
        if isinstance(catalog, Catalog):
            self.codes = catalog.codes
        else:
            distinct, merged = Catalog.distinct(catalog)
            self.codes = distinct.codes[merged]
        if (count := len(self.codes)) > MOST_ITEMS:
            raise ValueError(f"the code tree takes {MOST_ITEMS:,} items, not {count:,}")

        self.categories = _numbered(categories, count)
        self.token_labels = names.texts(token_labels, "token_labels", self.codes[:, 0].max() + 1)
        super().__init__(
            prefix=self._valid(self.branches(())[0][:1] if prefix is None else prefix),
            _codes=pack({"tokens": list(self.codes.T), "labels": self.token_labels}),
            _categories=pack(self.categories._asdict()),
            _live_categories={} if live is None else pack(_numbered(live, count)._asdict()),
            _item_names=names.texts(item_names, "item_names", count),
        )

    @property
    def items(self) -> Ints:
        """The rows of the items under the chosen prefix."""
        return self.under(self.prefix)

    def under(self, prefix: tuple[int, ...]) -> Ints:
        """The rows of the items whose code starts with `prefix`."""
        return np.flatnonzero((self.codes[:, : len(prefix)] == prefix).all(axis=1))

    def branches(self, prefix: tuple[int, ...]) -> tuple[Ints, Ints]:
        """The tokens that can follow `prefix`, and how many items each leads to, most first."""
        tokens, counts = np.unique(self.codes[self.under(prefix), len(prefix)], return_counts=True)
        order = np.argsort(-counts, kind="stable")
        return tokens[order], counts[order]

    def headline(self) -> str:
        mix = np.bincount(self.categories.numbers[self.items])
        commonest = self.categories.names[mix.argmax()]
        share = f", {mix.max() / mix.sum():.0%} of them {commonest}" if commonest else ""
        count = f"{mix.sum():,} of {len(self.codes):,} items"
        return f"CodeTree(prefix {self.prefix} holds {count}{share})"

    def draw(self, figure: "Figure") -> None:
        from recsight_widgets.code_tree.picture import draw

        draw(self, figure)

    @traitlets.validate("prefix")
    def _validate(self, proposal: Any) -> tuple[int, ...]:
        return self._valid(proposal["value"])

    def _valid(self, value: Any) -> tuple[int, ...]:
        prefix = tuple(whole_numbers(value, "prefix").tolist())
        if len(prefix) > self.codes.shape[1] or len(self.under(prefix)) == 0:
            raise ValueError(f"no item's code starts with {prefix}")
        return prefix


def _numbered(categories: names.Names | None, count: int) -> Categories:
    labels = names.texts(categories, "categories", count)[:count] or [""] * count
    known = [label for label, _ in Counter(labels).most_common() if label] + [""]
    numbers = {label: number for number, label in enumerate(known)}
    return Categories(known, np.array([numbers[label] for label in labels]))
