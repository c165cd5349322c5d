"""What the TIGER and BPR trainers share: a device, seeded randomness and resumable runs."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from recsight.storage import Format, replacing, require_same_settings

RESUME_FORMAT = Format("training state", 1)


def pick_device(name: str | None = None) -> torch.device:
    """The named device, or else the GPU if there is one."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if name.partition(":")[0] not in ("cpu", "cuda"):
        raise ValueError(f"unknown device {name!r}: use 'cpu' or 'cuda'")
    if name != "cpu" and not torch.cuda.is_available():
        raise ValueError(f"device {name!r} was asked for, but torch sees no GPU")
    return torch.device(name)


def mixed_precision(device: torch.device) -> torch.autocast:
    """Multiply matrices in bfloat16 where the hardware does that natively, about 4x faster."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


@contextmanager
def seeded(seed: int, epoch: int = 0) -> Iterator[None]:
    """Seed torch for one epoch, and leave the caller's random state as it was.

    Each epoch has a seed of its own, so a resumed run draws what an unbroken one would.
    """
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed * 1_000_003 + epoch)
        yield


def require_finite(loss: float, epoch: int) -> None:
    if not math.isfinite(loss):
        raise FloatingPointError(
            f"the loss became {loss} in epoch {epoch}: lower the learning rate"
        )


@dataclass(frozen=True)
class ResumeFile:
    """A run's weights, optimiser moments and notes as of its last finished epoch."""

    path: Path
    settings: Mapping[str, Any]  # whatever must match for a saved run to be this run
    modules: Mapping[str, nn.Module]
    optimizers: Mapping[str, torch.optim.Optimizer]

    def save(self, notes: Mapping[str, Any]) -> None:
        tensors = {
            f"{name}/{key}": value
            for name, module in self.modules.items()
            for key, value in module.state_dict().items()
        }
        for name, optimizer in self.optimizers.items():
            for index, moments in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer:{name}/{index}/{key}": moments[key] for key in moments}
        header = {**RESUME_FORMAT.stamp, "settings": self.settings, "notes": notes}
        with replacing(self.path) as scratch:
            copies = {key: value.cpu().contiguous().clone() for key, value in tensors.items()}
            save_file(copies, scratch, metadata={"header": json.dumps(header)})

    def restore(self) -> dict[str, Any] | None:
        """Load the saved run in place and return its notes, or None if there is none."""
        if not self.path.exists():
            return None
        try:
            with safe_open(self.path, "pt") as file:
                header = json.loads((file.metadata() or {}).get("header", "null"))
                tensors = {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
        except SafetensorError as error:
            raise ValueError(f"{self.path} is damaged: delete it to start again") from error
        RESUME_FORMAT.check(header, self.path)
        require_same_settings(header["settings"], self.settings, self.path.parent)

        for name, module in self.modules.items():
            module.load_state_dict(_under(name, tensors))
        for name, optimizer in self.optimizers.items():
            state: dict[int, dict[str, Tensor]] = {}
            for key, value in _under(f"optimizer:{name}", tensors).items():
                index, moment = key.split("/")
                state.setdefault(int(index), {})[moment] = value
            optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        return header["notes"]


def _under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    start = f"{prefix}/"
    return {key.removeprefix(start): tensors[key] for key in tensors if key.startswith(start)}
