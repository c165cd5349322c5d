"""Time BPR epochs and ADAR's extra cost on Beauty. Run: python benchmarks/bpr.py

Install `implicit` to have its BPR-MF timed beside ours. Times are wall clock: use an idle machine.
"""

import json
import time
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_matrix
from tabulate import tabulate

from recsight import bpr, data, metrics
from recsight.bpr.ranking import top_items
from recsight.provenance import environment

Row = tuple[str, float, float | None]  # what was measured, the figure, and its upper target

# A third of RecBole's graph epochs (10.3 s and 21.2 s) and a fifth of its sequential ones (26 s
# and 100 s). Those figures are from an earlier two-core trial; RecBole is not run here.
EPOCH_TARGETS = {"mf": 0.25, "lightgcn": 3.4, "ngcf": 7.0, "gru4rec": 5.2, "sasrec": 20.0}
ADAR_TARGET = 30.0  # per cent on top of the base epoch
MF_RECALLS = (0.03, 0.04, 0.05)


def run(beauty: data.Dataset, backbone: str, epochs: int, **changes: Any) -> bpr.Model:
    config = bpr.preset(backbone, **{"epochs": epochs, "validate_every": epochs} | changes)
    return bpr.train(beauty, config, device="cpu", progress=False)


def settled_seconds(model: bpr.Model) -> float:
    """The median of the run's second half, since the first epoch also warms up."""
    seconds = model.history["seconds"]
    return float(seconds[len(seconds) // 2 :].median())


def epochs(beauty: data.Dataset) -> Iterator[Row]:
    for backbone in ("mf", "lightgcn", "ngcf"):
        model = run(beauty, backbone, 2, batch_size=2048)
        target = None if backbone == "mf" else EPOCH_TARGETS[backbone]
        yield f"{backbone} epoch, batch 2048 (s)", settled_seconds(model), target


def presets_and_adar(beauty: data.Dataset) -> Iterator[Row]:
    """Early scores are near 0, so the adaptive rule runs longer chains then than later."""
    lengths = {"mf": 10, "lightgcn": 6, "ngcf": 3, "mixgcf": 3, "sasrec": 3, "gru4rec": 2}
    for backbone, length in lengths.items():
        base, adar = (
            run(beauty, backbone, length),
            run(beauty, backbone, length, synthetic="adaptive"),
        )
        seconds = settled_seconds(base)
        yield (
            f"{backbone} epoch, preset batch {base.config.batch_size} (s)",
            seconds,
            EPOCH_TARGETS.get(backbone),
        )
        yield f"{backbone} validation (s)", base.epochs[-1].validation_seconds, None
        first = 100 * (adar.epochs[0].seconds / seconds - 1)
        yield f"{backbone} with ADAR, extra in epoch 1 (%)", first, None
        later = 100 * (adar.epochs[-1].seconds / seconds - 1)
        yield f"{backbone} with ADAR, extra in epoch {length} (%)", later, ADAR_TARGET


def against_implicit(beauty: data.Dataset) -> Iterator[Row]:
    """Training seconds until each reaches a validation Recall@10, or NaN if it doesn't."""
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    ours = run(beauty, "mf", 20, validate_every=2)
    history, task = ours.history, ours.task
    curves = {
        "ours": list(zip(history["seconds"].cumsum(), history["validation_recall"], strict=True))
    }

    peer = BayesianPersonalizedRanking(
        64,
        learning_rate=0.1,  # with the next, the best of five pairs tried on validation
        regularization=0.01,
        iterations=20,
        random_state=np.random.default_rng(0),  # a plain seed would repeat its draws in each fit
        num_threads=torch.get_num_threads(),
    )
    pairs, spent, curves["implicit"] = csr_matrix(task.seen.matrix, dtype=np.float32), 0.0, []
    for _ in range(10):
        started = time.perf_counter()
        peer.fit(pairs, show_progress=False)  # continues from its current vectors
        spent += time.perf_counter() - started
        vectors = map(torch.from_numpy, (peer.user_factors, peer.item_factors))
        ranked = top_items(*vectors, task.seen.matrix, 10)
        curves["implicit"].append(
            (spent, np.nanmean(metrics.recall(ranked, task.validation.targets)))
        )
    yield "implicit epoch (s)", spent / 200, None
    yield (
        "implicit's best validation Recall@10 (%)",
        100 * max(r for _, r in curves["implicit"]),
        None,
    )
    for level in MF_RECALLS:
        for name, curve in curves.items():
            seconds = min((seconds for seconds, recall in curve if recall >= level), default=np.nan)
            yield f"MF to validation Recall@10 {level:.0%}, {name} (s)", seconds, None


def main() -> None:
    beauty = data.load("beauty")
    rows = [*epochs(beauty), *presets_and_adar(beauty)]
    if find_spec("implicit"):
        rows += against_implicit(beauty)
    table = [
        (name, figure, target, None if target is None else "met" if figure <= target else "MISSED")
        for name, figure, target in rows
    ]
    print(tabulate(table, ["", "measured", "target", ""], "github", floatfmt=".3g"))
    print(json.dumps({"threads": torch.get_num_threads(), **environment()}))


if __name__ == "__main__":
    main()
