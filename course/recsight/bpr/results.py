"""A finished run as one small record."""

from typing import Any

import torch

from recsight import provenance
from recsight.bpr.model import Model
from recsight.storage import Format

RESULT_FORMAT = Format("BPR result", 1)


def summarise(model: Model, splits: tuple[str, ...] = ("validation", "test")) -> dict[str, Any]:
    """The run's settings, accuracy on `splits`, cost and hardware, as JSON values."""
    config, history = model.config, model.history
    scores = {split: model.evaluate(split) for split in splits}
    times = ("seconds", "cpu_seconds", "validation_seconds", "validation_cpu_seconds")
    return {
        "backbone": config.backbone,
        "variant": config.name_of("synthetic"),
        "seed": config.seed,
        **model.identity(),
        "protocol": model.task.protocol,
        **{
            split: {"users": len(table), **table.mean().to_dict()}
            for split, table in scores.items()
        },
        "epochs": len(history),
        "best_epoch": model.best_epoch,
        **{name: round(float(history[name].sum()), 2) for name in times},
        "device": model.device.type,
        "threads": torch.get_num_threads(),
        **provenance.environment(),
    }
