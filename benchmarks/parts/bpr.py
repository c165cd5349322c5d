"""BPR epochs on Beauty, beside RecBole, LensKit, Cornac and `implicit`, and ADAR's extra cost."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from peers import with_recbole
from recsight import bpr, data
from recsight.experiments.adar.design import NAMES
from rows import Peer, Row, at_best_batch

GRAPH_BATCH = 2048  # for all, since each step crosses the whole graph: larger is always faster
ADAR_EPOCHS = 4


def graph() -> Iterator[Row]:
    from peers import with_lenskit

    for backbone in ("lightgcn", "ngcf"):
        ours = _trained(backbone, 3, batch_size=GRAPH_BATCH)
        peers = [with_recbole.epoch(ours, [GRAPH_BATCH], pairs=20 * GRAPH_BATCH)]
        if backbone == "lightgcn":
            peers.append(Peer("LensKit", with_lenskit.epoch_seconds(ours)))
        work = f"{NAMES[backbone]} epoch, batch {GRAPH_BATCH}"
        yield Row(work, _epoch(ours), "s", peers, times=3)


def sequential() -> Iterator[Row]:
    from peers import with_cornac

    for backbone, sizes in [("sasrec", (64, 128, 256)), ("gru4rec", (512, 1024, 2048))]:
        ours = _trained(backbone, 3)
        cornac = partial(with_cornac.epoch_seconds, ours.config, ours.task.train, ours.task.n_items)
        peers = [
            at_best_batch("Cornac", cornac, sizes),
            with_recbole.epoch(ours, (64, 256, 512), pairs=1024),
        ]
        yield Row(f"{NAMES[backbone]} epoch", _epoch(ours), "s", peers, times=5)


def mf() -> Iterator[Row]:
    from peers import with_implicit

    ours = _trained("mf", 20, validate_every=1)
    curve = with_implicit.learning_curve(ours)
    epochs, spent, _ = curve[-1]
    recbole = with_recbole.epoch(ours, (2048, ours.config.batch_size), pairs=65536)
    peers = [Peer("`implicit`", spent / epochs), recbole]
    yield Row("BPR-MF epoch", _epoch(ours), "s", peers, at_most=0.25)

    history = ours.history.assign(spent=ours.history["seconds"].cumsum())
    best = max(recall for _, _, recall in curve)
    for share, words in [(0.8, "80% of "), (1.0, "")]:
        level = share * best
        reached = history["spent"].where(history["validation_recall"] >= level).min()
        peer = Peer("`implicit`", min(spent for _, spent, recall in curve if recall >= level))
        goal = f"{level:.4f}, {words}`implicit`'s best in {epochs} epochs"
        yield Row(f"BPR-MF to validation Recall@10 {goal}", reached, "s", [peer])


def adar() -> Iterator[Row]:
    """Scores start near 0, so the adaptive rule runs its longest chains in these first epochs."""
    for backbone, name in (NAMES | {"mf": "MF"}).items():
        base, extended = (
            _trained(backbone, ADAR_EPOCHS, synthetic=rule).history["seconds"].round(3)
            for rule in ("none", "adaptive")
        )
        extra = 100 * (extended[1:].sum() / base[1:].sum() - 1)  # the first epoch also warms up
        notes = {"seconds without": base.tolist(), "seconds with": extended.tolist()}
        work = f"ADAR's extra on {name}'s {base[1:].mean():.2f} s, epochs 2 to {ADAR_EPOCHS}"
        yield Row(work, extra, "%", at_most=30, notes=notes)


def _trained(backbone: str, epochs: int, **changes: Any) -> bpr.Model:
    changes.setdefault("validate_every", epochs)
    config = bpr.preset(backbone, epochs=epochs, **changes)
    return bpr.train(data.load("beauty"), config, device="cpu", progress=False)


def _epoch(model: bpr.Model) -> float:
    return float(model.history["seconds"].median())
