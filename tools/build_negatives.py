"""Rebuild the data of lessons 08 to 10 and their widgets: python tools/build_negatives.py FOLDER

It trains on Beauty and writes course/recsight/pretrained/negatives/. Runs are kept in FOLDER, so a
killed build resumes. Every setting is written here, so that a changed preset changes nothing.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import normalize

from recsight import bpr, data, provenance
from recsight.adar.negatives import Adar
from recsight.arrays import Ints
from recsight.bpr.item_sets import ItemSets
from recsight.bpr.samplers import SAMPLERS
from recsight.bpr.tasks import Batch
from recsight.metrics import mean_interval
from recsight.pretrained import negatives as shipped
from recsight.pretrained.negatives import CANDIDATES, EXAMPLES
from recsight.storage import replacing
from recsight.training import seeded

Arrays = dict[str, Any]
Settings = dict[str, Any]

GRAPH: Settings = {"encoder": "lightgcn", "dim": 64, "layers": 3, "batch_size": 8192}
GRAPH |= {"learning_rate": 2e-2, "l2": 3e-3, "epochs": 40, "validate_every": 2, "patience": 8}
GRU: Settings = {"encoder": "gru4rec", "dim": 64, "layers": 1, "hidden": 128, "dropout": 0.2}
GRU |= {"max_length": 50, "batch_size": 1536, "learning_rate": 3e-3, "layer_pace": 1.0, "l2": 0.0}
GRU |= {"epochs": 40, "validate_every": 4, "patience": 8}
ADAR = {"strength": 0.3, "schedule": "linear", "steps": 20, "omega": 1.0, "k": 1.0}
VARIANTS: dict[str, Settings] = {
    "adaptive": {"synthetic": "adaptive", **ADAR},
    "none": {},
    "noise": {"synthetic": "noise", "strength": ADAR["strength"]},
    "l2": {"l2": 1e-2},
}
AHNS_AIM: Settings = {"alpha": 1.0, "beta": 10.0}
SEEDS = (0,)
STAGE_OF_RUN = {"lightgcn-early": "early", "lightgcn": "trained"}
DRAWS, PAIRS, UNSEEN_SHOWN, BAND_CHAINS, NEAREST = 1000, 1024, 1200, 200, 5
FEWEST_ITEMS = 10  # in an example user's training set, so that some are held out too


def plan() -> Iterator[tuple[str, str, Settings]]:
    """Each run's name, variant and settings."""
    yield "lightgcn-early", "early", GRAPH | {"epochs": 1}
    yield "lightgcn", "none", GRAPH
    for seed in SEEDS:
        for variant, changes in VARIANTS.items():
            yield f"gru4rec-{variant}-{seed}", variant, GRU | changes | {"seed": seed}


def describe(model: bpr.Model, test: pd.DataFrame) -> dict[str, Any]:
    config, history = model.config, model.history
    recall, _, high = mean_interval(test["recall@10"])
    columns = ["epoch", "loss", "gradient_weight", "false_negative_rate", "validation_recall"]
    return {
        "encoder": config.encoder,
        "seed": config.seed,
        "users": len(test),
        "recall@10": recall,
        "margin": high - recall,
        "ndcg@10": test["ndcg@10"].mean(),
        "best_epoch": model.best_epoch,
        "epoch_cpu_seconds": history["cpu_seconds"].median(),
        "user_length": float(np.linalg.norm(model.vectors()[0], axis=1).mean()),
        "config": config.settings(),
        "history": {name: [_rounded(value) for value in history[name]] for name in columns},
    }


def _rounded(value: float) -> float | None:
    return None if np.isnan(value) else round(value, 6)


def kinds_for(model: bpr.Model, user: int) -> Ints:
    task, kinds = model.task, np.full(model.task.n_items, shipped.UNSEEN, np.uint8)
    kinds[task.validation.targets[user]] = kinds[task.test.targets[user]] = shipped.HELD_OUT
    kinds[task.train[user]] = shipped.TRAINING
    return kinds


