"""The training loop."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from tqdm.auto import tqdm

from recsight.arrays import Ints
from recsight.data import Dataset, leave_one_out
from recsight.provenance import environment
from recsight.storage import require_same_settings
from recsight.tiger.batches import shuffled_batches, windows_by_length
from recsight.tiger.config import TigerConfig
from recsight.tiger.memory import keep_freed_memory
from recsight.tiger.model import Tiger
from recsight.tiger.network import Network
from recsight.tiger_files import DESCRIPTION_FILE
from recsight.training import (
    ResumeFile,
    mixed_precision,
    pick_device,
    require_finite,
    seeded,
)

WARM_UP = 0.1  # the share of the run in which the learning rate climbs; it then falls to zero
VALIDATION_USERS = 2000  # enough for a loss curve


def train(
    dataset: Dataset,
    codes: Ints,
    config: TigerConfig | None = None,
    *,
    folder: str | Path | None = None,
    device: str | None = None,
    on_epoch: Callable[[Tiger], object] | None = None,
    progress: bool = True,
) -> Tiger:
    """Train on all but each user's last two items, and return the model after the last epoch.

    With a folder, the same call resumes an interrupted run, or opens the finished model there.
    """
    tiger = Tiger.untrained(dataset, codes, config)
    config, network = tiger.config, tiger.network.to(pick_device(device))
    optimizer = _optimizer(network)
    resume = None
    if folder is not None:
        folder = Path(folder)
        if (folder / DESCRIPTION_FILE).exists():
            finished = Tiger.load(folder, device=device)
            require_same_settings(_settings(finished), _settings(tiger), folder)
            return finished
        path = folder / "resume.safetensors"
        resume = ResumeFile(path, _settings(tiger), {"network": network}, {"adamw": optimizer})
        tiger.log = (resume.restore() or {"log": []})["log"]

    split = leave_one_out(dataset)
    windows = windows_by_length(split.train, config.history)
    if not windows:
        raise ValueError(f"{dataset.name} has nothing to train on: no user has 4 or more items")
    # A test history ends with the validation item.
    sample = split.test.histories[:: len(split.test.histories) // VALIDATION_USERS + 1]
    validation = windows_by_length([s[-config.history - 1 :] for s in sample], config.history)
    all_codes = torch.tensor(tiger.catalog.codes, dtype=torch.int64, device=network.tokens.device)

    keep_freed_memory()
    done = len(tiger.log)
    epochs = range(done + 1, config.epochs + 1)
    bar = tqdm(epochs, "TIGER", config.epochs, initial=done, unit="epoch", disable=not progress)
    for epoch in bar:
        started, cpu_started = time.perf_counter(), time.process_time()
        with seeded(config.seed, epoch):
            batches = shuffled_batches(windows, config.batch_size)
            loss = _train_epoch(network, optimizer, all_codes, batches, epoch)
        require_finite(loss, epoch)
        losses = {"loss": loss, "validation_loss": _last_item_loss(network, all_codes, validation)}
        seconds = time.perf_counter() - started
        cpu_seconds = time.process_time() - cpu_started
        tiger.log.append({"epoch": epoch, **losses, "seconds": seconds, "cpu_seconds": cpu_seconds})
        bar.set_postfix(losses)
        if on_epoch:
            on_epoch(tiger)
        if resume:
            resume.save({"log": tiger.log})

    network.half().float()  # round as saving does, so that the saved model is this very model
    if resume:
        where = {"device": network.tokens.device.type, "threads": torch.get_num_threads()}
        tiger.trained_on = {**environment(), **where}
        tiger.save(resume.path.parent)
        resume.path.unlink()
    return tiger


def _train_epoch(
    network: Network,
    optimizer: torch.optim.Optimizer,
    codes: Tensor,
    batches: list[Tensor],
    epoch: int,
) -> float:
    config = network.train().config
    total, targets = torch.zeros((), device=codes.device), 0
    for step, batch in enumerate(batches):
        elapsed = (epoch - 1 + (step + 0.5) / len(batches)) / config.epochs
        for group in optimizer.param_groups:
            group["lr"] = config.learning_rate * min(
                elapsed / WARM_UP, (1 - elapsed) / (1 - WARM_UP)
            )
        window = codes[batch]  # (users, items, tokens)
        with mixed_precision(codes.device):
            loss = -network(window[:, :-1], window[:, 1:]).sum()
        optimizer.zero_grad()
        (loss / config.batch_size).backward()  # so a target weighs the same in a small batch
        optimizer.step()
        total += loss.detach()
        targets += batch[:, 1:].numel()
    return total.item() / targets


@torch.no_grad()
def _last_item_loss(network: Network, codes: Tensor, groups: list[Tensor]) -> float:
    network.eval()
    with mixed_precision(codes.device):
        scores = [network(codes[group[:, :-1]], codes[group[:, 1:]])[:, -1] for group in groups]
    return -torch.cat(scores).sum(dim=1).mean().item()


def _optimizer(network: Network) -> torch.optim.AdamW:
    matrices = [weights for weights in network.parameters() if weights.ndim > 1]
    vectors = [weights for weights in network.parameters() if weights.ndim == 1]
    groups: list[dict[str, Any]] = [{"params": matrices}, {"params": vectors, "weight_decay": 0.0}]
    decay = network.config.weight_decay
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True)


def _settings(tiger: Tiger) -> dict[str, object]:
    return {
        **asdict(tiger.config),
        "items": tiger.item_hash,
        "histories": tiger.sequence_hash,
        "semantic IDs": hashlib.sha256(tiger.catalog.codes.astype("<i8").tobytes()).hexdigest(),
    }
