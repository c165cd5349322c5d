"""RecBole's epochs, timed by `recbole_worker.py` in RecBole's own environment."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recsight import bpr
from recsight.arrays import Ints
from rows import Peer, at_best_batch

ENVIRONMENT = Path(__file__).parents[2] / ".venv-recbole"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
WORKER = Path(__file__).with_name("recbole_worker.py")


def epoch(ours: bpr.Model, batch_sizes: Sequence[int], pairs: int) -> Peer:
    """Seconds an epoch, scaled up from about `pairs` training pairs at each batch size."""
    task, (model, settings) = ours.task, _like(ours.config)
    parts = {"train": task.train, "valid": task.validation.targets, "test": task.test.targets}
    with TemporaryDirectory() as folder:
        stem = Path(folder, "rows", "rows")
        stem.parent.mkdir()
        if ours.encoder.sequential:  # it holds out each user's last two items itself, as we do
            whole = [[*a, *b, *c] for a, b, c in zip(*parts.values(), strict=True)]
            _write(stem.with_suffix(".inter"), whole)
        else:
            settings["benchmark_filename"] = list(parts)
            for name, sequences in parts.items():
                _write(stem.with_suffix(f".{name}.inter"), sequences)
        job = {"model": model, "settings": settings, "sizes": batch_sizes, "pairs": pairs}
        Path(folder, "job.json").write_text(json.dumps(job), encoding="utf-8")
        subprocess.run([PYTHON, WORKER], cwd=folder, check=True)
        reply = json.loads(Path(folder, "reply.json").read_bytes())
    name = f"RecBole {reply['version']}"
    best = at_best_batch(name, lambda size: reply["seconds"][str(size)], batch_sizes)
    return best if len(batch_sizes) > 1 else best._replace(how="")


def _like(config: bpr.Config) -> tuple[str, dict[str, Any]]:
    sequential = {"loss_type": "BPR", "MAX_ITEM_LIST_LENGTH": config.max_length}
    models: dict[str, tuple[str, dict[str, Any]]] = {
        "mf": ("BPR", {}),
        "lightgcn": ("LightGCN", {"n_layers": config.layers}),
        "ngcf": (
            "NGCF",
            {"hidden_size_list": [config.dim] * config.layers, "message_dropout": config.dropout},
        ),
        "gru4rec": (
            "GRU4Rec",
            sequential
            | {"hidden_size": config.hidden, "num_layers": config.layers}
            | {"dropout_prob": config.dropout},
        ),
        "sasrec": (
            "SASRec",
            sequential
            | {"hidden_size": config.dim, "inner_size": config.hidden}
            | {"n_layers": config.layers, "n_heads": config.heads}
            | {"hidden_dropout_prob": config.dropout, "attn_dropout_prob": 0.0},
        ),
    }
    model, settings = models[config.name_of("encoder")]
    return model, settings | {"embedding_size": config.dim}


def _write(path: Path, sequences: Sequence[Ints | list[int]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("user_id:token\titem_id:token\ttimestamp:float\n")
        for user, sequence in enumerate(sequences):
            file.writelines(f"{user}\t{item}\t{place}\n" for place, item in enumerate(sequence))