def sample(
    model: bpr.Model, encoding: bpr.Encoding, users: Ints, positives: Ints
) -> Iterator[tuple[str, int, Ints, Tensor]]:
    """Run the trainer's own samplers: yields (sampler, candidates, picked items, their scores)."""
    encoding = replace(encoding, users=encoding.users[users])
    pool = model.task.seen.draw_others(users, max(CANDIDATES), np.random.default_rng(0))
    for name in shipped.SAMPLERS:
        for count in CANDIDATES:
            config = replace(model.config, sampler=name, candidates=count, **AHNS_AIM)
            pairs = bpr.Pairs(
                encoding, torch.tensor(positives), lambda n: torch.tensor(pool[:, :n]), config
            )
            with seeded(0):
                picked = SAMPLERS[name](pairs)
            vectors = encoding.items[picked.items] if picked.vectors is None else picked.vectors
            yield name, count, picked.items.numpy(), torch.linalg.vecdot(encoding.users, vectors)


def hardness(model: bpr.Model, encoding: bpr.Encoding) -> Iterator[dict[str, Any]]:
    task, users, items = model.task, model.task.seen.users, model.task.seen.items
    both = zip(task.validation.targets, task.test.targets, strict=True)
    held_out = ItemSets([np.concatenate(own) for own in both], task.n_items)
    positive_scores = torch.linalg.vecdot(encoding.users[users], encoding.items[items])
    for sampler, count, picked, scores in sample(model, encoding, users, items):
        yield {
            "sampler": sampler,
            "candidates": count,
            "pairs": len(users),
            "gradient_weight": torch.sigmoid(scores - positive_scores).mean().item(),
            "false_negative_rate": held_out.contains(users, picked).mean(),
        }


