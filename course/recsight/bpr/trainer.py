"""The training loop: epochs, validation, early stopping and resuming."""

import copy
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm.auto import tqdm

from recsight.bpr.config import Config
from recsight.bpr.epoch import EpochRun, Optimizers
from recsight.bpr.model import Epoch, Model
from recsight.data import Dataset
from recsight.training import ResumeFile


def train(
    dataset: Dataset,
    config: Config,
    *,
    folder: str | Path | None = None,
    device: str | None = None,
    on_epoch: Callable[[Model, Epoch], object] | None = None,
    progress: bool = True,
) -> Model:
    """Train until validation Recall@10 stops improving, and return the model at its best epoch.

    With a `folder`, the same call resumes an interrupted run, and the finished model is saved
    there. Test rows are never read: `model.evaluate("test")` does that.
    """
    model = Model(dataset, config, device)
    best = copy.deepcopy(model.weights)
    optimizers = _optimizers(model)
    resume = None
    if folder is not None:
        settings = model.identity() | config.settings()
        del settings["config"], settings["dataset"]
        modules = {"latest": model.weights, "best": best}
        resume = ResumeFile(Path(folder, "resume.safetensors"), settings, modules, optimizers)
        if notes := resume.restore():
            model.epochs = [Epoch(**epoch) for epoch in notes["history"]]
        elif Path(folder, "model.json").exists():
            raise ValueError(f"{folder} already holds a model: choose another folder")

    with tqdm(
        desc=config.backbone,
        total=config.epochs,
        initial=len(model.epochs),
        unit="epoch",
        disable=not progress,
    ) as bar:
        while not _finished(model):
            epoch = _next_epoch(model, optimizers)
            model.epochs.append(epoch)
            if model.best_epoch == epoch.epoch:
                best.load_state_dict(model.weights.state_dict())
            if resume:
                resume.save({"history": [asdict(epoch) for epoch in model.epochs]})
            if epoch.validation_recall is not None:
                recall = f"validation Recall@10 {epoch.validation_recall:.2%}"
                bar.set_postfix_str(f"loss {epoch.loss:.4f}, {recall}", refresh=False)
            bar.update()
            if on_epoch:
                on_epoch(model, epoch)
        bar.total = bar.n  # stopping early is finishing

    model.weights.load_state_dict(best.state_dict())
    model.weights.zero_grad()
    if folder is not None:
        model.save(folder)
    return model


def _optimizers(model: Model) -> Optimizers:
    # A table's row is in few batches and needs long steps. Layers are in every batch, and
    # learn better with short ones.
    rate, layers = model.config.learning_rate, dict(model.encoder.named_parameters())
    tables = [layers.pop(name) for name in ("users", "items") if name in layers]
    groups: list[dict[str, Any]] = [
        {"params": tables},
        {"params": list(layers.values()), "lr": rate * model.config.layer_pace},
    ]
    optimizers: Optimizers = {"encoder": torch.optim.Adam(groups, rate, fused=True)}
    if isinstance(model.synthetic, torch.nn.Module) and hasattr(model.synthetic, "loss"):
        optimizers["synthetic"] = torch.optim.Adam(model.synthetic.parameters(), rate, fused=True)
    return optimizers


def _finished(model: Model) -> bool:
    done, config = len(model.epochs), model.config
    just_validated = done > 0 and model.epochs[-1].validation_recall is not None
    return done >= config.epochs or (just_validated and done - model.best_epoch >= config.patience)


def _next_epoch(model: Model, optimizers: Optimizers) -> Epoch:
    number, config = len(model.epochs) + 1, model.config
    clocks = [_clocks()]
    figures = EpochRun(model, optimizers, number).run()
    clocks.append(_clocks())
    recall = None
    if number % config.validate_every == 0 or number == config.epochs:
        recall = float(model.evaluate("validation", ks=(10,))["recall@10"].mean())
    clocks.append(_clocks())
    training, validation = np.diff(clocks, axis=0).tolist()
    return Epoch(
        epoch=number,
        **figures,
        validation_recall=recall,
        seconds=training[0],
        cpu_seconds=training[1],
        validation_seconds=validation[0],
        validation_cpu_seconds=validation[1],
    )


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()
