"""What a search asks of a model, and what it accepts in reply."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from recsight.arrays import Floats, Ints

SOFTMAXES = ("vocabulary", "level", "children")
"""What a token's probability is normalised over, from the widest set to the narrowest."""

ROUNDING = 1e-3
"""A log-probability up to this far above zero is rounding error, and counts as zero."""


class Session(Protocol):
    """A model at work on one batch of users, free to keep its cache between calls.

    Both methods return log-probabilities of the next token, a row per prefix. The rows of one
    depth are numbered in the order they were asked for, carrying on from call to call.
    """

    def root(self) -> Any:
        """Score each user's empty prefix. These are the rows of depth 0."""

    def extend(self, depth: int, parents: Ints, tokens: Ints) -> Any:
        """Score prefixes of length `depth`: rows `parents` of the depth before, plus `tokens`.

        There is at least one, and they come grouped by user, in the order of the batch.
        """


class StatefulScorer(Protocol):
    def start(self, users: Ints) -> Session: ...


Scorer = Callable[[Ints, Ints], Any] | StatefulScorer


class PlainSession:
    """A session around `scorer(users, prefixes)`, which spells each prefix out in full."""

    def __init__(self, scorer: Callable[[Ints, Ints], Any], users: Ints) -> None:
        self.scorer = scorer
        self.rows = {0: users[:, None]}  # per depth, a row is a user and then the tokens

    def root(self) -> Any:
        return self._score(self.rows[0])

    def extend(self, depth: int, parents: Ints, tokens: Ints) -> Any:
        new = np.column_stack([self.rows[depth - 1][parents], tokens])
        self.rows[depth] = np.concatenate([self.rows.get(depth, new[:0]), new])
        return self._score(new)

    def _score(self, rows: Ints) -> Any:
        return self.scorer(rows[:, 0].copy(), rows[:, 1:].copy())


def start_session(scorer: Scorer, users: Ints) -> Session:
    return scorer.start(users) if hasattr(scorer, "start") else PlainSession(scorer, users)


def resolve_softmax(scorer: Scorer, wanted: str | None) -> tuple[str, bool]:
    """The softmax to search with, and whether the scorer's output must be renormalised for it.

    A scorer may name its own in a `softmax` attribute. One that doesn't is taken at its word.
    """
    own = getattr(scorer, "softmax", None)
    if not isinstance(own, str):  # on a torch module, it may well be a layer
        own = "vocabulary" if wanted == "vocabulary" else "level"
    softmax = own if wanted is None else wanted
    for name in (own, softmax):
        if name not in SOFTMAXES:
            raise ValueError(f"softmax must be one of {', '.join(SOFTMAXES)}, not {name!r}")
    if SOFTMAXES.index(softmax) < SOFTMAXES.index(own):
        raise ValueError(
            f"the scorer's softmax is over the {own}, and can't widen to the {softmax}"
        )
    return softmax, softmax != own or softmax == "children"


def log_probabilities(output: Any, rows: int, tokens: int, step: int) -> Floats:
    """A scorer's output as float32, checked to be what the prefix bound relies on."""
    if hasattr(output, "detach"):  # a torch tensor, of any type and on any device
        output = output.detach().cpu().float().numpy()
    with np.errstate(over="ignore"):  # too unlikely for float32 is impossible
        table = np.asarray(output, dtype=np.float32)
    if table.ndim != 2 or len(table) != rows or table.shape[1] < tokens:
        raise ValueError(
            f"at step {step} the scorer returned shape {table.shape}, not ({rows}, {tokens}): "
            "it needs a row for each prefix and a column for each token"
        )
    highest = table.max()
    if np.isnan(highest):
        raise ValueError(f"at step {step} the scorer returned NaN")
    if highest > ROUNDING:
        raise ValueError(
            f"at step {step} the scorer returned a positive score ({highest:.3g}), which no "
            "log-probability is: if these are raw logits, apply log_softmax"
        )
    return np.minimum(table, 0) if highest > 0 else table


def renormalised(log_probs: Floats, counts: Ints) -> Floats:
    """A log-softmax within each run of `counts` values. An impossible run stays impossible."""
    starts = counts.cumsum() - counts
    peaks = np.maximum(np.maximum.reduceat(log_probs, starts), np.finfo(np.float32).min)
    shifted = log_probs - peaks.repeat(counts)
    totals = np.maximum(np.add.reduceat(np.exp(shifted), starts), 1)
    return shifted - np.log(totals).repeat(counts)
