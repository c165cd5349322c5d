"""Train one model to the end, and describe it in one row."""

import hashlib
import json
from pathlib import Path

import numpy as np
import torch

from recsight import bpr, data
from recsight.experiments.adar.user_scores import pack
from recsight.experiments.runs import Row


def measure(dataset: str, config: bpr.Config, models: Path, test: bool) -> list[Row]:
    model = _trained(data.load(dataset), config, models)
    history = model.history
    users, items = model.vectors()
    row: Row = {
        "strength": config.settings().get("strength", 0.0),
        "l2": config.l2,
        "validation recall@10": float(history["validation_recall"].max()),
    }
    if test:
        scores = model.evaluate("test")
        row |= {metric: scores[metric].mean() for metric in scores.columns}
        row |= {"users": len(scores), "user recall@10": pack(scores["recall@10"])}
    return [
        row
        | {
            "epochs": len(history),
            "best epoch": model.best_epoch,
            "training cpu seconds": round(history["cpu_seconds"].sum(), 1),
            "validation cpu seconds": round(history["validation_cpu_seconds"].sum(), 1),
            "device": model.device.type,
            "threads": torch.get_num_threads(),
            "user length": float(np.linalg.norm(users, axis=1).mean()),
            "item length": float(np.linalg.norm(items, axis=1).mean()),
            "step counts": _step_counts(model),
            "validation curve": _validation_curve(model),
        }
    ]


def _trained(dataset: data.Dataset, config: bpr.Config, models: Path) -> bpr.Model:
    """Filed under its settings, so that the winning trial needn't be trained again."""
    identity = json.dumps([dataset.sequence_hash, config.settings()]).encode()
    folder = models / f"{dataset.name}-{config.backbone}-{hashlib.sha256(identity).hexdigest()[:8]}"
    if (folder / "model.json").exists():
        return bpr.load(folder, dataset)
    model = bpr.train(dataset, config, folder=folder, progress=False)
    (folder / "resume.safetensors").unlink(missing_ok=True)
    return model


def _step_counts(model: bpr.Model) -> list[int] | None:
    """How often the chain stopped at each step, up to the best epoch."""
    counts = [epoch.step_counts for epoch in model.epochs[: model.best_epoch] if epoch.step_counts]
    return np.sum(counts, axis=0).tolist() if counts else None


def _validation_curve(model: bpr.Model) -> list[tuple[int, float]]:
    return [
        (epoch.epoch, epoch.validation_recall)
        for epoch in model.epochs
        if epoch.validation_recall is not None
    ]
