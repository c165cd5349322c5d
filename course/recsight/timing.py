"""How long decoders take on one model, and where that time goes."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from recsight.arrays import Ints
from recsight.search import Catalog, Ranking, Scorer, Session, beam_search, exact_top_k
from recsight.search.exact import MAX_EXPANDED
from recsight.search.expansion import Seen
from recsight.search.scorers import start_session

Widths = tuple[int, ...] | None
"""A beam's widths, or None for exact search."""


def decode(
    scorer: Scorer, catalog: Catalog, users: Ints, widths: Widths, k: int = 10, **options: Any
) -> Ranking:
    if widths is None:
        return exact_top_k(scorer, catalog, users, k, **options)
    return beam_search(scorer, catalog, users, widths, **options)


def time_decoders(
    scorer: Scorer,
    catalog: Catalog,
    users: Ints,
    decoders: Mapping[str, Widths],
    users_per_call: int = 1,
    k: int = 10,
    *,
    exclude: Seen | None = None,
    softmax: str | None = None,
    max_expanded: int = MAX_EXPANDED,
) -> pd.DataFrame:
    """A row per call and decoder, in milliseconds per user: encoder, decoder, search and total.

    Decoders take turns in a shuffled order, so that a busy moment on the machine favours none.
    """

    def run(scorer: Scorer, call: slice, widths: Widths) -> None:
        seen = None if exclude is None else exclude[call]
        limit = {"max_expanded": max_expanded} if widths is None else {}
        decode(scorer, catalog, users[call], widths, k, exclude=seen, softmax=softmax, **limit)

    calls = [slice(start, start + users_per_call) for start in range(0, len(users), users_per_call)]
    for widths in decoders.values():  # a first call pays for setting up
        run(scorer, calls[0], widths)
    random = np.random.default_rng(0)
    rows = []
    for call, batch in enumerate(calls):
        for name in random.permutation(list(decoders)).tolist():
            watch = _Stopwatch(scorer)
            watch.timed("total", run, watch, batch, decoders[name])
            size = len(users[batch])
            per_user = {part: 1000 * spent / size for part, spent in watch.seconds.items()}
            rows.append({"name": name, "call": call, **per_user})
    table = pd.DataFrame(rows).set_index(["name", "call"]).sort_index()
    return table.assign(search=table["total"] - table["encoder"] - table["decoder"])


class _Stopwatch:
    """A scorer, and its session too, that passes each request on and times it."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.softmax = getattr(scorer, "softmax", None)
        self.seconds = dict.fromkeys(("total", "encoder", "decoder"), 0.0)

    def timed(self, part: str, function: Callable[..., Any], *arguments: Any) -> Any:
        started = time.perf_counter()
        result = function(*arguments)
        self.seconds[part] += time.perf_counter() - started
        return result

    def start(self, users: Ints) -> Session:
        self.session = self.timed("encoder", start_session, self.scorer, users)
        return self

    def root(self) -> Any:
        return self.timed("decoder", self.session.root)

    def extend(self, depth: int, parents: Ints, tokens: Ints) -> Any:
        return self.timed("decoder", self.session.extend, depth, parents, tokens)
