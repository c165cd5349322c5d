"""Runs in RecBole's environment, which lacks Recsight: reads job.json and writes reply.json."""

import json
import time
import warnings
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from recbole.config import Config
from recbole.data import create_dataset, data_preparation
from recbole.trainer import Trainer
from recbole.utils import get_model, init_seed


def main() -> None:
    warnings.simplefilter("ignore")  # it uses much that pandas and torch have deprecated
    job = json.loads(Path("job.json").read_bytes())
    columns = {"inter": ["user_id", "item_id", "timestamp"]}
    settings = {"data_path": ".", "load_col": columns, "use_gpu": False, **job["settings"]}
    config = Config(job["model"], "rows", config_dict=settings)
    init_seed(0, reproducibility=False)
    loader, _, _ = data_preparation(config, create_dataset(config))
    trainer = Trainer(config, get_model(job["model"])(config, loader.dataset))

    seconds = {}
    for size in job["sizes"]:
        config["train_batch_size"] = size
        # A loader's batch size is fixed when it is made.
        loader = type(loader)(config, loader.dataset, loader._sampler, shuffle=True)
        batches, timed = iter(loader), max(2, job["pairs"] // size)
        trainer._train_epoch(islice(batches, 1), 0)  # a first step pays for setting up
        started = time.perf_counter()
        trainer._train_epoch(islice(batches, timed), 0)
        seconds[size] = (time.perf_counter() - started) * len(loader.dataset) / (timed * size)
    reply = {"version": version("recbole"), "seconds": seconds}
    Path("reply.json").write_text(json.dumps(reply), encoding="utf-8")


if __name__ == "__main__":
    main()
