"""Drag each step's beam width, and watch which of a user's best items survive."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import traitlets

from recsight.search import PAPER_SCHEDULES, Outcome, Recording
from recsight.search.checks import at_least_one
from recsight.search.schedules import Schedule, checked_schedule
from recsight_widgets import names
from recsight_widgets.base import Validated, Widget, pack
from recsight_widgets.beam_explorer.toy import toy_tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TRACED = 20
MOST_NODES = 5_000_000
ROOMY = 16  # with no more nodes a step than this, each is drawn with its name


class BeamExplorer(Widget):
    """Beam search over users' whole scored trees, as `recsight.search.score_trees` makes them.

    With no `trees` it shows real Beauty test users, starting with one who loses something.
    `token_labels` names the first step's tokens, or holds such a list for every step.
    `item_names` has a name per item row; it is shown live and never saved.
    """

    title = "Beam explorer"
    figure_size = (9.0, 4.8)

    widths = Validated().tag(sync=True)
    k = Validated().tag(sync=True)
    user = Validated().tag(sync=True)
    step = Validated(help="How many steps have been taken.").tag(sync=True)
    locked = traitlets.Bool(False, help="Whether dragging holds the budget.").tag(sync=True)

    _trees = traitlets.Dict().tag(sync=True)
    _presets = traitlets.Dict().tag(sync=True)
    _token_labels = traitlets.List[list[str]]().tag(sync=True)
    _item_names = traitlets.List[str]().tag(sync=True, live_only=True)

    def __init__(
        self,
        trees: Recording | None = None,
        widths: Iterable[int] | None = None,
        k: int | None = None,
        user: int | None = None,
        token_labels: Iterable[Any] | None = None,
        item_names: names.Names | None = None,
        *,
        step: int | None = None,
        locked: bool = False,
    ) -> None:
        shipped = trees is None
        if trees is None:
            from recsight import pretrained

            trees = pretrained.trees()
            if token_labels is None:
                token_labels = pretrained.token_labels(names.DATASET, names.IDS)
            if item_names is None:
                item_names, _ = names.shipped_products()
        arrays = _whole_trees(trees)
        longest = max(int(counts.max()) for counts in trees.counts)
        self.trees, self._roomy = trees, longest <= ROOMY

        k = self._valid("k", min(trees.k, 3 if self._roomy else 10) if k is None else k)
        if widths is None:
            widths = (k if self._roomy else 50,) * trees.depth
        widths = self._valid("widths", widths)
        if user is None:
            user = _telling_user(trees.replay(widths, k)) if shipped else 0
        super().__init__(
            widths=widths,
            k=k,
            user=self._valid("user", user),
            step=self._valid("step", trees.depth if step is None else step),
            locked=locked,
            _trees=pack({**arrays, "k": trees.k, "roomy": self._roomy, "longest": longest}),
            _presets=_presets(trees.depth, longest),
            _token_labels=_per_step(token_labels, arrays["tokens"]),
            _item_names=names.texts(item_names, "item_names", int(arrays["items"].max()) + 1),
        )

    @classmethod
    def from_probabilities(
        cls, items: Mapping[Any, float], widths: Iterable[int] | None = None, **settings: Any
    ) -> Self:
        """A toy tree from each item's named tokens and probability: {"hair/shampoo": 0.2, ...}."""
        trees, token_labels = toy_tree(items)
        return cls(trees, widths, token_labels=token_labels, **settings)

    @property
    def outcome(self) -> Outcome:
        """What the present widths do to the present user's exact top k."""
        return self.trees[self.user].replay(self.widths, self.k)

    def headline(self) -> str:
        outcome = self.outcome
        fell_at, ranks = outcome.fell_at[0], outcome.fell_rank[0]
        losses = [
            f"; step {step} loses {np.sum(fell_at == step)}, "
            f"and needs width {ranks[fell_at == step].max()}"
            for step in np.unique(fell_at[fell_at > 0])
        ]
        who = f"user {self.user}, " if len(self.trees) > 1 else ""
        return (
            f"BeamExplorer({who}widths {self.widths}, budget {outcome.budget}: finds "
            f"{np.sum(fell_at == 0)} of the exact top {np.sum(fell_at >= 0)}{''.join(losses)})"
        )

    def draw(self, figure: "Figure") -> None:
        from recsight_widgets.beam_explorer.picture import Picture

        tree = self.trees[self.user]
        Picture(tree, self.outcome, self._token_labels, self._roomy).draw(figure)

    @traitlets.validate("widths", "k", "user", "step")
    def _validate(self, proposal: Any) -> Any:
        return self._valid(proposal["trait"].name, proposal["value"])

    def _valid(self, name: str, value: Any) -> Any:
        if name == "widths":
            return checked_schedule(value, self.trees.depth)
        if name == "k":
            if at_least_one(value, "k") > MOST_TRACED:
                raise ValueError(f"the explorer traces at most {MOST_TRACED} items, not k={value}")
            return int(value)
        most = len(self.trees) - 1 if name == "user" else self.trees.depth
        if not isinstance(value, int | np.integer) or not 0 <= value <= most:
            raise ValueError(f"{name} must be a whole number from 0 to {most}, not {value!r}")
        return int(value)


def _whole_trees(trees: Recording) -> dict[str, Any]:
    if not isinstance(trees, Recording) or trees.items is None:
        raise ValueError(
            "the explorer needs whole trees with their scores: make them with "
            "recsight.search.score_trees(scorer, catalog, users)"
        )
    if len(trees) == 0 or trees.counts[-1].min() == 0:
        raise ValueError("the explorer needs at least one user, and an item in each user's tree")
    if (nodes := sum(map(len, trees.parents))) > MOST_NODES:
        raise ValueError(
            f"these trees have {nodes:,} nodes and the explorer takes {MOST_NODES:,}: "
            "choose fewer users, as in trees[:10]"
        )
    return {
        name: getattr(trees, name) for name in ("counts", "parents", "tokens", "scores", "items")
    }


def _telling_user(outcome: Outcome) -> int:
    """The user whose loss is nearest to a third: enough to see, with most still found."""
    recall = outcome.user_recall
    return int(np.argmin(np.where(recall < 1, np.abs(recall - 2 / 3), np.inf)))


def _presets(depth: int, longest: int) -> dict[str, Schedule]:
    if longest <= ROOMY:
        widths = {"Greedy": 1, "Beam-2": 2, "Beam-3": 3, "Keep all": longest}
    elif depth == 4:
        return dict(PAPER_SCHEDULES)
    else:
        widths = {f"Beam-{width}": width for width in (10, 20, 50, 100)}
    return {
        name: (width,) * depth
        for name, width in widths.items()
        if width < longest or name == "Keep all"
    }


def _per_step(labels: Iterable[Any] | None, tokens: Sequence[Any]) -> list[list[str]]:
    """`token_labels` as a list per step, whether it covers the first step or all of them."""
    if labels is None:
        return []
    steps = [labels] if isinstance(labels, str | Mapping) else list(labels)
    if not all(isinstance(step, Iterable) and not isinstance(step, str) for step in steps):
        steps = [labels if isinstance(labels, str) else steps]
    if len(steps) not in (1, len(tokens)):
        raise ValueError(
            f"token_labels must name the first step's tokens or those of all {len(tokens)} steps, "
            f"not {len(steps)}"
        )
    return [
        names.texts(step, f"token_labels for step {d + 1}", int(tokens[d].max()) + 1)
        for d, step in enumerate(steps)
    ]
