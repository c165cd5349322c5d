"""Time the search core and check its targets. Run: python benchmarks/search.py [PART ...]

The parts are scale, decoding, tuning and optimum. The last is slow, and runs only if named.
"""

import json
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from scipy.special import log_softmax
from tabulate import tabulate

from recsight import data, pretrained
from recsight.arrays import Floats, Ints
from recsight.provenance import environment
from recsight.search import PAPER_SCHEDULES, Catalog, beam_search, exact_top_k, record
from recsight.search.replay import Paths
from recsight.search.tuning import Tuner
from recsight.timing import time_decoders

Row = tuple[str, float, float | None]  # what was measured, the figure, and its upper target


def seconds(task: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        task()
        times.append(time.process_time() - started)
    return float(np.median(times))


def peak_megabytes(task: Callable[[], object]) -> float:
    tracemalloc.start()
    task()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def random_codes(items: int, depth: int, size: int) -> Ints:
    """Distinct by construction: a code's first tokens spell out a number drawn just once."""
    rng = np.random.default_rng(0)
    codes = rng.integers(size, size=(items, depth))
    numbers = rng.choice(2**32, items, replace=False)
    for column in codes.T[: 32 // (size.bit_length() - 1)]:
        numbers, column[:] = np.divmod(numbers, size)
    return codes


def table_scorer(size: int, sharpness: float) -> Callable[[Ints, Ints], Floats]:
    """A model that costs almost nothing: each prefix gets one of 61 fixed distributions."""
    logits = sharpness * np.random.default_rng(0).normal(size=(61, size))
    table = log_softmax(logits, axis=1).astype(np.float32)
    return lambda users, prefixes: table[(users + prefixes.sum(axis=1) + prefixes.shape[1]) % 61]


def scale() -> Iterator[Row]:
    for depth, size in [(8, 65_536), (4, 256)]:
        codes = random_codes(10_000_000, depth, size)
        name, build = f"10M items, {depth} x {size:,}", partial(Catalog, codes)
        yield f"{name}: build, s", seconds(build), 30
        yield f"{name}: peak MB with its codes", peak_megabytes(build) + codes.nbytes / 1e6, 2000

    sharp, flat = table_scorer(256, sharpness=4), table_scorer(256, sharpness=0.01)
    for items in (100_000, 10_000_000):
        catalog = Catalog(codes[:items])
        beam = partial(beam_search, sharp, catalog, range(1000), PAPER_SCHEDULES["Beam-50"])
        yield f"{items:,} items: Beam-50, ms a user", seconds(beam), None
    for users in (1000, 10_000):
        beam = partial(beam_search, sharp, catalog, range(users), (50, 50, 50, 10))
        yield f"10M items: Beam-50 for {users:,} users, peak MB", peak_megabytes(beam), None
    exact = partial(exact_top_k, sharp, catalog, range(20), k=1000, softmax="children")
    yield "10M items: exact top 1,000, ms a user", 1000 * seconds(exact) / 20, None

    def hopeless() -> None:
        with suppress(ValueError):
            exact_top_k(flat, catalog, range(1000))
            sys.exit("a flat model should have reached max_expanded")

    yield "10M items, flat model: s until it stops", seconds(hopeless), None
    yield "10M items, flat model: peak MB", peak_megabytes(hopeless), None


def decoding() -> Iterator[Row]:
    tiger = pretrained.tiger("beauty", "rq-kmeans")
    if data.available("beauty"):
        name, histories = "Beauty", data.leave_one_out(data.load("beauty")).test.histories
    else:
        name, histories = "simulated shoppers", tiger.simulate_shoppers(2048)
    scorer, users = tiger.scorer(histories), np.arange(2048)
    expanded = exact_top_k(scorer, tiger.catalog, users).expanded
    yield f"{name}: exact top 10, mean prefixes", expanded.mean(), 120
    recording = partial(record, scorer, tiger.catalog, users)
    yield f"{name}: record, ms a user", 1000 * seconds(recording) / len(users), None

    decoders = {"Beam-50": PAPER_SCHEDULES["Beam-50"], "exact top 10": None}
    for per_call, timed in [(128, users), (1, users[:256])]:
        times = time_decoders(scorer, tiger.catalog, timed, decoders, per_call)
        for decoder, row in times.groupby("name").mean().iterrows():
            label = f"{name}: {decoder}, {per_call} a call"
            yield f"{label}, ms a user", row["total"], None
            yield f"{label}, of which search", row["search"], 1


def tuning() -> Iterator[Row]:
    beauty, sports = pretrained.recording("beauty"), pretrained.recording("sports")

    def replay() -> float:
        return beauty.replay(PAPER_SCHEDULES["Front-151"]).search_recall

    yield "Beauty: first replay, which builds an index, ms", 1000 * seconds(replay), None
    yield "Beauty: replay, ms", 1000 * seconds(replay, repeats=21), 10
    yield "Sports: tune(151), s", seconds(partial(sports.tune, 151)), 2
    yield "Sports: frontier(320), s", seconds(partial(sports.frontier, 320)), 2


def optimum() -> Iterator[Row]:
    """Compare with a tuner whose shortlists leave nothing out, which is exhaustive search."""
    for dataset in ("beauty", "sports"):
        recording = pretrained.recording(dataset, split="validation")
        exhaustive = Tuner(Paths(recording.counts, recording.parents, recording.k))
        exhaustive.shortlist = sys.maxsize
        gaps = exhaustive.frontier(320).search_recall - recording.frontier(320).search_recall
        yield f"{dataset}: largest gap to the optimum, budgets up to 320", gaps.max(), 0.0005


def main() -> None:
    parts = {part.__name__: part for part in (scale, decoding, tuning, optimum)}
    table = [
        (name, figure, target, "" if target is None else "met" if figure <= target else "MISSED")
        for part in sys.argv[1:] or ["scale", "decoding", "tuning"]
        for name, figure, target in parts[part]()
    ]
    print(tabulate(table, ["measure", "figure", "at most", ""], "github", floatfmt=".4g"))
    print(json.dumps(environment()))


if __name__ == "__main__":
    main()
