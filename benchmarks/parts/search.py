"""The search core without a model: replay, tuning, and catalogues of ten million items."""

import sys
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from scipy.special import log_softmax

from recsight import pretrained
from recsight.arrays import Floats, Ints
from recsight.search import PAPER_SCHEDULES, Catalog, beam_search, exact_top_k
from recsight.search.replay import Paths
from recsight.search.tuning import Tuner
from rows import Row, seconds


def replay() -> Iterator[Row]:
    beauty, sports = pretrained.recording("beauty"), pretrained.recording("sports")

    def once() -> float:
        return beauty.replay(PAPER_SCHEDULES["Front-151"]).search_recall

    first, later = 1000 * seconds(once), 1000 * seconds(once, repeats=21)
    yield Row(f"Replay of Beauty's {len(beauty):,} users in Python", later, "ms", at_most=10)
    yield Row("The first replay, which builds an index", first, "ms")
    tuning = seconds(partial(sports.tune, 151), repeats=3)
    yield Row(f"`tune(151)` on Sports' {len(sports):,} users", tuning, "s", at_most=2)
    yield Row(
        "`frontier(320)` on the same", seconds(partial(sports.frontier, 320), 3), "s", at_most=2
    )


def optimum() -> Iterator[Row]:
    """Compare with a tuner whose shortlists leave nothing out, which is exhaustive search."""
    for dataset in ("beauty", "sports"):
        recording = pretrained.recording(dataset, split="validation")
        exhaustive = Tuner(Paths(recording.counts, recording.parents, recording.k))
        exhaustive.shortlist = sys.maxsize
        gaps = exhaustive.frontier(320).search_recall - recording.frontier(320).search_recall
        work = f"Tuning's largest gap to the optimum on {dataset.title()}, budgets up to 320"
        notes = {"budgets with a gap": int((gaps > 0).sum()), "budgets": len(gaps)}
        yield Row(work, float(gaps.max()), "Search Recall", at_most=0.0005, notes=notes)


def catalogue() -> Iterator[Row]:
    for depth, size in [(8, 65_536), (4, 256)]:
        codes = random_codes(10_000_000, depth, size)
        build = partial(Catalog, codes)
        work = f"Catalogue of 10 million items, {depth} tokens of {size:,}"
        yield Row(work, seconds(build), "s", at_most=30)
        peak = peak_megabytes(build) + codes.nbytes / 1e6
        yield Row("Its memory, with the codes", peak, "MB", at_most=2000)

    sharp, flat = table_scorer(256, sharpness=4), table_scorer(256, sharpness=0.01)
    for items in (100_000, 10_000_000):
        catalog = Catalog(codes[:items])
        beam = partial(beam_search, sharp, catalog, range(1000), PAPER_SCHEDULES["Beam-50"])
        yield Row(f"Beam-50 on {items:,} items", seconds(beam), "ms a user", at_most=1)
    for users in (1000, 10_000):
        beam = partial(beam_search, sharp, catalog, range(users), (50, 50, 50, 10))
        yield Row(f"Its memory for {users:,} users", peak_megabytes(beam), "MB")
    exact = partial(exact_top_k, sharp, catalog, range(20), k=1000, softmax="children")
    yield Row("Exact top 1,000 on 10 million items", 1000 * seconds(exact) / 20, "ms a user")

    def hopeless() -> None:
        with suppress(ValueError):
            exact_top_k(flat, catalog, range(1000))
            sys.exit("a flat model should have reached max_expanded")

    yield Row("A flat model, until exact search stops with an error", seconds(hopeless), "s")
    yield Row("Its memory", peak_megabytes(hopeless), "MB")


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