def picks(model: bpr.Model, encoding: bpr.Encoding) -> Arrays:
    active = np.flatnonzero(model.task.seen.counts >= FEWEST_ITEMS)
    users = np.random.default_rng(0).choice(active, EXAMPLES, replace=False)
    scores = (encoding.users[users] @ encoding.items.T).numpy()
    kinds = np.array([kinds_for(model, user) for user in users])
    own = [model.task.train[user] for user in users]
    medians = np.array([i[s[i].argsort()[len(i) // 2]] for i, s in zip(own, scores, strict=True)])

    shape = (len(shipped.SAMPLERS), len(CANDIDATES), EXAMPLES, DRAWS)
    drawn = list(sample(model, encoding, users.repeat(DRAWS), medians.repeat(DRAWS)))
    items, picked = (
        np.reshape([np.asarray(each[part]) for each in drawn], shape) for part in (2, 3)
    )
    held_out = kinds[np.arange(EXAMPLES)[:, None], items] == shipped.HELD_OUT
    # Sorting by score is what removes the item keys.
    return {
        "scores": np.sort(scores),
        "kinds": np.take_along_axis(kinds, scores.argsort(), -1),
        "positive_scores": scores[np.arange(EXAMPLES), medians],
        "picked": np.moveaxis(np.sort(picked), 2, 0),
        "held_out": np.moveaxis(np.take_along_axis(held_out, picked.argsort(), -1), 2, 0),
    }


def pairs(model: bpr.Model, encoding: bpr.Encoding) -> Arrays:
    rng, seen, items = np.random.default_rng(0), model.task.seen, encoding.items.numpy()
    chosen = rng.choice(len(seen.users), PAIRS, replace=False)
    users, positives = encoding.users.numpy()[seen.users[chosen]], items[seen.items[chosen]]
    scores = np.where(seen.matrix[seen.users[chosen]].toarray(), np.nan, users @ items.T)
    unseen = []
    for row, others in enumerate(
        seen.draw_others(seen.users[chosen[:EXAMPLES]], UNSEEN_SHOWN, rng)
    ):
        # Two perpendicular unit vectors: along the user, and towards the rest of the positive.
        plane, triangle = np.linalg.qr(np.stack([users[row], positives[row]], axis=1))
        unseen.append(items[others] @ (plane * np.sign(triangle.diagonal())))
    levels = np.nanpercentile(scores, shipped.PERCENTILES, axis=1).T
    return {"users": users, "positives": positives, "levels": levels, "unseen": np.array(unseen)}


def chains(model: bpr.Model) -> Arrays:
    adar, task, rng = model.synthetic, model.task, np.random.default_rng(0)
    assert isinstance(adar, Adar)
    items = torch.tensor(model.vectors()[1])
    examples: list[tuple[Any, ...]] = []
    for batch, positive_items in task.batches(model.config.batch_size, rng):
        row = rng.integers(len(positive_items))
        user = int(batch.users[row])
        if len(examples) < EXAMPLES and task.seen.counts[user] >= FEWEST_ITEMS:
            examples.append((user, model.encoder(batch).users[row], items[positive_items[row]]))
    kinds = [kinds_for(model, user) for user, _, _ in examples]
    users, positives = (torch.stack([each[part] for each in examples]) for part in (1, 2))

    with seeded(0):
        many = adar.diffusion.chain(users.repeat_interleave(BAND_CHAINS, dim=0))
        many = many.unflatten(1, (EXAMPLES, BAND_CHAINS)).transpose(0, 1)
        stops = {}
        for rule in ("adaptive", "random", "fixed", "mixed"):
            chooser = Adar(users.shape[1], adar.diffusion.schedule, rule, adar.omega, adar.k)
            chooser(users, positives, positives)
            same_for_all = rule in ("fixed", "mixed")
            stops[f"{rule}_steps"] = (
                chooser.last_steps.unique() if same_for_all else chooser.last_steps
            )
    scores = (many * users[:, None, None]).sum(dim=-1)  # (examples, steps + 1, chains)
    states = many[:, :, 0]
    similarity, nearest = (normalize(states, dim=-1) @ normalize(items).T).topk(NEAREST)
    return {
        "states": states,
        "scores": scores[:, :, 0],
        "band": np.moveaxis(np.percentile(scores, (10, 90), axis=-1), 0, -1),
        "positives": positives,
        "positive_scores": torch.linalg.vecdot(users, positives),
        "nearest_similarity": similarity,
        "nearest_scores": (items[nearest] * users[:, None, None]).sum(dim=-1),
        "nearest_kinds": [own[near] for own, near in zip(kinds, nearest.numpy(), strict=True)],
        **stops,
        "step_counts": model.history["step_counts"].tolist(),
    }


def save(path: Path, arrays: Arrays) -> None:
    arrays = {key: np.asarray(values) for key, values in arrays.items()}
    arrays = {key: a.astype(np.float16) if a.dtype.kind == "f" else a for key, a in arrays.items()}
    with replacing(path) as scratch:
        np.savez_compressed(scratch, header=json.dumps(shipped.FORMAT.stamp), **arrays)


@torch.no_grad()
def record(model: bpr.Model, folder: Path) -> None:
    """Score the test users, once, and write what this run adds to the shipped files."""
    test, rows = model.evaluate("test"), []
    if stage := STAGE_OF_RUN.get(folder.name):
        encoding = model.encoder(Batch(torch.arange(model.task.n_users)))
        save(folder / f"picks-{stage}.npz", picks(model, encoding))
        save(folder / f"pairs-{stage}.npz", pairs(model, encoding))
        rows = [{"stage": stage, **row} for row in hardness(model, encoding)]
    if folder.name == "gru4rec-adaptive-0":
        save(folder / "chains.npz", chains(model))
    content = {"run": describe(model, test), "hardness": rows, "users": test["recall@10"].tolist()}
    shipped.FORMAT.write_json(folder / "record.json", content)


def gains(records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """GRU4Rec's variants against each other, paired by user and seed."""
    sequential = [each for each in records if each["run"]["encoder"] == "gru4rec"]
    for first, second in permutations(sequential, 2):
        if (seed := first["run"]["seed"]) == second["run"]["seed"]:
            gain, _, high = mean_interval(np.subtract(first["users"], second["users"]))
            names = {"variant": first["run"]["variant"], "over": second["run"]["variant"]}
            yield {**names, "seed": seed, "gain": gain, "margin": high - gain}


def build(root: Path) -> None:
    beauty, records = data.load("beauty"), []
    for name, variant, settings in plan():
        folder = root / name
        if not (folder / "record.json").exists():
            record(bpr.train(beauty, bpr.Config(**settings), folder=folder, device="cpu"), folder)
        records.append(shipped.FORMAT.read_json(folder / "record.json"))
        records[-1]["run"] = {"run": name, "variant": variant, **records[-1]["run"]}
    measured = {
        "dataset": beauty.name,
        "sequence_hash": beauty.sequence_hash,
        "ahns": AHNS_AIM,
        "threads": torch.get_num_threads(),
        **provenance.environment(),
        "runs": [each["run"] for each in records],
        "gains": list(gains(records)),
        "hardness": [row for each in records for row in each["hardness"]],
    }
    shipped.FORMAT.write_json(shipped.FOLDER / "measured.json", measured)
    for path in root.glob("*/*.npz"):
        shutil.copy(path, shipped.FOLDER)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]))
